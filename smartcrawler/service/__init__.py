"""The daemon, its API and its console."""
