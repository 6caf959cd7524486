"""Trying, applying and undoing what a user teaches, with no network."""
