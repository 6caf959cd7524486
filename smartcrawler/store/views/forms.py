"""The list of forms, with how much of each one's database was harvested."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Row, select

from smartcrawler.domain import Json
from smartcrawler.harvest.completeness import Completeness
from smartcrawler.store.schema import forms, records, sites
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.approvals import awaits_approval
from smartcrawler.store.tables.forms import (
    FormKind,
    FormStatus,
    StoredForm,
    forms_with_prefix,
    is_form_of,
    only_form,
    search_forms_query,
)
from smartcrawler.store.tables.sites import Stop
from smartcrawler.store.views.names import form_names
from smartcrawler.store.views.sites import IS_SEARCH, site_ids

THE_CRAWL = "crawl"
"""What a form is `paused_by` if it is not its site that has stopped."""
_UNFINISHED = (FormStatus.WAITING, FormStatus.HARVESTING)


def listed_forms(
    snapshot: Snapshot,
    only_sites: Sequence[str] = (),
    *,
    seeds: bool = True,
    searches_only: bool = False,
    with_records: bool = False,
    statuses: Sequence[FormStatus] = (),
) -> Iterator[Json]:
    """Searches on the topic come first: databases before search boxes, then the largest."""
    bulky = ("panel", "harvest", "source_file", "lessons")
    wanted = (column for column in forms.c if column.name not in bulky)
    query = (
        select(sites.c.name, sites.c.stop, sites.c.stop_reason, *wanted)
        .add_columns(forms.c.harvest["is_finished"].as_boolean().label("is_finished"))
        .join(sites, sites.c.id == forms.c.site_id)
        .where(is_form_of(snapshot.crawl.id))
        .order_by(
            ~IS_SEARCH,
            ~forms.c.searchable,
            forms.c.kind != FormKind.DATABASE,
            forms.c.records.desc(),
            sites.c.name,
            forms.c.found_at,
        )
    )
    if ids := site_ids(snapshot, only_sites) if only_sites else ():
        query = query.where(sites.c.id.in_(ids))
    if with_records:  # even if they are all gone
        query = query.where(select(records.c.id).where(records.c.form_id == forms.c.id).exists())
    if not seeds:
        query = query.where(~sites.c.seed)
    if searches_only:
        query = query.where(IS_SEARCH)
    if statuses:
        query = query.where(forms.c.status.in_(statuses))
    names = cache(lambda: form_names(snapshot, ids))
    rows, stopped = snapshot.connection.execute(query), snapshot.crawl.stop_reason
    return (_described(row, names().get(row.id, ""), stopped) for row in rows)


def _described(row: Row[*tuple[Any, ...]], name: str, crawl_stop_reason: str) -> Json:
    paused_by, reason = _pause(row, crawl_stop_reason)
    completeness, evidence = _verdict(row, reason)
    return {
        "site": row.name,
        "name": name,
        "page": row.page,
        "action": row.action,
        "method": row.method,
        "searchable": row.searchable,
        "safe": row.safe,
        "relevant": row.relevant,
        "kind": row.kind,
        "fields": row.fields or [],
        "status": row.status,
        "status_reason": reason,
        "paused_by": paused_by,
        "is_harvested": bool(row.completeness and not row.same_as),
        "records": row.records,
        "total": row.total,
        "total_is_estimate": None if row.total is None else not row.total_is_stated,
        "coverage": _coverage(row),
        "completeness": completeness,
        "evidence": evidence,
        "same_as": row.same_as and printed_id(row.same_as),
        "requests": row.requests,
        "score": round(row.score, 3),
        "reasons": row.reasons or [],
        "approved": row.approved,
        "awaits_approval": not paused_by and awaits_approval(row.status, row.status_reason),
        "id": printed_id(row.id),
    }


def _pause(row: Row[*tuple[Any, ...]], crawl_stop_reason: str) -> tuple[str | None, str]:
    """What keeps a form from going on, and its reason with that in view."""
    is_unwanted = row.stop == Stop.OFF_TOPIC and row.status == FormStatus.UNAPPROVED
    if row.status not in _UNFINISHED and not is_unwanted:
        return None, row.status_reason
    if row.stop == Stop.UNHARVESTED:
        return row.stop, "harvesting is off"
    if row.stop and row.stop != Stop.DONE:
        return row.stop, row.stop_reason
    if crawl_stop_reason:
        return THE_CRAWL, f"the crawl stopped: {crawl_stop_reason}"
    return None, row.status_reason


def _verdict(row: Row[*tuple[Any, ...]], reason: str) -> tuple[str | None, str]:
    if not row.searchable:
        return None, ""
    if not row.completeness:
        return Completeness.UNKNOWN.value, f"Not harvested: {reason or row.status}"
    is_cut_off = reason and row.completeness == Completeness.PARTIAL and not row.is_finished
    return row.completeness, f"{row.evidence} ({reason})" if is_cut_off else row.evidence


def _coverage(row: Row[*tuple[Any, ...]]) -> float | None:
    if row.completeness == Completeness.COMPLETE:
        return 1.0
    return row.records / row.total if row.total and row.records < row.total else None


def databases(snapshot: Snapshot) -> list[Json]:
    """The searches whose tables a user gets, or would expect: no duplicate, and no empty search
    box of a site that has given records in another way."""
    found = list(listed_forms(snapshot, searches_only=True))
    fruitful = {form["site"] for form in found if form["records"]}
    return [
        form
        for form in found
        if not form["same_as"] and form["status"] != FormStatus.SKIPPED
        if form["records"] or form["status"] != FormStatus.DECLINED
        if form["records"] or form["kind"] == FormKind.DATABASE or form["site"] not in fruitful
    ]


def is_behind_terms(form: Json) -> bool:
    return form["status"] == FormStatus.NEEDS_YOU and "terms to accept" in form["status_reason"]


def named_form(snapshot: Snapshot, typed: str) -> StoredForm:
    rows = snapshot.connection.execute(forms_with_prefix(snapshot.crawl.id, typed))
    return only_form(rows.all(), typed)


def printed_id(key: int) -> str:
    """As text, because a spreadsheet or JavaScript would round a number of 63 bits."""
    return f"{key:016x}"


def waiting_forms(snapshot: Snapshot) -> Iterator[tuple[str, StoredForm]]:
    """Each form that is yet to be submitted, after the name of its site."""
    rows = snapshot.connection.execute(
        search_forms_query(snapshot.crawl.id)
        .add_columns(sites.c.name)
        .join(sites, sites.c.id == forms.c.site_id)
        .where(forms.c.status == FormStatus.WAITING)
        .order_by(forms.c.likeness.desc(), sites.c.name)
    )
    return ((row.name, StoredForm(*row[:-1])) for row in rows)
