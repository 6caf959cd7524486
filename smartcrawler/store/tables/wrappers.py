"""Every wrapper that a form's pages have been read with."""

from sqlalchemy import delete, select

from smartcrawler.records.stored import PageKind
from smartcrawler.records.wrappers import Origin, Versioned
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import wrappers
from smartcrawler.urls import fingerprint
from smartcrawler_extractors import Wrapper


async def wrappers_of(database: Database, form_id: int) -> list[Versioned]:
    rows = await database.rows(
        select(wrappers).where(wrappers.c.form_id == form_id).order_by(wrappers.c.version)
    )
    return [
        Versioned(row.version, Origin(row.origin), Wrapper.from_json(row.wrapper), row.created_at)
        for row in rows
    ]


def put_wrapper(batch: Batch, form_id: int, known: Versioned) -> None:
    row = {
        "form_id": form_id,
        "version": known.version,
        "origin": known.origin,
        "wrapper": known.wrapper.to_json(),
        "created_at": known.created_at,
    }
    batch.put(wrappers, [row])


def drop_wrappers_after(batch: Batch, form_id: int, version: int) -> None:
    batch.run(delete(wrappers).where(wrappers.c.form_id == form_id, wrappers.c.version > version))


def details_of(form_id: int) -> int:
    """Detail pages have wrappers of their own, kept beside the form's."""
    return fingerprint(form_id, PageKind.DETAILS)
