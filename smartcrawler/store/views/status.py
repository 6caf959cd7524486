"""A crawl's totals."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from sqlalchemy import ColumnElement, func, select, text

from smartcrawler.domain import Json
from smartcrawler.harvest.completeness import Completeness
from smartcrawler.store.schema import forms, records, sites
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import (
    FormStatus,
    StoredForm,
    is_form_of,
    search_forms_query,
    sites_with_forms,
)
from smartcrawler.store.tables.sites import IS_OF_NOTE, Stop
from smartcrawler.store.views.advice import why_no_records
from smartcrawler.store.views.changes import refresh_summary
from smartcrawler.store.views.forms import databases, is_behind_terms, listed_forms
from smartcrawler.store.views.near_misses import near_misses
from smartcrawler.store.views.sites import IS_SEARCH
from smartcrawler.store.views.terms import listed_terms, needs_of_terms

MOST_DATABASES = 15
ON_HOLD = (
    FormStatus.UNAPPROVED,
    FormStatus.NEEDS_VALUES,
    FormStatus.NEEDS_YOU,
    FormStatus.NEEDS_RENDER,
    FormStatus.STOPPED,
)


class Ending(StrEnum):
    """How a run ended that nobody stopped. The first that holds is given."""

    LIMIT = "limit"
    NEEDS_YOU = "needs you"
    NO_RECORDS = "no records"
    DONE = "done"


def ending(snapshot: Snapshot) -> Ending:
    crawl_id, run = snapshot.crawl.id, snapshot.connection.execute
    if run(select(sites.c.id).where(_has_stop(crawl_id, "", Stop.BUDGET)).limit(1)).first():
        return Ending.LIMIT
    if _needs(snapshot, listed_terms(snapshot)):
        return Ending.NEEDS_YOU
    has_records = run(select(records.c.id).where(*_current_records(crawl_id)).limit(1)).first()
    return Ending.DONE if has_records else Ending.NO_RECORDS


def _has_stop(crawl_id: int, *stops: str) -> ColumnElement[bool]:
    return (sites.c.crawl_id == crawl_id) & sites.c.stop.in_(stops)


def _current_records(crawl_id: int) -> list[ColumnElement[bool]]:
    return [records.c.site_id.in_(sites_with_forms(crawl_id)), records.c.gone_at.is_(None)]


def crawl_status(snapshot: Snapshot) -> Json:
    crawl, run = snapshot.crawl, snapshot.connection.execute
    ours = sites.c.crawl_id == crawl.id

    def sites_that(condition: ColumnElement[bool], name: str) -> ColumnElement[int]:
        return func.count().filter(condition).label(name)

    site_counts = select(
        sites_that(sites.c.relevant.is_not(None), "sites_visited"),
        sites_that(sites.c.relevant.is_(True), "sites_relevant"),
        sites_that(sites.c.deep, "sites_deep"),
    )
    by_stop = select(sites.c.stop, func.count()).where(ours).group_by(sites.c.stop)
    stops = {stop: count for stop, count in run(by_stop.order_by(sites.c.stop))}  # noqa: C416
    left_out = stops.pop(Stop.LEFT_OUT, 0)
    searches = select(func.count()).select_from(forms).where(IS_SEARCH, is_form_of(crawl.id))
    held = run(select(func.count()).where(*_current_records(crawl.id))).scalar_one()
    terms = listed_terms(snapshot)
    return {
        "topic": crawl.keywords or [],
        "stop_reason": crawl.stop_reason,
        "workers": _workers(snapshot),
        "requests": crawl.requests,
        "sites_found": sum(stops.values()),
        **run(site_counts.where(ours, IS_OF_NOTE)).one()._asdict(),
        "sites_waiting": stops.pop("", 0),
        "sites_left_out": left_out,
        "stops": stops,
        "forms": run(searches).scalar_one(),
        "records": held,
        "why_no_records": why_no_records(snapshot) if crawl.stop_reason and not held else [],
        **_how_complete(databases(snapshot)),
        "refreshes": crawl.round,
        **refresh_summary(snapshot, crawl.round),
        "needs_you": _needs(snapshot, terms),
        "near_misses": near_misses(snapshot),
        "accepted_terms": [
            {name: one[name] for name in ("site", "page", "text", "button", "accepted_at")}
            for one in terms
            if one["accepted_at"]
        ],
    }


def _how_complete(found: list[Json]) -> Json:
    """The largest databases, and a count of all."""
    kinds = Counter(form["completeness"] for form in found)
    largest = sorted(found, key=lambda form: -form["records"])[:MOST_DATABASES]
    shown = ("id", "name", "site", "page", "records", "completeness", "evidence")
    return {kind.value: kinds[kind] for kind in Completeness} | {
        "databases": [{name: form[name] for name in shown} for form in largest]
    }


def _needs(snapshot: Snapshot, terms: list[Json]) -> list[Json]:
    """A form that terms hold up needs no line beside that of the terms."""
    needs = needs_of_terms(terms)
    walled = {need["site"] for need in needs}
    return needs + [
        _need(form)
        for form in listed_forms(snapshot, statuses=ON_HOLD)
        if not (form["paused_by"] or (form["site"] in walled and is_behind_terms(form)))
    ]


def _need(form: Json) -> Json:
    return {
        "site": form["site"],
        "page": form["page"],
        "reason": form["status_reason"],
        "form": form["id"],
        "awaits_approval": form["awaits_approval"],
        "terms": None,
    }


def search_form(snapshot: Snapshot, form_id: int) -> StoredForm | None:
    query = search_forms_query(snapshot.crawl.id).where(forms.c.id == form_id)
    row = snapshot.connection.execute(query).first()
    return StoredForm(*row) if row else None


def search_forms_if_all_found(snapshot: Snapshot) -> list[StoredForm]:
    """Empty while some site is still to be explored."""
    run, crawl_id = snapshot.connection.execute, snapshot.crawl.id
    unfinished = (sites.c.crawl_id == crawl_id, sites.c.stop == "")
    if run(select(sites.c.id).where(*unfinished).limit(1)).first():
        return []
    return [StoredForm(*row) for row in run(search_forms_query(crawl_id))]


def mistake_in_sources(snapshot: Snapshot, names: tuple[str, ...]) -> str:
    """What the site showed to be wrong with one of these files. Such a reason begins with it."""
    held = select(forms.c.status_reason).where(is_form_of(snapshot.crawl.id))
    failed = select(sites.c.stop_reason).where(sites.c.crawl_id == snapshot.crawl.id, sites.c.seed)
    reasons: Iterable[str] = snapshot.connection.scalars(held.union(failed))
    return next((reason for reason in reasons if reason.startswith(names)), "")


def _workers(snapshot: Snapshot) -> list[str]:
    """The machine and process of each that is at work on a crawl in PostgreSQL."""
    if snapshot.connection.dialect.name == "sqlite":
        return []
    from smartcrawler.store.backends.postgres.membership import AT_WORK

    return list(snapshot.connection.scalars(text(AT_WORK)))


def why_nothing_was_reached(snapshot: Snapshot) -> str | None:
    """What stopped the first seed, if no site was read and none is waiting for its turn."""
    ours = select(sites.c.stop_reason).where(sites.c.crawl_id == snapshot.crawl.id)
    has_hope = sites.c.relevant.is_not(None) | sites.c.stop.in_(("", Stop.BUDGET))
    if snapshot.connection.execute(ours.where(has_hope).limit(1)).first():
        return None
    first = ours.where(sites.c.stop != Stop.LEFT_OUT).order_by(
        sites.c.stop == Stop.MOVED, ~sites.c.seed, sites.c.priority.desc()
    )
    return snapshot.connection.scalar(first.limit(1)) or "the search found no site"
