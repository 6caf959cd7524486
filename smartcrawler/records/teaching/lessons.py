"""Fields that a user has pointed at. Each has a rule of its own, and fills records that exist."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from pydantic import TypeAdapter

from smartcrawler.domain import Fields, Json
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.stored import PageKind
from smartcrawler.records.teaching.aligning import aligned
from smartcrawler.records.teaching.cuts import Cut
from smartcrawler_extractors import Wrapper

VALUE = "value"
"""A rule's name for its field. Its other fields only tell which record a value belongs to."""

Extract = Callable[[Wrapper], list[Fields]]
"""Reads a page. Rows that came from a file have none."""


class Layout(StrEnum):
    LIST = "list"
    SINGLE_HIT = "single hit"
    """A record's own page that came as the answer to a search."""
    OWN_PAGE = "own page"


def layout_of(kind: str, version: int | None) -> Layout:
    """By a page's kind, and the version of the wrapper that read it."""
    if kind == PageKind.DETAILS:
        return Layout.OWN_PAGE
    return Layout.SINGLE_HIT if version == OWN_PAGE else Layout.LIST


@dataclass(frozen=True)
class FieldRule:
    """It has a cut, or a wrapper."""

    name: str
    cut: Cut | None = None
    wrapper: Json | None = None

    @cached_property
    def _wrapper(self) -> Wrapper:
        return Wrapper.from_json(self.wrapper)

    def values(
        self, rows: Sequence[Fields], layout: Layout, page: Extract | None
    ) -> dict[int, list[str]]:
        """By the place of each row that has any."""
        if self.cut:
            return self.cut.values(rows)
        found = page(self._wrapper) if page else []
        if layout is not Layout.LIST:
            return {0: found[0][VALUE]} if found and VALUE in found[0] else {}
        if len(self._wrapper.fields) == 1:
            places = aligned(found, rows)
        else:
            places = aligned([_without_value(row) for row in found], rows, sure=True)
        return {at: found[one][VALUE] for one, at in places.items() if VALUE in found[one]}


def _without_value(row: Fields) -> Fields:
    return {name: values for name, values in row.items() if name != VALUE}


@dataclass(frozen=True, slots=True)
class Replaced:
    """What a lesson that reads the whole list anew has taken the place of."""

    versions: int
    """How many wrappers there were."""
    learnt: Json | None


@dataclass(frozen=True, slots=True)
class Lesson:
    at: float
    layout: Layout
    fields: list[str]
    rules: list[FieldRule] = field(default_factory=list)
    replaced: Replaced | None = None


LESSONS = TypeAdapter(list[Lesson])


def taught_names(lessons: Iterable[Lesson], layout: Layout) -> set[str]:
    return {rule.name for lesson in lessons if lesson.layout is layout for rule in lesson.rules}


def taught_fields(
    lessons: Iterable[Lesson],
    layout: Layout,
    rows: Sequence[Fields],
    page: Extract | None,
) -> list[Fields]:
    """For each of a page's rows. A later lesson prevails where it finds a value."""
    taught: list[Fields] = [{} for _ in rows]
    for lesson in lessons:
        if (lesson.layout is Layout.OWN_PAGE) != (layout is Layout.OWN_PAGE):
            continue
        known = [row | more for row, more in zip(rows, taught, strict=True)]
        for rule in lesson.rules:
            found = rule.values(known, layout, page if lesson.layout is layout else None)
            for at, values in found.items():
                taught[at][rule.name] = values
    return taught
