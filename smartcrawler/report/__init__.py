"""Exports and reports of what a crawl found."""
