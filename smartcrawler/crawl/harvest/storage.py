"""One form's part of the crawl's database and archive, as its table uses them."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.harvest.wishes import file_of
from smartcrawler.crawl.large_pages import in_thread
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.teaching.result_pages import taught_on_pages
from smartcrawler.domain import Fields, Location, Request, Response
from smartcrawler.records.stored import StoredPage, StoredRecord, Writes
from smartcrawler.records.table import Owner, Table
from smartcrawler.records.teaching.lessons import LESSONS
from smartcrawler.records.wrappers import Versioned
from smartcrawler.sources.json_api.answers import rows_alone
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables import changes, pages, queries, records, wrappers
from smartcrawler.store.tables.forms import StoredForm, update_form
from smartcrawler_extractors.isolation import is_large

T = TypeVar("T")


class FormStorage:
    def __init__(self, context: Context, form: StoredForm) -> None:
        self.context = context
        self.form = form
        self._database = context.database
        self._has_large_pages = False

    async def table(self, site: str) -> Table:
        form, round_ = self.form, self.context.crawl.round

        def warn(message: str) -> None:
            log.warning("%s: %s", site, message)

        owner = Owner(form.site_id, form.id, form.action, round_, warn)
        return await Table.load(self, owner, form.record_key, form.records)

    async def compute(self, work: Callable[[], T]) -> T:
        return await in_thread(work, is_large=self._has_large_pages)

    async def archive(self, request: Request, response: Response) -> Location:
        return await self.context.archive.add(request, response)

    def read_archived(self, location: Location) -> Response:
        response = self.context.archive.read(location)
        self._has_large_pages |= is_large(response.body)
        file = file_of(self.form, self.context.instructions)
        return rows_alone(file.api, file.page, response) if file.api else response

    async def pages(self) -> list[StoredPage]:
        return await pages.pages_of_form(self._database, self.form.id)

    async def wrappers(self) -> list[Versioned]:
        return await wrappers.wrappers_of(self._database, self.form.id)

    async def values_of_queries(self) -> dict[int, tuple[str, ...]]:
        return await queries.values_of_queries(self._database, self.form.id)

    async def last_position(self) -> int:
        return await records.last_position(self._database, self.form.id)

    async def has_single_hits(self) -> bool:
        return await records.has_single_hits(self._database, self.form.id)

    async def records(self, most: int | None = None) -> list[StoredRecord]:
        return await records.records_of_form(self._database, self.form.id, most)

    async def records_by_id(self, ids: Sequence[int]) -> dict[int, StoredRecord]:
        return await records.records_by_id(self._database, ids)

    async def queries_that_showed(self, ids: Sequence[int], round_: int) -> dict[int, set[int]]:
        return await queries.queries_that_showed(self._database, self.form.id, round_, ids)

    async def is_settled(self, round_: int) -> bool:
        return any(c.round == round_ for c in await changes.checks_of(self._database, self.form.id))

    async def write(self, writes: Writes) -> None:
        batch = self.batch_of(writes)
        await self.add_taught(batch, writes)
        await self._database.commit(batch)

    async def add_taught(self, batch: Batch, writes: Writes) -> None:
        if not (self.form.lessons and writes.records):
            return
        lessons, known = (
            LESSONS.validate_python(self.form.lessons),
            {r.id: r for r in writes.records},
        )
        known |= await self.records_by_id(
            list({s.record_id for s in writes.sightings} - known.keys())
        )
        pages = (writes.pages, writes.sightings)
        taught = await self.compute(
            lambda: taught_on_pages(lessons, self.read_archived, *pages, known)
        )
        # What was taught of an earlier page must not outlast that page's other values.
        read_now = {page.id for page in writes.pages}
        blank: dict[int, Fields] = {r.id: {} for r in writes.records if r.page_id in read_now}
        records.put_taught(batch, blank | taught)

    def batch_of(self, writes: Writes) -> Batch:
        batch, form = Batch(), self.form
        if writes.vanished is not None:
            changes.move_changes(batch, writes.new_ids)
            records.forget_reading(batch, form.id, writes.vanished)
        for known in writes.wrappers:
            wrappers.put_wrapper(batch, form.id, known)
        pages.put_pages(batch, writes.pages)
        records.put_records(batch, writes.records)
        records.add_sightings(batch, writes.sightings)
        if writes.reread_round:
            changes.withdraw_changes(batch, form.id, writes.reread_round, writes.changes)
        changes.note_changes(batch, writes.changes)
        if writes.learnt is not None:
            update_form(batch, form, record_key=writes.learnt)
        if writes.record_count is not None:
            self.context.progress.records += writes.record_count - form.records
            update_form(batch, form, records=writes.record_count)
        return batch
