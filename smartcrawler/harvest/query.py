"""A query, and what came of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from smartcrawler.domain import Fields

_MEMORY = 0.75


class Move(StrEnum):
    """Why a query is asked."""

    OPENING = "opening"
    """It asks for everything: the empty query, a wildcard, the widest range."""
    GIVEN = "given"
    PROBE = "probe"
    """It tests for a piece of syntax, named in `arm`."""
    KEYWORD = "keyword"
    PART = "part"
    """It is one part of a split: a menu value, a prefix or a range."""


class Ending(StrEnum):
    COMPLETE = "complete"
    CAPPED = "capped"
    """The site had more than it would show."""
    ABANDONED = "abandoned"
    """Its pages brought too little that was new."""
    REPEAT = "repeat"
    """It began just as an earlier query did."""
    FAILED = "failed"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True, slots=True)
class Query:
    values: dict[str, str]
    """By control name. The other controls keep their defaults."""
    move: Move
    box: str = ""
    """The text box that holds `terms`."""
    terms: tuple[str, ...] = ()
    is_prefix: bool = False
    arm: str = ""
    """Who proposed it, and so who learns from its result."""
    parts: tuple[str, ...] = ()
    """Which of a split's parts it asks for."""
    expected: float = 0.0
    """The new records per request that it was chosen for."""

    @property
    def key(self) -> str:
        return "\x1f".join(f"{name}={value}" for name, value in sorted(self.values.items()))


class Row(NamedTuple):
    id: int
    fields: Fields
    is_new: bool


@dataclass(slots=True)
class Result:
    """Grows page by page while its query runs."""

    rows: list[Row] = field(default_factory=list)
    by_id: dict[int, Fields] = field(default_factory=dict)
    page_sizes: list[int] = field(default_factory=list)
    total: int | None = None
    total_is_exact: bool = False
    says_capped: bool = False
    min_length: int | None = None
    revealed: dict[str, list[str]] = field(default_factory=dict)
    """The options that a dependent menu took on for this query's values."""
    ending: Ending | None = None

    def add_page(self, rows: list[Row]) -> int:
        """Returns how many of the rows no earlier page of this query had."""
        unseen = [row for row in rows if row.id not in self.by_id]
        self.by_id |= {row.id: row.fields for row in unseen}
        self.rows += unseen
        if unseen:
            self.page_sizes.append(len(unseen))
        return len(unseen)

    @property
    def new(self) -> int:
        return sum(row.is_new for row in self.rows)

    @property
    def requests(self) -> int:
        return max(1, len(self.page_sizes))


class Offer(NamedTuple):
    """A source's best next query, and the new records per request that it expects."""

    gain: float
    query: Query


@dataclass(slots=True)
class TrackRecord:
    """How a source's latest queries did, against what it expected of them. It starts as if one had
    gone just as expected."""

    asked: float = 1.0
    achieved: float = 1.0

    def add(self, query: Query, result: Result) -> None:
        share = result.new / result.requests / max(query.expected, 0.01)
        self.asked = self.asked * _MEMORY + 1
        self.achieved = self.achieved * _MEMORY + min(share, 3.0)

    @property
    def correction(self) -> float:
        return self.achieved / self.asked
