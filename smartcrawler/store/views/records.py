"""The records, each with its source, in constant memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import chain
from typing import Any

from sqlalchemy import Row, Select, select

from smartcrawler.domain import Fields, Json
from smartcrawler.errors import InputError
from smartcrawler.records.teaching.joining import visible
from smartcrawler.store.schema import changes, queries, records, result_pages, sites
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.forms import printed_id
from smartcrawler.store.views.searching import has_all, search_terms
from smartcrawler.store.views.tables import (
    StoredTable,
    in_order_of,
    iso_time,
    shown_fields,
    stored_tables,
)


@dataclass(frozen=True, slots=True)
class Selection:
    sites: Sequence[str] = ()
    search: str | None = None
    changes: bool = False
    """Only what the latest refresh found to be new, changed or gone."""
    form: str = ""
    """The start of its id, or its name."""
    since: float | None = None
    """With `changes`, those of every refresh from this time on."""
    refresh: int | None = None
    """And of those, only this one's."""
    chosen: Mapping[tuple[int, str], Sequence[int]] | None = None
    """Only these records, in this order, by their table's `key`."""


def selected_tables(snapshot: Snapshot, selection: Selection) -> list[StoredTable]:
    search_terms(selection.search)  # to refuse a bad one, even if there is no table
    if selection.changes and not snapshot.crawl.round:
        raise InputError("this crawl has not been refreshed: run `crawl --refresh` first")
    tables = stored_tables(snapshot, selection.sites, selection.form)
    return [one for one in tables if selection.chosen is None or one.key in selection.chosen]


def table_records(snapshot: Snapshot, table: StoredTable, selection: Selection) -> Iterator[Json]:
    """In the order that the site gave them, which follows an index, so nothing is sorted."""
    terms = search_terms(selection.search)
    query = _changed(snapshot, selection) if selection.changes else _records()
    rows: Iterable[Row[*tuple[Any, ...]]]
    if selection.chosen is None:
        # Not closed here: a reader that stops early leaves this to run after the database closed.
        rows = snapshot.connection.execute(query.where(table.holds))
    else:
        rows = chain.from_iterable(in_order_of(snapshot, query, selection.chosen[table.key]))
    for row in rows:
        fields = _as_it_was(snapshot, row) if selection.changes else _as_it_is(row)
        if not terms or has_all(terms, fields):
            record = _described(table.form["site"], table.form_id, row, fields)
            yield record | change_of(row) if selection.changes else record


def _as_it_is(row: Row[*tuple[Any, ...]]) -> Fields:
    return shown_fields(row.fields or {}, row.details, row.taught)


def _as_it_was(snapshot: Snapshot, row: Row[*tuple[Any, ...]]) -> Fields:
    """Today's details belong only to a change of the latest refresh."""
    own = {name: new for name, _, new in row.detail_differences or ()}
    today = (row.details, row.taught) if row.round == snapshot.crawl.round else (own, None)
    return shown_fields(row.after or {}, *today)


def change_of(row: Row[*tuple[Any, ...]]) -> Json:
    """Of a row of `changes`. What the list and the record's own page both show is said once."""
    listed = row.differences or []
    own = [one for one in row.detail_differences or () if one not in listed]
    before = (row.before or {}) | {
        name: old for name, old, _ in own if name not in (row.before or ())
    }
    return {
        "change": row.kind,
        "refresh": row.round,
        "changed_at": iso_time(int(row.at)),
        "differences": [
            {"field": name, "old": _plain(old), "new": _plain(new)}
            for name, old, new in listed + own
        ],
        "before": plain_fields(before),
    }


def _plain(values: list[str]) -> str | list[str] | None:
    return values if values[1:] else next(iter(values), None)


def records_with_ids(snapshot: Snapshot, ids: Sequence[int]) -> dict[int, Json]:
    """Gone or not, each with its archived page."""
    query = (
        _records(gone_too=True)
        .add_columns(sites.c.name, records.c.form_id, records.c.page_id)
        .join(sites, sites.c.id == records.c.site_id)
        .where(records.c.id.in_(ids))
    )
    found = {}
    for row in snapshot.connection.execute(query.order_by(None)):
        described = _described(row.name, row.form_id, row, _as_it_is(row))
        found[row.id] = described | {"page": printed_id(row.page_id)}
    return found


def _records(*, gone_too: bool = False) -> Select[*tuple[Any, ...]]:
    own = ("id", "fields", "details", "link", "files", "wrapper_version", "list_name", "first_seen")
    query = (
        select(*(records.c[name] for name in own), result_pages.c.url, result_pages.c.fetched_at)
        .add_columns(records.c.taught, queries.c["values"].label("query"))
        .select_from(records)
        .outerjoin(result_pages, result_pages.c.id == records.c.page_id)
        .outerjoin(queries, queries.c.id == result_pages.c.query_id)
        .order_by(records.c.position)
    )
    return query if gone_too else query.where(records.c.gone_at.is_(None))


def _changed(snapshot: Snapshot, selection: Selection) -> Select[*tuple[Any, ...]]:
    is_latest = changes.c.round == snapshot.crawl.round
    return (
        _records(gone_too=True)
        .add_columns(changes)
        .join(changes, changes.c.record_id == records.c.id)
        .where(is_latest if selection.since is None else changes.c.at >= selection.since)
        .where(*[changes.c.round == selection.refresh] * (selection.refresh is not None))
        .order_by(None)
        .order_by(changes.c.round, records.c.position)
    )


def _described(site: str, form_id: int, row: Row[*tuple[Any, ...]], fields: Fields) -> Json:
    return {
        "site": site,
        "url": row.url,
        "fields": plain_fields(fields),
        "link": row.link,
        "files": row.files or {},
        "query": row.query or {},
        "fetched_at": iso_time(int(row.fetched_at or 0)),
        "first_seen": iso_time(int(row.first_seen)),
        "wrapper_version": row.wrapper_version,
        "form": printed_id(form_id),
        "list": row.list_name,
        "id": printed_id(row.id),
    }


def plain_fields(fields: Fields) -> dict[str, str | list[str]]:
    """A single value stands alone, and a field with no value is left out."""
    return {
        name: values if values[1:] else values[0]
        for name, values in visible(fields).items()
        if values
    }


def since_time(typed: date | str | None) -> float | None:
    """A day or a time, in UTC unless it names its zone."""
    if typed is None:
        return None
    try:
        moment = datetime.fromisoformat(str(typed).strip())
    except ValueError:
        raise InputError(f"--since: give a date such as 2024-01-31, not {typed!r}") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
