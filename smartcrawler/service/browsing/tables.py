"""The indexes of all the daemon's tables, and pages of records across them."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.report.records.reading import TableView
from smartcrawler.service.browsing.index import Browsing, Hit, Scratch, TableIndex
from smartcrawler.service.browsing.keys import Key
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.form_details import form_with_id
from smartcrawler.store.views.tables import stored_tables, tables_of

Place = tuple[int, str, Key, int]
"""A record's form and list, its key in the sort, and its position."""


class Indexes:
    def __init__(self) -> None:
        self._scratch = Scratch()
        self._known: dict[int, dict[tuple[int, str], TableIndex]] = {}
        self._lock = threading.Lock()

    def current(
        self, snapshot: Snapshot, form: str | None, part: int | None, *, is_growing: bool = False
    ) -> list[TableIndex]:
        """Made or brought up to date."""
        if form:
            tables = list(tables_of(snapshot, form_with_id(snapshot, int(form, 16))))
        else:
            tables = stored_tables(snapshot)
        found = []
        for stored in tables if part is None else tables[part : part + 1]:
            with self._lock:
                known = self._known.setdefault(snapshot.crawl.id, {})
                index = known[stored.key] = known.get(stored.key) or TableIndex(
                    self._scratch, stored
                )
            index.update(snapshot, stored, is_growing=is_growing)
            found.append(index)
        return found

    def forget(self, crawl_id: int) -> None:
        with self._lock:
            known = self._known.pop(crawl_id, {})
        for index in known.values():
            index.drop()


class Page(NamedTuple):
    ids: list[int]
    matches: int
    next: Place | None


def page_of(
    indexes: Sequence[TableIndex], browsing: Browsing, after: Place | None, skip: int, limit: int
) -> Page:
    """One table after the other."""
    keys, counts = [i.view.stored.key for i in indexes], [i.count(browsing) for i in indexes]
    if after and after[:2] not in keys:
        raise InputError("cursor: it belongs to another listing")
    last = Hit(after[2], after[3], 0) if after else None
    places: list[tuple[int, Place]] = []
    for at in range(keys.index(after[:2]) if after else 0, len(keys)):
        if skip < counts[at] and len(places) <= limit:
            hits = indexes[at].hits(browsing, last, skip, limit + 1 - len(places))
            places += [(hit.record_id, (*keys[at], hit.key, hit.position)) for hit in hits]
        last, skip = None, max(0, skip - counts[at])
    ids = [key for key, _ in places[:limit]]
    return Page(ids, sum(counts), places[limit - 1][1] if places[limit:] else None)


def columns_of(table: TableView) -> Iterator[Json]:
    shown = table.views.shown(table.fields)
    for field in dict.fromkeys((*shown, *table.fields)):
        name, held = shown.get(field, field), table.types[field]
        yield {
            "field": field,
            "name": name,
            "heading": table.heading(field) or name,
            "type": held.kind,
            "note": held.note,
            "hidden": field not in shown,
            "width": table.widths[field],
        }
