"""Searching, filtering and sorting the tables, through an index that the daemon keeps."""
