"""What the service is to do with each crawl, kept so that it carries on after a restart."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import func, select

from smartcrawler.domain import Json
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.schema import crawls, jobs, records, sites
from smartcrawler.store.tables.forms import is_form_of, sites_with_forms
from smartcrawler.store.views.sites import IS_SEARCH


class State(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"
    DELETING = "deleting"


class Totals(NamedTuple):
    requests: int
    sites: int
    forms: int
    records: int


@dataclass(slots=True)
class Job:
    crawl_id: int
    state: State
    options: Json
    error: str = ""
    round: int = 0
    """If it is above the crawl's, a refresh is to begin."""
    ended_at: float = 0.0
    timeline: list[list[float]] = field(default_factory=list)
    """Seconds spent running, each with the `Totals` at that point."""
    announced: int = 0


async def find_job(database: Database, crawl_id: int) -> Job | None:
    row = await database.row(select(jobs).where(jobs.c.crawl_id == crawl_id))
    return replace(Job(**row._asdict()), state=State(row.state)) if row else None


def put_job(batch: Batch, job: Job) -> None:
    batch.put(jobs, [asdict(job)])


async def totals_of(database: Database, crawl_id: int) -> Totals:
    ours = sites.c.crawl_id == crawl_id
    our_sites, count = sites_with_forms(crawl_id), select(func.count())
    counts = (
        select(crawls.c.earlier_requests + crawls.c.requests).where(crawls.c.id == crawl_id),
        count.where(ours, sites.c.relevant.is_not(None)),
        count.where(IS_SEARCH, is_form_of(crawl_id)),
        count.where(records.c.site_id.in_(our_sites), records.c.gone_at.is_(None)),
    )
    rows = await database.rows(select(*(query.scalar_subquery() for query in counts)))
    return Totals(*rows[0])
