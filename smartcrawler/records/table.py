"""One form's records, from its result pages.

The wrapper and the key are learnt from the first pages, and looked at again as more arrive.
Whenever either changes, the form's archive is read anew, so an early mistake loses nothing.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Self, TypeVar

from pydantic import TypeAdapter

from smartcrawler.domain import Fields, Json, Request, Response
from smartcrawler.errors import InputError
from smartcrawler.page.document import Document
from smartcrawler.page.tree import PageError
from smartcrawler.records.archived_pages import ArchivedPages, Sampled
from smartcrawler.records.columns import value_sets
from smartcrawler.records.description import Description
from smartcrawler.records.export_files import read_export
from smartcrawler.records.history.variation import Variation
from smartcrawler.records.key import RecordKey
from smartcrawler.records.key_learning import KeyEvidence, Sample, changing_fields, learn_key
from smartcrawler.records.ledger import KeyRefutedError, Ledger, Row, addresses
from smartcrawler.records.page import Page
from smartcrawler.records.rereading import Recount, reread
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.stored import PageKind, Storage, StoredPage, Writes
from smartcrawler.records.teaching.joining import MARK
from smartcrawler.records.twins import ADDRESS, Twins
from smartcrawler.records.wrappers import Origin, Rows, Versioned, Wrappers
from smartcrawler_extractors import Wrapper

CHECKPOINTS = (1, 3, 9, 29, 99)
"""After so many pages with rows, the key is learnt again."""
_SECOND_LOOKS = (9, 29, 99)
_ROWS_TO_STUDY, _PAGES_TO_STUDY = 10, 6
_KNOWN_SAMPLE = 20_000
_ROWS_ON_THE_LOOP = 500

T = TypeVar("T")


@dataclass(slots=True)
class Learnt:
    """What is stored beside the wrappers."""

    key: RecordKey | None = None
    evidence: KeyEvidence = field(default_factory=KeyEvidence)
    filler_page: int | None = None
    """The sequence number of a page that shows a list whatever is asked."""
    filler_lines: list[str] = field(default_factory=list)
    unread_rows: dict[int, int] = field(default_factory=dict)
    """By round."""
    unread_sample: str = ""
    counts_equal_rows: bool = False
    variation: Variation = field(default_factory=Variation)
    description: Description = field(default_factory=Description)
    shared_names: dict[str, str] | None = None
    """As `Wrappers` has them."""


_LEARNT = TypeAdapter(Learnt)


@dataclass(frozen=True, slots=True)
class Owner:
    site_id: int
    form_id: int
    action: str
    round: int
    warn: Callable[[str], None]


class Table:
    def __init__(self, storage: Storage, owner: Owner, learnt: Json | None, count: int) -> None:
        self._storage = storage
        self.owner = owner
        self.learnt = _LEARNT.validate_python(learnt or {})
        self.count = count
        """Its records that are not gone."""
        self.recount: Recount | None = None
        """Set when the archive was read anew. Whoever takes note of it clears it."""
        self.wrappers = Wrappers([])
        self.wrappers.shared_names = self.learnt.shared_names
        self.archive = ArchivedPages(storage)
        self._position = 0
        self._misfits = 0
        self._studied = count
        """The rows that the wrapper was learnt from."""
        self._twins: Twins | None = None

    @classmethod
    async def load(cls, storage: Storage, owner: Owner, learnt: Json | None, count: int) -> Self:
        table = cls(storage, owner, learnt, count)
        table.wrappers.versions = await storage.wrappers()
        table._position = await storage.last_position()
        await table.archive.load()
        await storage.compute(table._recall_pages)
        if table.key and await storage.has_single_hits():
            await table._look_for_twins(table.key)
        return table

    @property
    def key(self) -> RecordKey | None:
        return self.learnt.key

    @property
    def _joined(self) -> list[Versioned]:
        return self.wrappers.versions if self.learnt.shared_names else []

    def incidental(self, rows: Iterable[Fields] = ()) -> set[str]:
        """The fields that differ without any change in the record."""
        evidence, links = self.learnt.evidence, addresses(self.key, rows) if self.key else ()
        return {
            *evidence.changing,
            *(evidence.absent or ()),
            *self.learnt.variation.varying,
            *links,
            *(MARK + name for known in self._joined for name in known.wrapper.fields),
        }

    def _recall_pages(self) -> None:
        archive, wrappers = self.archive, self.wrappers
        wrappers.form_page = archive.form_page()
        if first := next((page for page in archive.results if page.rows > 1), None):
            wrappers.list_html = archive.read(first).html
        for page in (p for p in archive.results if p.sequence == self.learnt.filler_page):
            wrappers.note_filler(archive.read(page), self.learnt.filler_lines)

    async def _look_for_twins(self, key: RecordKey) -> None:
        self._twins = Twins(key, self.owner.action, self.learnt.shared_names)
        for record in await self._storage.records():
            self._twins.add(record.id, record.fields, is_single=record.wrapper_version == OWN_PAGE)

    async def is_read_by(self, wrapper: Wrapper) -> bool:
        """A wrapper that was taught on one of a site's forms may not fit the others."""
        return await self._storage.compute(
            lambda: any(wrapper.extract(p.tape) for _, p in self.archive.sample(any_page=True))
        )

    async def obey(self, taught: Wrapper | None, key: Sequence[str], *, anew: bool = False) -> None:
        """Take a user's wrapper or key. With `anew`, learn whatever was not given once more."""
        wrappers, evidence, sample = self.wrappers, self.learnt.evidence, self.archive.sample
        current, before = wrappers.current, len(wrappers.versions)
        is_in_use = wrappers.is_taught and current is not None and current.wrapper == taught
        if taught and not is_in_use and (not self.count or await self.is_read_by(taught)):
            wrappers.add(taught, Origin.TAUGHT, time.time())
            wrappers.shared_names = self.learnt.shared_names = None
        if len(wrappers.versions) > before or anew:
            await self._storage.compute(lambda: self._learn_wrapper(sample(any_page=True)))
        is_rekeyed = bool(key) and list(key) != evidence.given
        if len(wrappers.versions) > before or is_rekeyed or anew:
            evidence.given, evidence.unusable = list(key) or evidence.given, []
            await self._relearn_key()
        elif self.key and not self.learnt.counts_equal_rows:
            await self.read_archive()

    async def read(self, stored: StoredPage, page: Page, *, may_learn: bool) -> Rows:
        """A page's rows, by a wrapper that is learnt or mended first if need be."""
        before = (len(self.wrappers.versions), self.key)
        rows = await self._storage.compute(lambda: self.wrappers.read(page))
        has_list = bool(self.key and self.wrappers.versions)
        if not (rows or may_learn) or (rows and rows.version == OWN_PAGE and has_list):
            return rows
        is_new_round = stored.round > self.archive.last_productive_round
        if has_list and (is_new_round or (not rows and page.has_hits and page.said.number == 1)):
            await self._repair(page)
        await self._storage.compute(lambda: self._learn(stored, page))
        if (len(self.wrappers.versions), self.key) != before:
            await self.read_archive()
        elif not page.failure:
            return rows
        return await self._storage.compute(lambda: self.wrappers.read(page))

    async def _repair(self, page: Page) -> None:
        known = value_sets(record.fields for record in await self._storage.records(_KNOWN_SAMPLE))
        if wrapper := await self._storage.compute(lambda: self.wrappers.repaired(page, known)):
            self.owner.warn("the result pages have changed, so their wrapper was learnt again")
            self.wrappers.add(wrapper, Origin.REPAIRED, page.fetched_at)

    def _learn(self, stored: StoredPage, page: Page) -> None:
        rows, productive = self.wrappers.read(page), self.archive.productive
        is_due = bool(rows) and not stored.round and productive in CHECKPOINTS
        # From few rows it is hard to tell what is a label and what is a value.
        wants_wrapper = bool(rows) and self._studied < min(_ROWS_TO_STUDY, self.count / 2)
        # With no headers to go by, the first pages may have shown only one kind of record.
        wants_wrapper |= is_due and productive in _SECOND_LOOKS and self.wrappers.guesses_fields
        if not (self.wrappers.versions and rows) or _is_misfit(rows, page):
            wants_wrapper |= self._is_worth_learning_from(page)
        if wants_wrapper or is_due or (rows and self.key is None):
            sample = [*self.archive.sample(), (stored, page)]
            is_changed = wants_wrapper and self._learn_wrapper(sample[-_PAGES_TO_STUDY:])
            if is_changed or is_due or self.key is None:
                self.learnt.key = self._learn_key(sample) or self.key

    def _is_worth_learning_from(self, page: Page) -> bool:
        """A page that does not fit may be an unusual "no results", so we try ever more rarely."""
        own = self.wrappers.form_page.said.statements if self.wrappers.form_page else ()
        if not page.has_hits and self.count and len(set(page.said.statements).difference(own)) < 2:
            return False
        self._misfits += 1
        is_unread = not self.wrappers.read(page) and (page.has_hits or not self.count)
        return self._misfits.bit_count() == 1 or (
            is_unread and (self._misfits < 6 or not self.count)
        )

    def _learn_wrapper(self, sample: Sequence[Sampled]) -> bool:
        if self.wrappers.is_taught:
            return self._join([page for _, page in sample])
        better = self.wrappers.better([page for _, page in sample])
        if better:
            self.wrappers.add(better, Origin.LEARNT, time.time())
        self._studied = max(self._studied, sum(len(self.wrappers.read(page)) for _, page in sample))
        return better is not None

    def _join(self, pages: Sequence[Page]) -> bool:
        """A taught wrapper may have too few fields to tell records apart, or miss some rows."""
        self._studied = max(self._studied, sum(len(self.wrappers.read(page)) for page in pages))
        if self.wrappers.shared_names is not None or not self.wrappers.join(pages):
            return False
        names = self.learnt.shared_names = dict(self.wrappers.shared_names or {})
        evidence = self.learnt.evidence
        evidence.changing += [MARK + name for name in evidence.changing]
        if absent := evidence.absent:
            absent += [MARK + name for name in absent]
            absent += [name for name, other in names.items() if not other or other in absent]
        return True

    def _learn_key(self, sample: Sequence[Sampled]) -> RecordKey | None:
        read = self.wrappers.read_list if self.wrappers.versions else self.wrappers.read
        samples = [
            Sample(stored.query_id, list(map(_without_address, rows)))
            for stored, page in sample
            if (rows := read(page).main)
        ]
        if not samples:
            return None
        links = {name for known in self.wrappers.versions for name in known.wrapper.link_fields}
        links |= {MARK + name for known in self._joined for name in known.wrapper.link_fields}
        # A sample of later pages may not show again what the queries have shown to vary.
        varying = self.learnt.variation.varying - links
        try:
            return learn_key(samples, links, self.learnt.evidence, varying)
        except InputError as error:
            self.owner.warn(str(error))
            self.learnt.evidence.given = []
            return learn_key(samples, links, self.learnt.evidence, varying)

    def _key_of_archive(self, *more: Sampled) -> RecordKey | None:
        return self._learn_key([*self.archive.sample(any_page=True), *more])

    async def _relearn_key(self, *more: Sampled) -> None:
        self.learnt.key = await self._storage.compute(lambda: self._key_of_archive(*more))
        await self.read_archive()

    async def _latest_rows(self, query_id: int) -> Rows:
        last = next((p for p in reversed(self.archive.results) if p.query_id == query_id), None)
        if last is None:
            return Rows()
        return await self._storage.compute(lambda: self.wrappers.read(self.archive.read(last)))

    async def compare_views(self, stored: StoredPage, page: Page, rows: Rows) -> None:
        """The page was asked for twice. What differs between the two is no part of a record."""
        earlier = await self._latest_rows(stored.query_id)
        if self.key and (changing := changing_fields(earlier.main, rows.main, self.key)):
            self.learnt.evidence.changing += changing
            await self._relearn_key((stored, page))

    async def disown(self, stored: StoredPage, page: Page, rows: Rows) -> None:
        """The page answers a query that cannot match, so its list is no answer on any page."""
        own = self.wrappers.form_page.said.statements if self.wrappers.form_page else ()
        values = [value for row in rows.every for values in row.values() for value in values]
        earlier = await self._storage.compute(
            lambda: [self.wrappers.read(p).every for _, p in self.archive.sample()]
        )
        told_by = (
            line
            for line in page.said.statements
            if line not in own and not any(text in line for text in (*values, *page.asked) if text)
        )
        self.learnt.filler_page = stored.sequence
        self.learnt.filler_lines = [] if rows.every in earlier else list(told_by)
        self.wrappers.note_filler(page, self.learnt.filler_lines)
        await self._relearn_key()

    async def exported(self, file: Response, query_id: int, fewest: int) -> Rows:
        """The file that a query's first page offers, if it has that page's rows and `fewest`."""
        if not file.ok or file.truncated:
            return Rows()
        shown = await self._latest_rows(query_id)
        rows = await self._storage.compute(lambda: read_export(file, shown.main))
        if len(rows) < fewest:
            return Rows()
        if self.learnt.evidence.absent is None:  # a file lacks some fields, such as the links
            self.learnt.evidence.absent = sorted(value_sets(shown.main).keys() - value_sets(rows))
            await self._relearn_key()
        return Rows(rows, version=shown.version)

    async def keep(
        self, request: Request, response: Response, kind: PageKind, query_id: int, number: int
    ) -> StoredPage:
        location = await self._storage.archive(request, response)
        place = (self.archive.next_sequence(), number, response.url, response.fetched_at, location)
        return StoredPage(self.owner.form_id, query_id, kind, *place, self.owner.round)

    async def enter(
        self, writes: Writes, stored: StoredPage, page: Page | None, rows: Rows
    ) -> list[Row]:
        entered: list[Row] = []
        while rows and self.key:
            try:
                entered = await self._enter(writes, stored, rows, self.key)
                break
            except KeyRefutedError:
                self.learnt.evidence.unusable += self.key.fields
                await self._relearn_key(*([(stored, page)] if page else []))
        if rows.unread_rows and stored.kind == PageKind.RESULTS:
            unread = self.learnt.unread_rows
            unread[stored.round] = unread.get(stored.round, 0) + rows.unread_rows
            self.learnt.unread_sample = next(iter(rows.unread), "")
            writes.learnt = _LEARNT.dump_python(self.learnt, mode="json")
        if page and self.learnt.description.lacks(rows.every):
            await self._storage.compute(lambda: self._describe(page))
            writes.learnt = _LEARNT.dump_python(self.learnt, mode="json")
        writes.pages.append(stored)
        self.archive.add(stored, page)
        return entered

    def _describe(self, page: Page) -> None:
        if self.learnt.description.lacks(rows := self.wrappers.read(page).every):
            learn = partial(_described, self.learnt.description, rows)
            with suppress(PageError):  # the columns then keep their plain names
                self.learnt.description = page.said.document.read_by(learn)

    async def _enter(
        self, writes: Writes, stored: StoredPage, rows: Rows, key: RecordKey
    ) -> list[Row]:
        storage, owner = self._storage, self.owner
        if rows.version == OWN_PAGE and self._twins is None:
            await self._look_for_twins(key)
        ledger = Ledger(owner.site_id, owner.form_id, key, self._position, self._twins)
        ledger.variation, ledger.incidental = self.learnt.variation.copy(), self.incidental()
        keyed = await self._for_rows(len(rows), lambda: ledger.identify(rows))
        ledger.known = await storage.records_by_id([row.id for row in keyed])
        if ledger.known and (apart := ledger.apart_from_other_forms(keyed)) != keyed:
            keyed = apart
            ledger.known = await storage.records_by_id([row.id for row in keyed])
        shown = await storage.queries_that_showed(list(ledger.known), stored.round)
        entered = await self._for_rows(
            len(rows), lambda: ledger.enter(stored, keyed, rows.version, shown)
        )
        writes.records += ledger.touched.values()
        writes.sightings += ledger.sightings
        writes.changes += ledger.changes
        if ledger.variation != self.learnt.variation:
            self.learnt.variation = ledger.variation
            writes.learnt = _LEARNT.dump_python(self.learnt, mode="json")
        self._position = ledger.position
        self.count = writes.record_count = self.count + ledger.added
        return entered

    async def _for_rows(self, count: int, work: Callable[[], T]) -> T:
        return await self._storage.compute(work) if count > _ROWS_ON_THE_LOOP else work()

    async def read_archive(self) -> None:
        """Read all of the form's pages again, and store the outcome with the wrapper and key."""
        writes, owner = Writes(wrappers=self.wrappers.versions), self.owner
        if owner.round and not await self._storage.is_settled(owner.round):
            writes.reread_round = owner.round
        while self.archive.results:
            blank = Ledger(owner.site_id, owner.form_id, self.key, 0) if self.key else None
            self.learnt.variation = blank.variation if blank else Variation()
            if blank:
                blank.incidental = self.incidental()
            try:
                reading = await reread(
                    self._storage, self.archive, self.wrappers, blank, owner.action, writes
                )
            except KeyRefutedError:
                self.learnt.evidence.unusable += blank.key.fields if blank else ()
                self.learnt.key = await self._storage.compute(self._key_of_archive)
                continue
            self._position, self._twins = (blank.position, blank.twins) if blank else (0, None)
            self.count = writes.record_count = reading.records
            self.learnt.unread_rows, self.learnt.unread_sample = reading.unread, reading.sample
            self.recount = reading.recounts.get(owner.round, Recount())
            break
        if first := next((page for page in self.archive.results if page.rows), None):
            await self._storage.compute(lambda: self._describe(self.archive.read(first)))
        self.learnt.counts_equal_rows = True
        writes.learnt = _LEARNT.dump_python(self.learnt, mode="json")
        await self._storage.write(writes)


def _described(description: Description, rows: list[Fields], document: Document) -> Description:
    description.learn(document, rows)
    return description


def _without_address(row: Fields) -> Fields:
    return {n: v for n, v in row.items() if n != ADDRESS} if ADDRESS in row else row


def _is_misfit(rows: Rows, page: Page) -> bool:
    shown = page.said.shown
    is_short = shown is not None and len(rows) <= min(shown[1], page.said.total or 0) - shown[0]
    return bool(rows.unread_rows or rows.unread) or (is_short and not page.is_broken_off)
