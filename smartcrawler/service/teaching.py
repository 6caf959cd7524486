"""Learning a wrapper from the values that a user points at."""

import threading
import warnings
from collections.abc import Sequence

from smartcrawler_extractors import ExampleWarning, Wrapper, learn

_ONE_AT_A_TIME = threading.Lock()
"""The filters that catch warnings belong to the whole process."""


def taught_wrapper(
    html: str, examples: Sequence[dict[str, str | list[str]]]
) -> tuple[Wrapper, list[str]]:
    """With a line for each example that the wrapper does not give back."""
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ExampleWarning)
        wrapper = learn([(html, examples)])
    doubts = (str(one.message) for one in caught if one.category is ExampleWarning)
    return wrapper, [doubt.removeprefix("page 1: ") for doubt in doubts]
