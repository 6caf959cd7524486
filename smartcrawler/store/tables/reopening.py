"""Putting finished forms, and their sites, back to work."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, or_, update

from smartcrawler.store.batch import Batch
from smartcrawler.store.schema import forms, sites
from smartcrawler.store.tables.crawls import CrawlRow, update_crawl
from smartcrawler.store.tables.forms import FormStatus, is_form_of, sites_with_forms
from smartcrawler.store.tables.sites import Stop


def _has_status(statuses: Sequence[FormStatus]) -> ColumnElement[bool]:
    return or_(*(forms.c.status == status for status in statuses))


def start_round(batch: Batch, crawl: CrawlRow) -> None:
    """Each round has the whole of every budget."""
    values = {"round": crawl.round, "round_started_at": crawl.round_started_at, "requests": 0}
    earlier = crawl.earlier_requests + crawl.requests
    update_crawl(batch, crawl.id, stop_reason="", earlier_requests=earlier, **values)
    batch.run(update(sites).where(sites.c.crawl_id == crawl.id, sites.c.deep).values(requests=0))
    begun = [FormStatus.HARVESTING, FormStatus.DONE, FormStatus.NEEDS_YOU, FormStatus.FORBIDDEN]
    reopen_forms(batch, crawl.id, begun)


def reopen_forms(batch: Batch, crawl_id: int, statuses: Sequence[FormStatus]) -> None:
    batch.run(
        update(forms)
        .where(_has_status(statuses), is_form_of(crawl_id))
        .values(status=FormStatus.WAITING, status_reason="")
    )


def reopen_deep_sites(batch: Batch, crawl_id: int, *, all_with_records: bool) -> None:
    """Those with a form that waits."""
    wanted = _has_status([FormStatus.WAITING])
    if all_with_records:
        wanted |= forms.c.records > 0
    batch.run(
        update(sites)
        .where(sites.c.stop != Stop.OFF_TOPIC)
        .where(sites.c.id.in_(sites_with_forms(crawl_id).where(wanted)))
        .values(stop="", stop_reason="")
    )
