"""The indexes of all the daemon's tables, and pages of records across them."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.report.records.reading import TableView
from smartcrawler.service.browsing.index import Browsing, Hit, Scratch, TableIndex
from smartcrawler.service.browsing.keys import Key
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.form_details import form_with_id
from smartcrawler.store.views.stamps import Stamp, table_stamps
from smartcrawler.store.views.tables import tables_of

Place = tuple[int, str, Key, int]
"""A record's form and list, its key in the sort, and its position."""
Later = Callable[[], AbstractContextManager[Snapshot]]


_QUICK = 0.03
_IN_USE = 30.0
"""Seconds since a table was last asked for."""
_SHARE_OF_TIME = 0.2


@dataclass(slots=True)
class _Form:
    indexes: dict[str, TableIndex] = field(default_factory=dict)
    """By list."""
    stamp: Stamp | None = None
    asked_at: float = 0.0
    updated_at: float = 0.0
    cost: float = 0.0
    updating: AbstractContextManager[object] = field(default_factory=threading.RLock)
    renewal: Future[None] | None = None


class Indexes:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._scratch = Scratch()
        self._crawls: dict[int, dict[int, _Form]] = {}
        self._renewing = ThreadPoolExecutor(1, "index")

    def current(
        self,
        snapshot: Snapshot,
        form: str | None,
        part: int | None = None,
        later: Later | None = None,
    ) -> list[TableIndex]:
        """Those of a form or of all, or only of one of a form's lists.

        With `later`, a large table that is in use does not keep its reader waiting: it is brought
        up to date afterwards, from the snapshot that `later` gives.
        """
        known, found = self._crawls.setdefault(snapshot.crawl.id, {}), list[TableIndex]()
        for key, stamp in table_stamps(snapshot, int(form, 16) if form else None).items():
            one, now = known.get(key) or known.setdefault(key, _Form()), self._clock()
            looks_same = one.stamp is not None and one.stamp.looks == stamp.looks
            if not (later and looks_same and one.cost > _QUICK and now - one.asked_at < _IN_USE):
                self._update(one, snapshot, key, stamp, is_growing=bool(later))
            elif one.stamp != stamp and self._is_due(one):
                one.renewal = self._renewing.submit(self._renew, one, later, key)
            one.asked_at = self._clock()
            found += one.indexes.values()
        return found if part is None else found[part : part + 1]

    def _is_due(self, form: _Form) -> bool:
        is_idle = form.renewal is None or form.renewal.done()
        rest = min(form.cost / _SHARE_OF_TIME, _IN_USE / 3)
        return is_idle and self._clock() - form.updated_at > rest

    def _renew(self, form: _Form, later: Later, key: int) -> None:
        with form.updating, later() as snapshot:
            self._update(form, snapshot, key, table_stamps(snapshot, key)[key], is_growing=True)

    def _update(
        self, form: _Form, snapshot: Snapshot, key: int, stamp: Stamp, *, is_growing: bool
    ) -> None:
        if form.stamp == stamp and (is_growing or all(i.is_typed for i in form.indexes.values())):
            return
        with form.updating:
            started, indexes = self._clock(), {}
            for stored in tables_of(snapshot, form_with_id(snapshot, key)):
                index = form.indexes.get(stored.list_name) or TableIndex(self._scratch, stored)
                index.update(snapshot, stored, is_growing=is_growing)
                indexes[stored.list_name] = index
            form.indexes, form.stamp, form.updated_at = indexes, stamp, self._clock()
            form.cost = form.updated_at - started

    def forget(self, crawl_id: int) -> None:
        for form in self._crawls.pop(crawl_id, {}).values():
            with form.updating:
                for index in form.indexes.values():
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
    for own in dict.fromkeys((*shown, *table.fields)):
        name, held = shown.get(own, own), table.types[own]
        yield {
            "field": own,
            "name": name,
            "heading": table.heading(own) or name,
            "type": held.kind,
            "note": held.note,
            "hidden": own not in shown,
            "width": table.widths[own],
        }
