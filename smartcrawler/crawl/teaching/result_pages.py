"""Filling a form's records with the fields that a user has taught, from its archived pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from smartcrawler.domain import Fields, Location, Response
from smartcrawler.records.page import Page
from smartcrawler.records.stored import PageKind, Sighting, StoredPage, StoredRecord
from smartcrawler.records.teaching.lessons import (
    Lesson,
    layout_of,
    taught_fields,
    taught_names,
)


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
    for stored in (page for page in pages if page.id in shown and page.kind != PageKind.EXPORT):
        rows = [records[seen.record_id] for seen in shown[stored.id]]
        layout = layout_of(stored.kind, shown[stored.id][0].wrapper_version)
        if taught_names(lessons, layout) and any(row.page_id == stored.id for row in rows):
            page = Page.archived(read(stored.location), stored.number, stored.fetched_at)
            found = taught_fields(lessons, layout, page.tape, page.url, [r.fields for r in rows])
            taught |= {r.id: f for r, f in zip(rows, found, strict=True) if r.page_id == stored.id}
    return taught
