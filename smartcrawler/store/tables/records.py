"""Records and their sightings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter

from sqlalchemy import and_, delete, func, or_, select

from smartcrawler.domain import Fields
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.stored import Sighting, StoredRecord
from smartcrawler.store.among import Among
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import changes, records, result_pages, sightings

_IDS_AT_ONCE = 5_000


_NAMES = tuple(field.name for field in fields(StoredRecord))
_VALUES = attrgetter(*_NAMES)
_ALL = select(*(records.c[name] for name in _NAMES))


_BY_ID = Among(_ALL, records.c.id)


async def records_by_id(database: Database, ids: Sequence[int]) -> dict[int, StoredRecord]:
    return {row.id: StoredRecord(*row) for row in await _BY_ID.rows(database, ids)}


async def records_of_form(
    database: Database, form_id: int, most: int | None = None
) -> list[StoredRecord]:
    query = _ALL.where(records.c.form_id == form_id).order_by(records.c.position).limit(most)
    return [StoredRecord(*row) for row in await database.rows(query)]


async def records_to_follow(
    database: Database, form_id: int, after: int, round_: int, details: bool, files: bool
) -> list[StoredRecord]:
    """The next few whose own page, or whose documents, are still to be fetched."""
    is_due = and_(records.c.round == round_, records.c.visit_round < round_, records.c.link != "")
    lacks = [records.c.details.is_(None), is_due] * details + [records.c.files.is_(None)] * files
    query = _ALL.where(
        records.c.form_id == form_id,
        records.c.position > after,
        records.c.gone_at.is_(None),
        or_(*lacks),
    )
    return [
        StoredRecord(*r) for r in await database.rows(query.order_by(records.c.position).limit(200))
    ]


async def last_position(database: Database, form_id: int) -> int:
    last = select(func.max(records.c.position)).where(records.c.form_id == form_id)
    return int(await database.scalar(last) or 0)


def put_records(batch: Batch, changed: Iterable[StoredRecord]) -> None:
    batch.put(records, [dict(zip(_NAMES, _VALUES(r), strict=False)) for r in changed])


def put_taught(batch: Batch, taught: Mapping[int, Fields]) -> None:
    batch.update(records, [{"id": key, "taught": fields or None} for key, fields in taught.items()])


def put_details(batch: Batch, details: Mapping[int, Fields]) -> None:
    batch.update(records, [{"id": key, "details": fields} for key, fields in details.items()])


async def taught_of(database: Database, form_id: int) -> dict[int, Fields]:
    query = select(records.c.id, records.c.taught).where(records.c.form_id == form_id)
    return {row.id: row.taught for row in await database.rows(query) if row.taught}


async def sightings_of(database: Database, form_id: int) -> list[Sighting]:
    pages = select(result_pages.c.id).where(result_pages.c.form_id == form_id)
    query = select(*(sightings.c[name] for name in Sighting._fields))
    return [Sighting(*r) for r in await database.rows(query.where(sightings.c.page_id.in_(pages)))]


def add_sightings(batch: Batch, seen: Iterable[Sighting]) -> None:
    batch.add(sightings, [sighting._asdict() for sighting in seen])


def forget_reading(batch: Batch, form_id: int, vanished: Collection[int]) -> None:
    """Make way for a new reading of a form's pages, which no longer finds these records."""
    pages = select(result_pages.c.id).where(result_pages.c.form_id == form_id)
    batch.run(delete(sightings).where(sightings.c.page_id.in_(pages)))
    ids = list(vanished)
    for at in range(0, len(ids), _IDS_AT_ONCE):
        some = ids[at : at + _IDS_AT_ONCE]
        batch.run(delete(records).where(records.c.id.in_(some)))
        batch.run(delete(changes).where(changes.c.record_id.in_(some)))


async def has_single_hits(database: Database, form_id: int) -> bool:
    """Found through the pages of one row, so as not to read every record of a large table."""
    is_single = select(records.c.form_id).where(
        records.c.id == sightings.c.record_id, records.c.wrapper_version == OWN_PAGE
    )
    shows_one = select(sightings.c.record_id).where(
        sightings.c.page_id == result_pages.c.id, is_single.scalar_subquery() == form_id
    )
    pages = select(result_pages.c.id).where(
        result_pages.c.form_id == form_id, result_pages.c.rows == 1, shows_one.exists()
    )
    return await database.row(pages.limit(1)) is not None


async def missed_records(
    database: Database, form_id: int, round_: int, query_ids: Collection[int] | None
) -> list[StoredRecord]:
    """The records that nothing showed in this round: all, or those that these queries once did."""
    is_missed = (
        records.c.form_id == form_id,
        records.c.round < round_,
        records.c.gone_at.is_(None),
    )
    missed = [StoredRecord(*row) for row in await database.rows(_ALL.where(*is_missed))]
    if query_ids is None:
        return missed
    seen = select(records.c.id, sightings.c.query_id).join_from(
        records, sightings, sightings.c.record_id == records.c.id
    )
    ids = {
        row.id for row in await database.rows(seen.where(*is_missed)) if row.query_id in query_ids
    }
    return [record for record in missed if record.id in ids]


async def found_records(database: Database, form_id: int) -> list[StoredRecord]:
    """Those of which it is not yet settled whether they are new."""
    query = _ALL.where(records.c.form_id == form_id, records.c.found_round > 0)
    return [StoredRecord(*row) for row in await database.rows(query.order_by(records.c.position))]


def mark_settled(batch: Batch, decided: Collection[int], gone: Collection[int], at: float) -> None:
    batch.update(records, [{"id": key, "found_round": 0} for key in decided])
    batch.update(records, [{"id": key, "gone_at": at} for key in gone])
