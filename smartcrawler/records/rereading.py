"""Making a form's records anew from its archive, after its wrapper or its key has changed."""

from collections import Counter
from dataclasses import dataclass, field

from smartcrawler.records.archived_pages import ArchivedPages
from smartcrawler.records.history.carrying import carry_over
from smartcrawler.records.ledger import Keyed, Ledger
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.stored import PageKind, Storage, StoredPage, Writes
from smartcrawler.records.twins import Twins
from smartcrawler.records.wrappers import Rows, Wrappers


@dataclass(slots=True)
class Recount:
    """Of one round."""

    known: int = 0
    rows: Counter[int] = field(default_factory=Counter)
    """By query."""


@dataclass(slots=True)
class Rereading:
    records: int = 0
    recounts: dict[int, Recount] = field(default_factory=dict)
    unread: dict[int, int] = field(default_factory=dict)
    sample: str = ""


async def reread(
    storage: Storage,
    archive: ArchivedPages,
    wrappers: Wrappers,
    ledger: Ledger | None,
    action: str,
    writes: Writes,
) -> Rereading:
    """`ledger` is a blank one, or None if there is no key. Raises `KeyRefutedError`."""
    pages = sorted(archive.results + archive.exports, key=lambda page: page.sequence)
    old = {record.id: record for record in await storage.records()}
    outcome, new = Rereading(), {}
    if ledger:
        read = await storage.compute(lambda: _read(pages, archive, wrappers))
        ledger.twins = _twins(Twins(ledger.key, action, wrappers.shared_names), read)
        keyed = await storage.compute(lambda: [ledger.identify(rows) for rows in read])
        unknown = {row.id for rows in keyed for row in rows} - old.keys()
        ledger.known = await storage.records_by_id(list(unknown))  # other forms' records
        await storage.compute(lambda: _enter(ledger, pages, read, keyed, outcome))
        new = {r.id: r for r in ledger.touched.values() if r.form_id == ledger.form_id}
        writes.new_ids = await storage.compute(lambda: carry_over(old, new, writes.reread_round))
        writes.changes = [
            change
            for change in ledger.changes
            if change.round == writes.reread_round and not new[change.record_id].found_round
        ]
        writes.records, writes.sightings = list(new.values()), ledger.sightings
    else:
        for page in pages:
            page.rows = 0
    writes.vanished, writes.pages = old.keys() - new.keys(), pages
    archive.productive = sum(bool(page.rows) for page in archive.results)
    outcome.records = sum(record.gone_at is None for record in new.values())
    return outcome


def _read(pages: list[StoredPage], archive: ArchivedPages, wrappers: Wrappers) -> list[Rows]:
    read: list[Rows] = []
    for page in pages:
        if page.kind == PageKind.EXPORT:
            rows = wrappers.read_exported(archive.response(page), read[-1].main)
            read.append(Rows(rows, version=read[-1].version))
        else:
            read.append(wrappers.read(archive.read(page)))
    return read


def _twins(twins: Twins, read: list[Rows]) -> Twins | None:
    if not any(rows and rows.version == OWN_PAGE for rows in read):
        return None
    for rows in read:
        twins.note_columns(rows.main if rows.version != OWN_PAGE else ())
    return twins


def _enter(
    ledger: Ledger,
    pages: list[StoredPage],
    read: list[Rows],
    keyed: list[list[Keyed]],
    outcome: Rereading,
) -> None:
    shown: dict[int, dict[int, set[int]]] = {}
    for page, rows, ids in zip(pages, read, keyed, strict=True):
        # A twin is known only once the record that it doubles has been entered.
        ids = ledger.apart_from_other_forms(ledger.identify(rows) if ledger.twins else ids)
        queries = shown.setdefault(page.round, {})
        recount = outcome.recounts.setdefault(page.round, Recount())
        for row in ledger.enter(page, ids, rows.version, queries):
            queries.setdefault(row.id, set()).add(page.query_id)
            recount.known += row.is_new
            recount.rows[page.query_id] += not row.is_repeat
        if rows.unread_rows and page.kind == PageKind.RESULTS:
            outcome.unread[page.round] = outcome.unread.get(page.round, 0) + rows.unread_rows
            outcome.sample = next(iter(rows.unread), "")
