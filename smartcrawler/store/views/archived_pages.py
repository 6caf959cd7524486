"""An archived page with the records that were read on it, and what was taught of their table."""

from dataclasses import dataclass

from sqlalchemy import select

from smartcrawler.domain import Fields, Json, Location
from smartcrawler.records.stored import PageKind
from smartcrawler.records.teaching.lessons import LESSONS, Layout, layout_of
from smartcrawler.store.schema import forms, records, result_pages, sightings
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.form_details import page_with_id
from smartcrawler.store.views.forms import printed_id
from smartcrawler.store.views.records import records_with_ids
from smartcrawler.store.views.tables import shown_fields

_MOST_RECORDS = 500
_SAMPLE = 100


@dataclass(frozen=True, slots=True)
class RecordOnPage:
    described: Json
    listed: Fields
    """As it is stored, with nothing from its own page or from lessons."""
    details: Fields
    taught: Fields
    shown: Fields


@dataclass(frozen=True, slots=True)
class ArchivedPage:
    described: Json
    location: Location
    layout: Layout
    records: list[RecordOnPage]
    sample: list[Fields]
    """Of the table's records, what pages of this kind show."""

    @property
    def url(self) -> str:
        return str(self.described["url"])

    def is_listed(self, field: str) -> bool:
        return any(field in record.listed or field in record.taught for record in self.records)


def archived_page(snapshot: Snapshot, page_id: int) -> ArchivedPage:
    described, location = page_with_id(snapshot, page_id)
    run, form_id = snapshot.connection.execute, int(described["form"], 16)
    kind = run(select(result_pages.c.kind).where(result_pages.c.id == page_id)).scalar_one()
    query = select(*(records.c[name] for name in ("id", "fields", "details", "taught", "link")))
    if kind == PageKind.DETAILS:
        query = query.where(records.c.form_id == form_id, records.c.link == described["url"])
        rows, version = run(query.limit(1)).all(), None
    else:
        query = query.add_columns(sightings.c.wrapper_version).where(sightings.c.page_id == page_id)
        query = query.join(sightings, sightings.c.record_id == records.c.id)
        rows = run(query.order_by(sightings.c.place).limit(_MOST_RECORDS)).all()
        version = rows[0].wrapper_version if rows else None
    found = records_with_ids(snapshot, [row.id for row in rows])
    own = _own_pages(snapshot, form_id, [row.link for row in rows if row.details is not None])
    on_page = [
        RecordOnPage(
            found[row.id] | {"own_page": own.get(row.link), "texts": _texts(row.fields)},
            row.fields,
            row.details or {},
            row.taught or {},
            shown_fields(row.fields, row.details, row.taught),
        )
        for row in rows
    ]
    some = select(records.c.fields, records.c.details, records.c.taught).where(
        records.c.form_id == form_id
    )
    sample = [
        (details or {}) if kind == PageKind.DETAILS else fields | (taught or {})
        for fields, details, taught in run(some.order_by(records.c.position).limit(_SAMPLE))
    ]
    return ArchivedPage(described, location, layout_of(kind, version), on_page, sample)


def _texts(fields: Fields) -> list[str]:
    return [value for values in fields.values() for value in values if not value.startswith("http")]


def _own_pages(snapshot: Snapshot, form_id: int, links: list[str]) -> dict[str, str]:
    latest_last = (
        select(result_pages.c.url, result_pages.c.id)
        .where(result_pages.c.form_id == form_id, result_pages.c.kind == PageKind.DETAILS)
        .where(result_pages.c.url.in_(links))
        .order_by(result_pages.c.sequence)
    )
    rows = snapshot.connection.execute(latest_last) if links else ()
    return {url: printed_id(key) for url, key in rows}


def listed_lessons(snapshot: Snapshot, form_id: int) -> list[Json]:
    """The latest first."""
    stored = snapshot.connection.scalar(select(forms.c.lessons).where(forms.c.id == form_id))
    return [
        {"number": number, "at": one.at, "fields": one.fields, "replaces": bool(one.replaced)}
        for number, one in enumerate(LESSONS.validate_python(stored or []), 1)
    ][::-1]
