"""What a harvest stores, and what it needs of the place that stores it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol, TypeVar

from smartcrawler.domain import Fields, Json, Location, Request, Response
from smartcrawler.records.history.variation import Difference
from smartcrawler.records.wrappers import Versioned
from smartcrawler.urls import fingerprint

T = TypeVar("T")


class PageKind(StrEnum):
    FORM = "form"
    RESULTS = "results"
    BROKEN_OFF = "broken off"
    """Results whose last row may be half of one."""
    FAILED = "failed"
    """It came in place of results, and is kept only to be looked at."""
    EXPORT = "export"
    DETAILS = "details"


@dataclass(slots=True)
class StoredPage:
    form_id: int
    query_id: int
    kind: str
    sequence: int
    number: int
    url: str
    fetched_at: float
    location: Location
    round: int = 0
    rows: int = 0
    id: int = field(init=False)

    def __post_init__(self) -> None:
        self.id = fingerprint(self.form_id, self.sequence)


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


@dataclass(slots=True)
class StoredRecord:
    id: int
    site_id: int
    form_id: int
    position: int
    key: str
    fields: Fields
    link: str
    page_id: int
    wrapper_version: int
    first_seen: float
    round: int
    gone_at: float | None = None
    details: Fields | None = None
    """None until its own page has been asked for."""
    files: Json | None = None
    list_name: str = ""
    """Empty for the main list of its pages."""
    found_round: int = 0
    """The refresh that found it, until it is settled whether it is new."""
    visit: Json | None = None
    """The headers with which to ask whether its own page has changed."""
    visit_round: int = 0
    """The latest in which that page was asked for."""
    details_round: int = 0
    """And the latest in which it answered."""


class Sighting(NamedTuple):
    page_id: int
    record_id: int
    query_id: int
    place: int
    is_first: bool
    seen_at: float
    wrapper_version: int


class NotedChange(NamedTuple):
    record_id: int
    round: int
    kind: Change
    at: float
    before: Fields | None = None
    after: Fields | None = None
    differences: Sequence[Difference] = ()


@dataclass(slots=True)
class Writes:
    """They are stored together or not at all."""

    pages: list[StoredPage] = field(default_factory=list)
    records: list[StoredRecord] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    changes: list[NotedChange] = field(default_factory=list)
    wrappers: list[Versioned] = field(default_factory=list)
    vanished: set[int] | None = None
    """If the archive was read anew, the records that it no longer gives. Sightings are replaced."""
    new_ids: dict[int, int] = field(default_factory=dict)
    """Of those that it gives under another id."""
    reread_round: int | None = None
    """A round in progress, whose changes are replaced."""
    learnt: Json | None = None
    record_count: int | None = None


class Storage(Protocol):
    """Of one form."""

    async def compute(self, work: Callable[[], T]) -> T:
        """Run what would hold up other sites."""

    async def archive(self, request: Request, response: Response) -> Location: ...

    def read_archived(self, location: Location) -> Response:
        """Only within `compute`."""

    async def pages(self) -> list[StoredPage]: ...

    async def wrappers(self) -> list[Versioned]: ...

    async def values_of_queries(self) -> dict[int, tuple[str, ...]]: ...

    async def last_position(self) -> int: ...

    async def has_single_hits(self) -> bool: ...

    async def records(self, most: int | None = None) -> list[StoredRecord]: ...

    async def records_by_id(self, ids: Sequence[int]) -> dict[int, StoredRecord]:
        """Of any form."""

    async def queries_that_showed(self, ids: Sequence[int], round_: int) -> dict[int, set[int]]: ...

    async def is_settled(self, round_: int) -> bool: ...

    async def write(self, writes: Writes) -> None: ...
