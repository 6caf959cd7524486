"""The three things that may be said of a table."""

from enum import StrEnum


class Completeness(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    """Something is known to be missing."""
    UNKNOWN = "unknown"
