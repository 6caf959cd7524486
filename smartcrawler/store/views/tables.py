"""Each list of each database as a table, and its records column by column, many at a time."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json
from sqlalchemy import ColumnElement, Row, Select, Text, and_, bindparam, cast, func, select

from smartcrawler.domain import Fields, Json
from smartcrawler.errors import InputError
from smartcrawler.records.description import Description
from smartcrawler.records.teaching.joining import MARK, visible
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.sources.source_file import SourceFile, parsed
from smartcrawler.store.schema import forms, queries, records, result_pages
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.forms import listed_forms

_DESCRIPTION = TypeAdapter(Description)
_BYTES_AT_A_TIME = 200_000
_FEWEST_ROWS, _MOST_ROWS = 10, 2000
_PARTS = [cast(records.c[name], Text) for name in ("fields", "details", "taught")]
RANGE = 1000
"""Of positions."""
IDS_AT_A_TIME = 500


@dataclass(frozen=True, slots=True)
class StoredTable:
    form: Json
    """As `listed_forms` gives it."""
    list_name: str
    description: Description
    file: SourceFile | None
    """The user's own."""
    views: ColumnViews

    @property
    def form_id(self) -> int:
        return int(self.form["id"], 16)

    @property
    def name(self) -> str:
        name = self.form["name"] or self.form["site"]
        return f"{name}: {self.list_name}" if self.list_name else str(name)

    @property
    def key(self) -> tuple[int, str]:
        return self.form_id, self.list_name

    @property
    def holds(self) -> ColumnElement[bool]:
        return and_(records.c.form_id == self.form_id, records.c.list_name == self.list_name)


def stored_tables(
    snapshot: Snapshot, sites: Sequence[str] = (), form: str = ""
) -> list[StoredTable]:
    """By site, the largest first. `form` is the start of an id, or a name."""
    found = sorted(listed_forms(snapshot, sites, with_records=True), key=lambda one: one["site"])
    chosen = _chosen(snapshot, form) if form else None
    wanted = (one for one in found if chosen in (None, one["id"]))
    return [table for one in wanted for table in tables_of(snapshot, one)]


def _chosen(snapshot: Snapshot, typed: str) -> str:
    said, every = typed.strip().casefold(), list(listed_forms(snapshot))
    found = [form for form in every if form["name"].casefold() == said]
    found = found or [form for form in every if len(said) >= 4 and form["id"].startswith(said)]
    if len(found) != 1:
        cause = f"{len(found)} forms have" if found else "there is no form with"
        raise InputError(f"{cause} the id or name {typed!r}: `smartcrawler forms` lists the ids")
    return str(found[0]["id"])


def column_views(chosen: Json | None, source_file: str) -> ColumnViews:
    if chosen is not None:
        return ColumnViews.model_validate(chosen)
    return parsed(source_file).columns if source_file else ColumnViews()


def views_of(snapshot: Snapshot, form_id: int) -> ColumnViews:
    stored = select(forms.c.views, forms.c.source_file).where(forms.c.id == form_id)
    return column_views(*snapshot.connection.execute(stored).one())


def tables_of(snapshot: Snapshot, form: Json) -> Iterator[StoredTable]:
    form_id, ask = int(form["id"], 16), snapshot.connection.execute
    learnt, text, chosen = ask(
        select(forms.c.record_key, forms.c.source_file, forms.c.views).where(forms.c.id == form_id)
    ).one()
    description = _DESCRIPTION.validate_python((learnt or {}).get("description") or {})
    views = column_views(chosen, text)
    lists = ask(select(records.c.list_name).where(records.c.form_id == form_id).distinct())
    for name in sorted(lists.scalars()):
        yield StoredTable(form, name, description, parsed(text) if text else None, views)


@dataclass(frozen=True, slots=True)
class RecordBatch:
    fields: list[Fields]
    ids: Sequence[int]
    links: Sequence[str]
    files: Sequence[str | None]
    """As JSON."""
    page_ids: Sequence[int]


def record_batches(
    snapshot: Snapshot, table: StoredTable, ids: Sequence[int] | None = None
) -> Iterator[RecordBatch]:
    """The records that are not gone, in the site's order. Or else these, in this order."""
    files = cast(records.c.files, Text)
    query = select(*_PARTS, records.c.id, records.c.link, files, records.c.page_id)
    if ids is not None:
        for rows in in_order_of(snapshot, query, ids):
            yield _batch(rows)[0]
        return
    query = query.where(table.holds, records.c.gone_at.is_(None)).order_by(records.c.position)
    result, size = snapshot.connection.execute(query), _FEWEST_ROWS
    while rows := result.fetchmany(size):
        batch, length = _batch(rows)
        size = max(_FEWEST_ROWS, min(_MOST_ROWS, _BYTES_AT_A_TIME * len(rows) // length))
        yield batch


def in_order_of(
    snapshot: Snapshot, query: Select[*tuple[Any, ...]], ids: Sequence[int]
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    for start in range(0, len(ids), IDS_AT_A_TIME):
        some = ids[start : start + IDS_AT_A_TIME]
        found = {
            row.id: row for row in snapshot.connection.execute(query.where(records.c.id.in_(some)))
        }
        if found:
            yield [found[key] for key in some if key in found]


def _batch(rows: Sequence[Row[*tuple[Any, ...]]]) -> tuple[RecordBatch, int]:
    """With its length as text."""
    texts, details, taught, ids, links, files, page_ids = zip(*rows, strict=True)
    fields, length = _decoded(texts)
    if any(details) or any(taught) or MARK in "".join(set[str]().union(*fields)):
        more, longer = _decoded(details)
        fields, length = list(map(shown_fields, fields, more, _decoded(taught)[0])), length + longer
    return RecordBatch(fields, ids, links, files, page_ids), length


def packed_ranges(
    snapshot: Snapshot, table: StoredTable, starts: Iterable[int] | None = None
) -> Iterator[tuple[int, str]]:
    """The records of each range as one text, which the database makes while Python is free.

    With no `starts`, every range that has any.
    """
    ask, position = snapshot.connection.scalar, records.c.position
    packed: ColumnElement[str] = "[" + cast(position, Text) + "," + cast(records.c.id, Text)
    for part in _PARTS:
        packed = packed + "," + func.coalesce(part, "{}")
    query = select(func.aggregate_strings(packed + "]", ",")).where(
        table.holds,
        records.c.gone_at.is_(None),
        position.between(bindparam("first"), bindparam("last")),
    )
    last = ask(select(func.max(position)).where(records.c.form_id == table.form_id)) or 0
    for start in range(0, last + 1, RANGE) if starts is None else starts:
        text = ask(query, {"first": start, "last": start + RANGE - 1})
        if text or starts is not None:
            yield start, text or ""


def unpacked(packed: str) -> list[tuple[int, int, Fields]]:
    """Each record's position, id and fields."""
    rows = from_json(f"[{packed}]", cache_strings="keys")
    return [(position, key, shown_fields(*parts)) for position, key, *parts in rows]


def _decoded(texts: Sequence[str | None]) -> tuple[list[Any], int]:
    """One call for all takes a third of the time of one for each."""
    joined = f"[{','.join([text or '{}' for text in texts])}]"
    return from_json(joined, cache_strings="keys"), len(joined)


def shown_fields(fields: Fields, details: Fields | None, taught: Fields | None = None) -> Fields:
    """A record's row in the list, then its own page, then what a user has taught."""
    fields = visible(fields)
    for name, values in (details or {}).items():
        differs = bool(fields.get(name)) and fields[name] != values
        fields[f"{name} (details)" if differs else name] = values
    return fields | taught if taught else fields


def page_sources(snapshot: Snapshot, page_ids: Sequence[int]) -> dict[int, tuple[str, Json, str]]:
    """The address of each page, what was asked for, and when."""
    rows = snapshot.connection.execute(
        select(
            result_pages.c.id, result_pages.c.url, queries.c["values"], result_pages.c.fetched_at
        )
        .outerjoin(queries, queries.c.id == result_pages.c.query_id)
        .where(result_pages.c.id.in_(page_ids))
    )
    return {key: (url, asked or {}, iso_time(int(at))) for key, url, asked, at in rows}


@lru_cache(1024)
def iso_time(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
