"""Filling a form's records with the fields that a user has taught, from its archived pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from smartcrawler.domain import Fields, Location, Response
from smartcrawler.records.page import Page
from smartcrawler.records.stored import PageKind, Sighting, StoredPage, StoredRecord
from smartcrawler.records.teaching.lessons import (
    Extract,
    Lesson,
    layout_of,
    taught_fields,
)
from smartcrawler_extractors import PageLimitError, Wrapper


def taught_on_pages(
    lessons: Sequence[Lesson],
    read: Callable[[Location], Response],
    pages: Iterable[StoredPage],
    sightings: Iterable[Sighting],
    records: Mapping[int, StoredRecord],
) -> dict[int, Fields]:
    """By the id of each record whose fields were read on one of these result pages."""
    shown: dict[int, list[Sighting]] = {}
    for seen in sorted(sightings, key=lambda seen: seen.place):
        if seen.record_id in records:
            shown.setdefault(seen.page_id, []).append(seen)
    taught: dict[int, Fields] = {}
    for stored in (page for page in pages if page.id in shown):
        rows = [records[seen.record_id] for seen in shown[stored.id]]
        if any(row.page_id == stored.id for row in rows):
            layout = layout_of(stored.kind, shown[stored.id][0].wrapper_version)
            page = None if stored.kind == PageKind.EXPORT else _extractor(read, stored)
            found = taught_fields(lessons, layout, [row.fields for row in rows], page)
            taught |= {r.id: f for r, f in zip(rows, found, strict=True) if r.page_id == stored.id}
    return taught


def _extractor(read: Callable[[Location], Response], stored: StoredPage) -> Extract:
    """The page is read only if a rule needs it."""
    page = cache(lambda: Page.archived(read(stored.location), stored.number, stored.fetched_at))

    def extract(wrapper: Wrapper) -> list[Fields]:
        try:
            return page().read_by(wrapper).records
        except PageLimitError:
            return []

    return extract
