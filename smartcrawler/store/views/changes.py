"""What refreshes found new, changed or gone, and what they could not check."""

from collections import Counter

from sqlalchemy import Text, and_, cast, func, select

from smartcrawler.domain import Json
from smartcrawler.store.schema import changes, checks, forms, records, sites, wrappers
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import FormStatus, is_form_of
from smartcrawler.store.tables.wrappers import details_of
from smartcrawler.store.views.forms import printed_id
from smartcrawler.store.views.names import form_names
from smartcrawler.store.views.records import change_of, plain_fields, records_with_ids

KINDS = ("new", "changed", "gone")
_AT_A_LIMIT = "reached "
_ITS_FORM = select(records.c.form_id).where(records.c.id == changes.c.record_id).scalar_subquery()


def listed_changes(
    snapshot: Snapshot,
    since: int,
    after: int | None,
    most: int,
    *,
    newest_first: bool,
    refresh: int | None = None,
    form_id: int | None = None,
) -> list[Json]:
    """Those that `number_changes` has numbered."""
    if not snapshot.crawl.round:
        return []
    sequence = changes.c.sequence
    its_crawl = (
        select(sites.c.crawl_id)
        .join(records, records.c.site_id == sites.c.id)
        .where(records.c.id == changes.c.record_id)
    )
    query = (
        select(changes)
        .where(changes.c.round > 0, its_crawl.scalar_subquery() == snapshot.crawl.id)
        .where(sequence > since)
        .order_by(sequence.desc() if newest_first else sequence)
    )
    if after is not None:
        query = query.where(sequence < after if newest_first else sequence > after)
    if refresh is not None:
        query = query.where(changes.c.round == refresh)
    if form_id is not None:
        query = query.where(_ITS_FORM.in_([form_id]))
    rows = snapshot.connection.execute(query.limit(most)).all()
    found = records_with_ids(snapshot, [row.record_id for row in rows])
    return [
        {
            "sequence": row.sequence,
            **change_of(row),
            "at": row.at,
            "after": plain_fields(row.after or {}),
            "record": found[row.record_id],
        }
        for row in rows
    ]


def listed_refresh(snapshot: Snapshot, number: int, form_id: int | None) -> Json:
    ours = select(forms.c.id).where(is_form_of(snapshot.crawl.id))
    ended = select(func.max(checks.c.at)).where(
        checks.c.round == number, checks.c.form_id.in_(ours)
    )
    began = snapshot.crawl.round_started_at if number == snapshot.crawl.round else None
    at = snapshot.connection.scalar(ended) or began
    return {"refresh": number, "at": at, **refresh_summary(snapshot, number, form_id)}


def refresh_summary(snapshot: Snapshot, number: int, form_id: int | None = None) -> Json:
    """`doubtful` are records that it found, and that an earlier run may only have missed."""
    if not number:
        return dict.fromkeys((*KINDS, "doubtful"), 0) | {"unchecked": []}
    ours = select(forms.c.id).where(is_form_of(snapshot.crawl.id))
    ours = ours if form_id is None else ours.where(forms.c.id == form_id)
    run = snapshot.connection.execute
    counted = select(changes.c.kind, func.count()).where(
        changes.c.round == number, _ITS_FORM.in_(ours)
    )
    kinds = Counter({kind: count for kind, count in run(counted.group_by(changes.c.kind))})  # noqa: C416
    doubtful = select(func.sum(checks.c.doubtful)).where(
        checks.c.round == number, checks.c.form_id.in_(ours)
    )
    return {kind: kinds[kind] for kind in KINDS} | {
        "doubtful": int(run(doubtful).scalar() or 0),
        "unchecked": [
            one for one in _unchecked(snapshot, number) if form_id in (None, int(one["form"], 16))
        ],
    }


def _unchecked(snapshot: Snapshot, number: int) -> list[Json]:
    """`is_setback` is false for a database that could never be read in full, and at a limit."""
    earlier = checks.alias()
    was_there = select(earlier.c.round).where(
        earlier.c.form_id == forms.c.id, earlier.c.round < number
    )
    is_latest = number == snapshot.crawl.round
    rows = snapshot.connection.execute(
        select(forms.c.id, forms.c.page, forms.c.status, forms.c.status_reason)
        .add_columns(sites.c.name, sites.c.stop_reason, checks.c.gap, checks.c.is_setback)
        .join_from(forms, sites, sites.c.id == forms.c.site_id)
        .outerjoin(checks, and_(checks.c.form_id == forms.c.id, checks.c.round == number))
        .where(is_form_of(snapshot.crawl.id), forms.c.records > 0)
        .where(forms.c.status != FormStatus.DECLINED, *[was_there.exists()] * (not is_latest))
        .order_by(sites.c.name, forms.c.id)
    ).all()
    gaps = []
    for row in rows:
        if row.gap is None:
            why = (row.status_reason or row.stop_reason or snapshot.crawl.stop_reason) * is_latest
            reason = f"Not finished: {why}" if why else "Not finished"
            gaps.append((row, reason, not why.startswith(_AT_A_LIMIT)))
        elif row.gap:
            gaps.append((row, row.gap, row.is_setback))
        if is_latest and (pages := _unchecked_pages(snapshot, row.id)):
            gaps.append((row, f"The own pages of {pages:,} of its records were not read", True))
    names = form_names(snapshot) if gaps else {}
    return [
        {
            "form": printed_id(row.id),
            "name": names.get(row.id, ""),
            "site": row.name,
            "page": row.page,
            "reason": reason,
            "is_setback": is_setback,
        }
        for row, reason, is_setback in gaps
    ]


def _unchecked_pages(snapshot: Snapshot, form_id: int) -> int:
    """Of the records that this round has shown, if it has begun to ask for their own pages."""
    number, run = snapshot.crawl.round, snapshot.connection.scalar
    shown = select(func.count()).where(records.c.form_id == form_id, records.c.round == number)
    has_details = select(wrappers.c.version).where(wrappers.c.form_id == details_of(form_id))
    if run(has_details.limit(1)) is None or not run(shown.where(records.c.visit_round == number)):
        return 0
    had_some = and_(records.c.details.is_not(None), cast(records.c.details, Text) != "{}")
    return run(shown.where(had_some, records.c.details_round < number)) or 0
