"""The ranked list of sites."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Numeric,
    Row,
    Select,
    and_,
    case,
    cast,
    func,
    or_,
    select,
    true,
)

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.store.schema import crawls, forms, records, sites
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import FormKind, FormStatus, sites_with_forms
from smartcrawler.store.tables.sites import IS_NEAR_MISS, IS_OF_NOTE, NEAR_MISS, site_id
from smartcrawler.urls import site_of, typed_url

IS_SEARCH = and_(forms.c.searchable, forms.c.relevant)
"""A safe search form on the topic."""
WAS_TRIED = or_(sites.c.seed, sites.c.relevant.is_not(None), sites.c.requests > 0)
_KEYWORDS_NAMED = 2


def ranked_sites(
    snapshot: Snapshot, *, seeds: bool = True, candidates: bool = False, most: int | None = None
) -> Iterator[Json]:
    """Best first. `candidates` adds the sites that were linked to but never asked."""
    query = _ranking(snapshot.crawl.id).limit(most)
    if not candidates:
        query = query.where(WAS_TRIED)
    if not seeds:
        query = query.where(~sites.c.seed)
    rows = (
        row for tier in _tiers(snapshot) for row in snapshot.connection.execute(query.where(tier))
    )
    has_topic = bool(snapshot.crawl.keywords)
    for rank, row in enumerate(islice(rows, most), 1):
        yield _described(rank, row, has_topic)


def _tiers(snapshot: Snapshot) -> Iterator[ColumnElement[bool]]:
    """The best are found by an index, and most readers stop before the rest."""
    ours = sites.c.crawl_id == snapshot.crawl.id
    yield and_(ours, sites.c.deep)
    yield and_(ours, IS_OF_NOTE, ~sites.c.deep, sites.c.relevant)
    # To read nearly all of a table through an index takes SQLite ten times as long as without.
    is_only_crawl = snapshot.connection.scalar(select(func.count()).select_from(crawls)) == 1
    yield and_(true() if is_only_crawl else ours, ~sites.c.deep, sites.c.relevant.is_not(True))


def _ranking(crawl_id: int) -> Select[*tuple[Any, ...]]:
    searches = (
        select(
            forms.c.site_id,
            func.count().label("forms"),
            func.count().filter(forms.c.kind == FormKind.DATABASE).label("databases"),
            func.count().filter(forms.c.status == FormStatus.FORBIDDEN).label("forbidden"),
            # A site's forms often search the same records, so their totals cannot be added.
            func.max(forms.c.total).label("total"),
            func.max(forms.c.total).filter(forms.c.total_is_stated).label("stated"),
        )
        .where(IS_SEARCH)
        .group_by(forms.c.site_id)
        .subquery()
    )
    held = (
        select(records.c.site_id, func.count().label("records"))
        .where(records.c.site_id.in_(sites_with_forms(crawl_id)))
        .where(records.c.gone_at.is_(None))
        .group_by(records.c.site_id)
        .subquery()
    )
    count = func.coalesce(held.c.records, 0)
    shown = (
        "name url title seed relevant relevance deep keywords found_by found_on requests pages "
        "stop stop_reason"
    )
    return (
        select(*(sites.c[name] for name in shown.split()), searches, count.label("records"))
        .outerjoin(searches, searches.c.site_id == sites.c.id)
        .outerjoin(held, held.c.site_id == sites.c.id)
        .order_by(
            case(
                (and_(sites.c.relevant, sites.c.deep), 0),
                (sites.c.deep, 1),
                (sites.c.relevant, 2),
                (IS_NEAR_MISS, 3),
                (WAS_TRIED, 4),
                else_=5,
            ),
            func.coalesce(searches.c.databases, 0) == 0,
            # Finer differences in relevance are noise, and would leave size no say.
            func.round(cast(sites.c.relevance, Numeric), 1).desc(),
            case((searches.c.total > count, searches.c.total), else_=count).desc(),
            sites.c.relevance.desc(),
            sites.c.priority.desc(),
            sites.c.name,
        )
    )


def _described(rank: int, row: Row[*tuple[Any, ...]], has_topic: bool) -> Json:
    kind = FormKind.DATABASE if row.databases else FormKind.SITE_SEARCH if row.forms else ""
    total = None if row.total is None else max(row.total, row.records)
    return {
        "rank": rank,
        "site": row.name,
        "url": row.url,
        "title": row.title,
        "relevant": row.relevant,
        "deep": row.deep,
        "kind": str(kind),
        "relevance": round(row.relevance, 3),
        "keywords": row.keywords or [],
        "forms": row.forms or 0,
        "records": row.records,
        "total": total,
        "total_is_estimate": None if total is None else total != row.stated,
        "seed": row.seed,
        "found_by": row.found_by,
        "found_on": row.found_on,
        "why": _why(row, has_topic),
        "pages": row.pages,
        "requests": row.requests,
        "stop": row.stop,
        "stop_reason": row.stop_reason,
    }


def _why(row: Row[*tuple[Any, ...]], has_topic: bool) -> str:
    if row.relevant is None and row.pages and not row.stop:
        return "it will be read again when the crawl goes on"
    if row.relevant is None:
        return "its home page was not read"
    if row.stop_reason.startswith(NEAR_MISS):
        return "nearly on the topic, with a database: you decide"
    parts = []
    if has_topic and row.relevant and row.keywords:
        others = len(row.keywords) - _KEYWORDS_NAMED
        named = ", ".join(row.keywords[:_KEYWORDS_NAMED])
        parts.append(f"matches {named}" + (f" +{others}" if others > 0 else ""))
    elif has_topic:
        parts.append("on the topic" if row.relevant else "off the topic")
    if row.forms:
        search = "searches records" if row.databases else "searches only its pages"
        is_forbidden = row.forbidden == row.forms
        parts.append(f"{search}, forbidden by robots.txt" if is_forbidden else search)
    elif row.relevant:
        parts.append("no search form found")
    return "; ".join(parts)


def site_ids(snapshot: Snapshot, typed: Sequence[str]) -> list[int]:
    """Each site is named by its host or by any address on it."""
    ids = []
    for name in (site_of(typed_url(text)) for text in typed):
        found = snapshot.connection.scalar(
            select(sites.c.id).where(sites.c.id == site_id(snapshot.crawl.id, name))
        )
        if found is None:
            raise InputError(f"{name} is not among this crawl's sites: `sites` lists them")
        ids.append(found)
    return ids
