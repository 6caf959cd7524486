"""Transducers that turn web pages into records."""
