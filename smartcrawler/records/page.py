"""A result page as the wrappers read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from smartcrawler.domain import Response
from smartcrawler.page.document import Document
from smartcrawler.page.results import ResultPage as Said
from smartcrawler.page.results import read_json_rows, read_results
from smartcrawler.page.tree import PageError
from smartcrawler_extractors import Reading, Tape, Wrapper, discover
from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.isolation import isolated

_ENOUGH_CHARACTERS = 3_000_000
"""To learn from."""


@dataclass(eq=False)
class Page:
    said: Said
    fetched_at: float = 0.0
    asked: tuple[str, ...] = ()
    """The values of its query."""
    is_broken_off: bool = False
    readings: dict[int, tuple[Wrapper, Reading]] = field(default_factory=dict)
    """By the version of the wrapper."""
    failure: str = ""
    """Why it could not be read or learnt from, if it met a limit."""

    @classmethod
    def archived(cls, response: Response, number: int, fetched_at: float) -> Self:
        if response.media_type == "application/json":
            rows = response.body.decode(errors="replace")
            return cls(read_json_rows(rows, response.url, number), fetched_at)
        try:
            said = read_results(Document.from_response(response), number)
        except PageError as error:
            return cls(read_results(Document("", response.url), number), failure=str(error))
        return cls(said, fetched_at)

    @property
    def html(self) -> str:
        return self.said.json_rows or self.said.document.html

    @property
    def url(self) -> str:
        return self.said.document.url

    @cached_property
    def tape(self) -> Tape:
        rows = self.said.json_rows
        return Tape(rows) if rows else _tape(self.said.document)

    def read_by(self, wrapper: Wrapper) -> Reading:
        """Raises `PageLimitError`."""
        if self.said.document.is_large:
            return isolated(_read, wrapper, replace(self.said.document))
        return wrapper.read(self.tape, self.url)

    def release_trees(self) -> None:
        """What was read from it is kept."""
        vars(self).pop("tape", None)
        self.said.release_tree()

    @property
    def has_hits(self) -> bool:
        """It states a total or has a next page, or is an API's list."""
        return bool(self.said.total or self.said.next_request or self.said.json_rows[2:])

    @property
    def may_be_single(self) -> bool:
        """It is a query's only page, and counts one hit or does not count."""
        said = self.said
        is_alone = said.number == 1 and not said.next_request and said.total in (None, 1)
        return is_alone and not (said.json_rows or said.says_empty or said.capped or said.expired)


def discover_lists(pages: Sequence[Page], without: Sequence[Page]) -> Wrapper:
    """Raises `ExtractionError`."""
    if not any(page.said.document.is_large for page in (*pages, *without)):
        tapes = [page.tape for page in pages]
        return discover(tapes, without=[page.tape for page in without], lists_only=True)
    latest = list(pages)
    while len(latest) > 1 and sum(len(page.html) for page in latest) > _ENOUGH_CHARACTERS:
        del latest[0]
    return isolated(_discover, *([replace(p.said.document) for p in s] for s in (latest, without)))


def _discover(pages: list[Document], without: list[Document]) -> Wrapper:
    return discover(list(map(_tape, pages)), without=list(map(_tape, without)), lists_only=True)


def _read(wrapper: Wrapper, document: Document) -> Reading:
    return wrapper.read(_tape(document), document.url)


def _tape(document: Document) -> Tape:
    return Tape.from_tree(document.tree)
