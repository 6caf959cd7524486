"""The index of the archive: each page that a harvest fetched, and where it is kept."""

from dataclasses import fields

from sqlalchemy import func, select

from smartcrawler.domain import Location
from smartcrawler.records.stored import PageKind, StoredPage
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import forms, queries, result_pages, sites
from smartcrawler.store.tables.forms import is_form_of

_OWN = tuple(f.name for f in fields(StoredPage) if f.name not in ("id", "location", "round"))
_PLACE = tuple(f.name for f in fields(Location))


def put_pages(batch: Batch, pages: list[StoredPage]) -> None:
    batch.put(
        result_pages,
        [
            {name: getattr(page, name) for name in ("id", *_OWN)}
            | {name: getattr(page.location, name) for name in _PLACE}
            for page in pages
        ],
    )


async def pages_of_form(database: Database, form_id: int) -> list[StoredPage]:
    rows = await database.rows(
        select(result_pages, queries.c.round)
        .outerjoin(queries, queries.c.id == result_pages.c.query_id)
        .where(result_pages.c.form_id == form_id)
        .order_by(result_pages.c.sequence)
    )
    return [
        StoredPage(
            **{name: getattr(row, name) for name in _OWN},
            location=Location(row.archive, row.archive_offset, row.archive_end),
            round=row.round or 0,
        )
        for row in rows
    ]


async def next_sequence(database: Database, form_id: int) -> int:
    last = select(func.max(result_pages.c.sequence)).where(result_pages.c.form_id == form_id)
    return int(await database.scalar(last) or 0) + 1


async def archived_sites(database: Database, crawl_id: int) -> dict[int, str]:
    """The name of each site that has result pages, by its id."""
    is_archived = select(result_pages.c.id).where(
        result_pages.c.form_id == forms.c.id, result_pages.c.kind == PageKind.RESULTS
    )
    rows = await database.rows(
        select(sites.c.id, sites.c.name)
        .join(forms, forms.c.site_id == sites.c.id)
        .where(is_form_of(crawl_id), is_archived.exists())
        .order_by(sites.c.name)
    )
    return {row.id: row.name for row in rows}
