"""A crawl's own row: its topic, its count of requests and why it last stopped."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from smartcrawler.domain import Json
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import crawls
from smartcrawler.urls import fingerprint

DEFAULT_NAME = "default"


@dataclass(frozen=True, slots=True)
class CrawlRow:
    id: int
    name: str
    keywords: list[str]
    learnt: Json | None
    requests: int
    round: int
    round_started_at: float
    stop_reason: str
    created_at: float
    earlier_requests: int = 0


async def find_crawl(database: Database, name: str = DEFAULT_NAME) -> CrawlRow | None:
    return await crawl_with_id(database, fingerprint(name))


async def crawl_with_id(database: Database, crawl_id: int) -> CrawlRow | None:
    row = await database.row(select(crawls).where(crawls.c.id == crawl_id))
    return CrawlRow(**row._asdict()) if row else None


async def crawl_names(database: Database) -> list[str]:
    return [row.name for row in await database.rows(select(crawls.c.name))]


def add_crawl(batch: Batch, keywords: Sequence[str], name: str) -> CrawlRow:
    now = time.time()
    crawl = CrawlRow(fingerprint(name), name, list(keywords), None, 0, 0, now, "", now)
    batch.add(crawls, [{column.name: getattr(crawl, column.name) for column in crawls.c}])
    return crawl


async def create_crawl(
    database: Database, keywords: Sequence[str], name: str = DEFAULT_NAME
) -> CrawlRow:
    batch = Batch()
    crawl = add_crawl(batch, keywords, name)
    await database.commit(batch)
    return crawl


def update_crawl(batch: Batch, crawl_id: int, **values: Any) -> None:
    batch.update(crawls, [{"id": crawl_id, **values}])


def count_requests(batch: Batch, crawl_id: int, requests: int) -> None:
    if requests:
        batch.increment(crawls, [{"id": crawl_id, "requests": requests}])
