"""What a form's answers have shown of its page size and its cap on results."""

import math
from collections import Counter

from smartcrawler.harvest.query import Ending, Result


class Paging:
    def __init__(self) -> None:
        self.page_size = 10
        self._most_rows = 0
        self._lengths: Counter[int] = Counter()
        self._stated_cap: int | None = None

    def observe(self, result: Result) -> None:
        rows = len(result.rows)
        self.page_size = max([self.page_size, *result.page_sizes])
        self._most_rows = max(self._most_rows, rows)
        if result.ending is Ending.COMPLETE:
            self._lengths[rows] += 1
            if rows and _shows_less_than_it_has(result):
                self._stated_cap = max(self._stated_cap or 0, rows)

    @property
    def cap(self) -> int | None:
        if self._stated_cap and self._stated_cap >= self._most_rows:
            return self._stated_cap
        return self._most_rows if self._is_suspect(self._most_rows) else None

    def was_cut(self, result: Result) -> bool:
        """Whether the site held rows back. A suspicion is dropped once a longer answer is seen."""
        if result.ending is Ending.CAPPED or _shows_less_than_it_has(result):
            return True
        rows = len(result.rows)
        is_vouched_for = result.total == rows and rows < 50
        return result.ending is Ending.COMPLETE and not is_vouched_for and self._is_suspect(rows)

    def _is_suspect(self, rows: int) -> bool:
        """Silent caps are round numbers, or come up again and again."""
        is_round = rows % 50 == 0 or rows in (10, 15, 20, 25, 30, 40)
        return rows >= max(5, self._most_rows) and (is_round or self._lengths[rows] >= 3)

    def gain(self, hits: float, new_share: float) -> float:
        """The new records per request of a query that has so many hits."""
        shown = min(hits, self.cap or hits)
        return shown * new_share / max(1, math.ceil(shown / self.page_size))

    @property
    def full_query(self) -> float:
        """How many hits to aim at when joining terms: well under the cap, or a few pages."""
        return self.cap * 0.6 if self.cap else self.page_size * 2


def _shows_less_than_it_has(result: Result) -> bool:
    if result.says_capped:
        return True
    if result.ending is not Ending.COMPLETE or not result.rows or result.total is None:
        return False
    return result.total > len(result.rows) * (1.02 if result.total_is_exact else 1.5) + 1
