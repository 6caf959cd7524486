"""Records from web pages, by transducers that are learnt from a few examples or from none."""

from smartcrawler_extractors.errors import (
    ExampleError,
    ExtractionError,
    LearningError,
    PageLimitError,
    PageMismatchError,
    WrapperFileError,
)
from smartcrawler_extractors.wrapper import Record, Wrapper

__all__ = [
    "ExampleError",
    "ExtractionError",
    "LearningError",
    "PageLimitError",
    "PageMismatchError",
    "Record",
    "Wrapper",
    "WrapperFileError",
]
