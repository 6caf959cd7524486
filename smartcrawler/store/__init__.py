"""The crawl directory: its database and its archive."""
