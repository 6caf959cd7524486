"""One table's index: its records' words, and a key for each cell to sort by.

It is a copy in a temporary database, so a crawl pays nothing for it and no format depends on it.
To catch up, it compares a digest of each range of records with the one that it has indexed.
"""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import accumulate, chain, count, islice
from typing import NamedTuple

from smartcrawler.domain import Fields
from smartcrawler.records.types.column_type import NUMBERS, ColumnType
from smartcrawler.report.records.reading import TableReader, TableView
from smartcrawler.service.browsing.keys import Condition, Key, condition, sort_keys
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.records import Selection
from smartcrawler.store.views.searching import search_terms, searchable, text_of
from smartcrawler.store.views.tables import RANGE, StoredTable, packed_ranges, unpacked

MOST_COLUMNS = 1900
"""SQLite's limit is 2,000. Later ones are searched, but not sorted or filtered."""
_SHARE_THAT_MAY_RETYPE = 0.1
_ROWS_TO_A_STATEMENT = 250
_MOST_PARAMETERS = 32_000
_COLUMNS_KEPT_SORTED = 20
"""Later ones are sorted when they are asked for."""
_BLANKS = {"ASC": "x''", "DESC": "-9e999"}
"""What comes last each way: SQLite puts numbers before text, and text before bytes."""
_TRIGRAM = 3
_SPACING = 1024
_CACHE_KIB = 32_000


@dataclass(frozen=True, slots=True)
class Browsing:
    search: str | None = None
    filters: Sequence[tuple[str, str]] = ()
    """Each after its field."""
    sort: str | None = None
    descending: bool = False


class Hit(NamedTuple):
    key: Key
    position: int
    record_id: int


class Scratch:
    """The temporary database. Its file has no name, so it is gone when the process is."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("", check_same_thread=False)
        self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        self._lock = threading.Lock()
        self.numbers = count()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection as connection:
            yield connection


class TableIndex:
    def __init__(self, scratch: Scratch, stored: StoredTable) -> None:
        self.view = TableView(stored, ColumnViews())
        self._scratch = scratch
        number = next(scratch.numbers)
        self._keys, self._texts, self._words = (f"{n}{number}" for n in ("keys", "texts", "words"))
        self._places: dict[str, int] = {}
        self._digests: dict[int, bytes] = {}
        self._untyped = 0
        """The ranges that have come or changed since the types were judged."""
        with scratch.transaction() as database:
            # Sorting reads only the keys, however long the texts are.
            database.executescript(
                f"CREATE TABLE {self._keys} (n INTEGER PRIMARY KEY, id);"
                f"CREATE TABLE {self._texts} (n INTEGER PRIMARY KEY, text);"
                f"CREATE VIRTUAL TABLE {self._words} USING fts5(text, content='',"
                " columnsize=0, tokenize='trigram case_sensitive 1')"
            )

    @property
    def is_typed(self) -> bool:
        """By all of its records."""
        return not self._untyped

    def drop(self) -> None:
        with self._scratch.transaction() as database:
            for table in (self._keys, self._texts, self._words):
                database.execute(f"DROP TABLE {table}")

    def update(self, snapshot: Snapshot, stored: StoredTable, *, is_growing: bool) -> None:
        """One at a time. While it grows, its types are judged again only now and then."""
        found = {at: _digest(packed) for at, packed in packed_ranges(snapshot, stored)}
        self._untyped += len(self._stale(found))
        tolerated = _SHARE_THAT_MAY_RETYPE * len(found) * is_growing
        if self._untyped > tolerated or _rules(stored) != _rules(self.view.stored):
            self._retype(snapshot, stored)
        self.view = replace(self.view, stored=stored, views=stored.views)
        while not self._catch_up(snapshot, found):
            self._retype(snapshot, stored)
        for place in range(min(len(self._places), _COLUMNS_KEPT_SORTED)):
            for way, blank in _BLANKS.items():
                with self._scratch.transaction() as database:
                    database.execute(
                        f"CREATE INDEX IF NOT EXISTS {self._keys}_{place}_{way}"
                        f" ON {self._keys} (coalesce(k{place}, {blank}))"
                    )

    def _stale(self, found: Mapping[int, bytes]) -> list[int]:
        return sorted(
            at for at in {*found, *self._digests} if found.get(at) != self._digests.get(at)
        )

    def _retype(self, snapshot: Snapshot, stored: StoredTable) -> None:
        old, view = self.view.types, TableReader(snapshot, stored).read(Selection())
        if any(_reading(held) != _reading(old.get(n, held)) for n, held in view.types.items()):
            self._digests = dict.fromkeys(self._digests, b"")
        with self._scratch.transaction() as database:
            for name in view.fields:
                if name not in self._places and (place := len(self._places)) < MOST_COLUMNS:
                    database.execute(f"ALTER TABLE {self._keys} ADD COLUMN k{place}")
                    database.execute(f"ALTER TABLE {self._texts} ADD COLUMN t{place}")
                    self._places[name] = place
        self.view, self._untyped = view, 0

    def _catch_up(self, snapshot: Snapshot, found: Mapping[int, bytes]) -> bool:
        """False at a field that has no type yet."""
        for at, packed in packed_ranges(snapshot, self.view.stored, self._stale(found)):
            rows = unpacked(packed)
            if set[str]().union(*(fields for _, _, fields in rows)) - self.view.types.keys():
                return False
            self._replace(at, rows)
            self._digests.pop(at, None)
            self._digests |= {at: found[at]} if rows else {}
        return True

    def _replace(self, start: int, rows: list[tuple[int, int, Fields]]) -> None:
        rows.sort(key=lambda row: row[:2])
        ids, records = [key for _, key, _ in rows], [fields for _, _, fields in rows]
        # Nothing in the crawl's database keeps two records from having one position.
        spaced = (position * _SPACING for position, _, _ in rows)
        positions = list(accumulate(spaced, lambda last, own: max(last + 1, own)))
        keys: list[Sequence[object]] = [positions, ids]
        texts: list[Sequence[object]] = [positions, list(map(text_of, records))]
        for name in self._places:
            cells = ["; ".join(fields.get(name, ())) for fields in records]
            keys.append(sort_keys(self.view.types.get(name, ColumnType()), cells))
            texts.append(list(map({cell: searchable(cell) for cell in set(cells)}.get, cells)))
        within, words = (
            f"WHERE n >= {start * _SPACING} AND n < {(start + RANGE) * _SPACING}",
            self._words,
        )
        with self._scratch.transaction() as database:
            database.execute(
                f"INSERT INTO {words} ({words}, rowid, text)"
                f" SELECT 'delete', n, text FROM {self._texts} {within}"
            )
            for table, columns in ((self._keys, keys), (self._texts, texts)):
                database.execute(f"DELETE FROM {table} {within}")
                _insert(database, table, columns)
            database.execute(
                f"INSERT INTO {words} (rowid, text) SELECT n, text FROM {self._texts} {within}"
            )

    def count(self, browsing: Browsing) -> int:
        matching, values = self._matching(browsing)
        terms = search_terms(browsing.search)
        if terms and min(map(len, terms)) >= _TRIGRAM and not browsing.filters:
            matching = f"FROM {self._words} WHERE {self._words} MATCH ?"
        with self._scratch.transaction() as database:
            return int(database.execute(f"SELECT count(*) {matching}", values).fetchone()[0])

    def hits(
        self, browsing: Browsing, after: Hit | None = None, skip: int = 0, most: int = -1
    ) -> list[Hit]:
        """In the site's order, or sorted with the blanks last either way."""
        matching, values = self._matching(browsing)
        place = self._places.get(browsing.sort or "")
        is_reversed = browsing.descending and place is not None
        beyond, way = ("<", "DESC") if is_reversed else (">", "ASC")
        blank = _BLANKS[way]
        key = "NULL" if place is None else f"k{place}"
        order = ["n"] if place is None else [f"coalesce({key}, {blank})", "n"]
        if after:
            there = [f"coalesce(?, {blank})", "?"][-len(order) :]
            matching += f" AND ({', '.join(order)}) {beyond} ({', '.join(there)})"
            values += [after.key, after.position][-len(order) :]
        by = ", ".join(f"{part} {way}" for part in order)
        query = f"SELECT {key}, n, id {matching} ORDER BY {by} LIMIT ? OFFSET ?"
        with self._scratch.transaction() as database:
            return list(map(Hit._make, database.execute(query, [*values, most, skip])))

    def _matching(self, browsing: Browsing) -> tuple[str, list[Key]]:
        terms = search_terms(browsing.search)
        # Words are indexed by every three letters, so a shorter one is looked for in the text.
        conditions = [
            Condition("instr(text, ?)", (term,)) for term in terms if len(term) < _TRIGRAM
        ]
        needs_texts = bool(conditions)
        if quoted := [
            '"{}"'.format(term.replace('"', '""')) for term in terms if len(term) >= _TRIGRAM
        ]:
            sql = f"n IN (SELECT rowid FROM {self._words} WHERE {self._words} MATCH ?)"
            conditions.append(Condition(sql, (" ".join(quoted),)))
        for name, typed in browsing.filters:
            sql, values = condition(name, self.view.types.get(name, ColumnType()), typed)
            place, needs_texts = self._places.get(name), needs_texts or "{text}" in sql
            key, text = ("NULL", "NULL") if place is None else (f"k{place}", f"t{place}")
            conditions.append(Condition(sql.format(key=key, text=text), values))
        # To test rows in a column's order takes five times as long as in their own.
        tables = self._keys + " NOT INDEXED" * bool(conditions)
        tables += f" JOIN {self._texts} USING (n)" * needs_texts
        where = " AND ".join(one.sql for one in conditions) or "1"
        return f"FROM {tables} WHERE {where}", [v for one in conditions for v in one.values]


def _insert(database: sqlite3.Connection, table: str, columns: list[Sequence[object]]) -> None:
    """Many rows to a statement, since after each one a busy crawl takes its turn at Python."""
    rows, marks = zip(*columns, strict=True), f"({', '.join('?' * len(columns))})"
    while some := list(islice(rows, min(_ROWS_TO_A_STATEMENT, _MOST_PARAMETERS // len(columns)))):
        values = ", ".join([marks] * len(some))
        database.execute(f"INSERT INTO {table} VALUES {values}", [*chain.from_iterable(some)])


def _digest(packed: str) -> bytes:
    return blake2b(packed.encode(), digest_size=16).digest()


def _rules(stored: StoredTable) -> object:
    return stored.views.types, stored.file and stored.file.locale, stored.description


def _reading(held: ColumnType) -> object:
    """All that a key depends on."""
    return held.kind in NUMBERS or held.kind, held.mark, held.order, held.language, held.is_zoned
