"""Deleting a crawl in short transactions, so that other crawls go on writing.

Rows go before those that lead to them, so a deletion that was cut short can be run again.
"""

from sqlalchemy import Column, delete, select

from smartcrawler.store.archive import AnyArchive
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import (
    changes,
    crawls,
    forms,
    metadata,
    records,
    result_pages,
    sightings,
    site_links,
    sites,
)
from smartcrawler.store.tables.wrappers import details_of

_SITES_AT_ONCE = 100
_RECORDS_AT_ONCE = 2000


async def delete_crawl(database: Database, archive: AnyArchive, crawl_id: int) -> None:
    our_sites = select(sites.c.id).where(sites.c.crawl_id == crawl_id)
    our_forms = select(forms.c.id).where(forms.c.site_id.in_(our_sites))
    files = select(result_pages.c.archive).where(result_pages.c.form_id.in_(our_forms))
    for file in await database.rows(files.distinct()):
        await archive.remove(file.archive)
    while rows := await database.rows(our_sites.limit(_SITES_AT_ONCE)):
        await _delete_sites(database, [row.id for row in rows])
    await _delete(database, [*_columns_named("crawl_id"), crawls.c.id], [crawl_id])


async def _delete_sites(database: Database, site_ids: list[int]) -> None:
    some_records = select(records.c.id).where(records.c.site_id.in_(site_ids))
    while rows := await database.rows(some_records.limit(_RECORDS_AT_ONCE)):
        of_records = [sightings.c.record_id, changes.c.record_id, records.c.id]
        await _delete(database, of_records, [row.id for row in rows])
    for form in await database.rows(select(forms.c.id).where(forms.c.site_id.in_(site_ids))):
        await _delete(database, _columns_named("form_id"), [form.id, details_of(form.id)])
    of_sites = [*_columns_named("site_id"), site_links.c.to_site_id, sites.c.id]
    await _delete(database, of_sites, site_ids)


def _columns_named(name: str) -> list[Column[int]]:
    return [table.c[name] for table in metadata.tables.values() if name in table.c]


async def _delete(database: Database, columns: list[Column[int]], keys: list[int]) -> None:
    batch = Batch()
    for column in columns:
        batch.run(delete(column.table).where(column.in_(keys)))
    await database.commit(batch)
