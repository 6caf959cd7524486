"""Reading one table through, to learn its columns and their types."""

import marshal
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import IO, Any

from smartcrawler.domain import Fields, Json
from smartcrawler.records.types.column_type import ColumnType, Kind
from smartcrawler.records.types.inference import Column, Declared, infer
from smartcrawler.records.types.locales import Conventions, conventions_of, given_conventions
from smartcrawler.records.types.profile import Profile
from smartcrawler.report.exports.sheet import add_in_order
from smartcrawler.report.text import cell_text
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.records import Selection, table_records
from smartcrawler.store.views.searching import has_all, search_terms
from smartcrawler.store.views.tables import (
    RecordBatch,
    StoredTable,
    page_sources,
    record_batches,
)

Texts = dict[str, Sequence[str]]
"""Some rows, by column. A column with no value in them may be absent."""
_ROWS_AT_A_TIME = 500


class Spool:
    """Rows wait here until their types are known. That is quicker than to read them twice."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def put(self, batch: Any) -> tuple[int, int]:
        start = self._file.seek(0, 2)
        return start, self._file.write(marshal.dumps(batch))

    def get(self, place: tuple[int, int]) -> Any:
        self._file.seek(place[0])
        return marshal.loads(self._file.read(place[1]))


@contextmanager
def open_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)


@dataclass(slots=True)
class TableView:
    stored: StoredTable
    views: ColumnViews
    fields: list[str] = field(default_factory=list)
    """In the site's order."""
    types: dict[str, ColumnType] = field(default_factory=dict)
    widths: dict[str, int] = field(default_factory=dict)
    doubles: set[str] = field(default_factory=set)
    """The fields that only repeat the record's link."""
    sources: set[str] = field(default_factory=set)
    """The source columns that have a value."""
    count: int = 0
    """Of the rows that were kept."""
    times: list[str] = field(default_factory=list)
    """The first and the last at which one of them was fetched."""
    places: list[tuple[int, int]] = field(default_factory=list)
    """In the spool."""

    def heading(self, name: str) -> str:
        return self.views.rename.get(name) or self.stored.description.headings.get(name, "")

    @property
    def notes(self) -> Iterator[str]:
        """Only what asks something of the user."""
        if strange := sorted(self.views.named - {*self.fields}) if self.fields else ():
            yield (
                f"{self.stored.name}: its source file names {', '.join(strange)}, "
                f"but its columns are {', '.join(self.fields)}"
            )
        for name in self.views.shown(self.fields):
            if (held := self.types[name]).is_unsettled:
                yield f"{self.stored.name}: {name} {held.note}"


class TableReader:
    """Types are judged by all of a table's records, whichever of them are asked for."""

    def __init__(self, snapshot: Snapshot, stored: StoredTable, locale: str = "") -> None:
        self._snapshot = snapshot
        self.table = TableView(stored, stored.views)
        given = locale or (stored.file.locale if stored.file else "")
        self._given = given_conventions(given) if given else None
        found = conventions_of(stored.description.language, stored.form["site"])
        self._conventions = self._given or found
        self._columns: dict[str, Column] = {}
        self._layouts: set[tuple[str, ...]] = set()
        self._differ_from_link: set[str] = set()

    def read(
        self, selection: Selection, spool: Spool | None = None, most: int | None = None
    ) -> TableView:
        """With a spool, the rows that are asked for are kept in it."""
        table, terms = self.table, search_terms(selection.search)
        is_in_order = not selection.changes and selection.chosen is None
        for batch in record_batches(self._snapshot, table.stored):
            texts = self._study(batch.fields, batch.links)
            if spool and is_in_order and table.count != most:
                sources = self._sources(batch)
                if terms:
                    wanted = [has_all(terms, fields) for fields in batch.fields]
                    texts, sources = _only(texts, wanted), _only(sources, wanted)
                self._keep(texts, sources, spool, most)
        if spool and selection.chosen is not None:
            ids = selection.chosen[table.stored.key]
            for batch in record_batches(self._snapshot, table.stored, ids):
                self._keep(_by_column(batch.fields), self._sources(batch), spool, most)
        for rows in self._changes(selection):
            fields = [{n: _listed(held) for n, held in row["fields"].items()} for row in rows]
            texts = self._study(fields, [row["link"] for row in rows])
            if spool and table.count != most:
                self._keep(texts, _sources_of_changes(rows), spool, most)
        table.types = infer(self._columns, self._conventions, is_given=bool(self._given))
        table.widths = {n: one.profile.width(table.types[n]) for n, one in self._columns.items()}
        addresses = {name for name in table.fields if name == "url" or name.endswith("_url")}
        table.doubles = addresses - self._differ_from_link - table.views.named
        return table

    def _changes(self, selection: Selection) -> Iterator[list[Json]]:
        """A row for each field that changed, and one for a record that came or went."""
        stored = self.table.stored
        found = table_records(self._snapshot, stored, selection) if selection.changes else ()
        rows = (row | one for row in found for one in row["differences"] or [{}])
        while some := list(islice(rows, _ROWS_AT_A_TIME)):
            yield some

    def _study(self, rows: list[Fields], links: Sequence[str]) -> Texts:
        layouts = dict.fromkeys(map(tuple, rows))
        for layout in (layout for layout in layouts if layout not in self._layouts):
            add_in_order(self.table.fields, layout)
        self._layouts = set(layouts)
        texts = _by_column(rows, layouts)
        for name, cells in texts.items():
            if name not in self._columns:
                self._columns[name] = self._column(name)
            self._columns[name].profile.add(cells)
            if name not in self._differ_from_link and tuple(cells) != tuple(links):
                self._differ_from_link.add(name)
        return texts

    def _column(self, name: str) -> Column:
        kind, _, locale = self.table.views.types.get(name, "").partition(" ")
        own: Conventions | None = given_conventions(locale) if locale else None
        profile = Profile((own or self._conventions).language, is_declared=bool(kind))
        heading = self.table.stored.description.hint(name)
        return Column(heading, profile, Declared(Kind(kind) if kind else None, own))

    def _sources(self, batch: RecordBatch) -> Texts:
        ids = set(batch.page_ids)
        known = page_sources(self._snapshot, list(ids))
        pages = {key: tuple(map(cell_text, known.get(key, ("", "", "")))) for key in ids}
        urls, queries, times = zip(*map(pages.__getitem__, batch.page_ids), strict=True)
        sources: Texts = {"link": batch.links, "url": urls, "query": queries, "fetched_at": times}
        if any(batch.files):
            sources["files"] = ["" if text in (None, "{}") else text for text in batch.files]
        return sources | {"record_id": list(map("%016x".__mod__, batch.ids))}

    def _keep(self, texts: Texts, sources: Texts, spool: Spool, most: int | None) -> None:
        table = self.table
        if most is not None and table.count + len(sources["url"]) > most:
            wanted = [True] * (most - table.count)
            texts, sources = _only(texts, wanted), _only(sources, wanted)
        if sources["url"]:
            table.count += len(sources["url"])
            table.sources |= {name for name, cells in sources.items() if any(cells)}
            times = sorted({*table.times, *sources["fetched_at"]} - {""})
            table.times = times[:1] + times[-1:]
            table.places.append(spool.put((texts, sources)))


def _by_column(rows: list[Fields], layouts: Iterable[Iterable[str]] = ()) -> Texts:
    names = set[str]().union(*(layouts or rows))
    return {name: list(map("; ".join, [row.get(name, ()) for row in rows])) for name in names}


def _only(texts: Texts, wanted: list[bool]) -> Texts:
    return {name: list(compress(cells, wanted)) for name, cells in texts.items()}


def _listed(held: str | list[str]) -> list[str]:
    return [held] if isinstance(held, str) else held


def _sources_of_changes(rows: list[Json]) -> Texts:
    names = (
        "change",
        "changed_at",
        "field",
        "old",
        "new",
        "link",
        "files",
        "url",
        "query",
        "fetched_at",
    )
    sources: Texts = {name: [cell_text(row.get(name)) for row in rows] for name in names}
    return sources | {"record_id": [row["id"] for row in rows]}
