"""A lesson's outcome over one form's whole archive. It is worked out first, and then stored."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.harvest.reextracting import restate
from smartcrawler.crawl.harvest.storage import FormStorage
from smartcrawler.crawl.teaching.effect import Effect, effect_of
from smartcrawler.crawl.teaching.own_pages import own_pages, reread_details
from smartcrawler.crawl.teaching.result_pages import taught_on_pages
from smartcrawler.domain import Fields
from smartcrawler.errors import InputError
from smartcrawler.records.stored import Sighting, StoredPage, StoredRecord, Writes
from smartcrawler.records.table import Table
from smartcrawler.records.teaching.lessons import LESSONS, Layout, Lesson, Replaced, taught_names
from smartcrawler.records.wrappers import Origin, Versioned
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables import records, wrappers
from smartcrawler.store.tables.forms import StoredForm, update_form
from smartcrawler.store.tables.pages import archived_sites
from smartcrawler.store.views.tables import shown_fields
from smartcrawler_extractors import Wrapper


class Trial(FormStorage):
    """A form's storage that writes nothing until `add_to` is called."""

    def __init__(self, context: Context, form: StoredForm) -> None:
        super().__init__(context, replace(form))
        self._lessons = LESSONS.validate_python(form.lessons or [])
        self._versions: int | None = None
        """If it is set, later wrappers are dropped."""
        self._table: Table | None = None
        """If the result pages were read anew."""
        self._writes = Writes()
        self._taught: dict[int, Fields] = {}
        self._details: dict[int, Fields] = {}

    async def wrappers(self) -> list[Versioned]:
        known = await super().wrappers()
        if self._versions is None:
            return known
        # Pages of a later template could not be read without these.
        later = [one for one in known[self._versions :] if one.origin is Origin.REPAIRED]
        return [replace(one, version=n) for n, one in enumerate(known[: self._versions] + later, 1)]

    async def site(self) -> str:
        names = await archived_sites(self.context.database, self.context.crawl.id)
        return names.get(self.form.site_id, "")

    async def write(self, writes: Writes) -> None:
        self._writes = writes

    async def learn(self, lesson: Lesson, wrapper: Wrapper | None = None) -> Effect:
        """With a wrapper, the lesson is how to read the whole list."""
        if wrapper:
            table = await self.table(await self.site())
            lesson = replace(
                lesson, replaced=Replaced(len(table.wrappers.versions), self.form.record_key)
            )
            if not await table.is_read_by(wrapper):
                raise InputError("what was taught finds no record in the archived result pages")
            await table.obey(wrapper, (), anew=True)
            self._table = table
        return await self._follow([*self._lessons, lesson], lesson)

    async def undo(self) -> Effect:
        if replaced := self._lessons[-1].replaced:
            self._versions, self.form.record_key = replaced.versions, replaced.learnt
            table = await self.table(await self.site())
            await table.read_archive()
            self._table = table
        return await self._follow(self._lessons[:-1], self._lessons[-1])

    async def _follow(self, lessons: list[Lesson], lesson: Lesson) -> Effect:
        """`lesson` is the one that has come or gone."""
        database, form_id = self.context.database, self.form.id
        old, taught = await self.records(), await records.taught_of(database, form_id)
        pages, new, new_ids = await self.pages(), old, dict[int, int]()
        sightings: Sequence[Sighting] = ()
        if self._table:
            writes = self._writes
            new, sightings, new_ids = writes.records, writes.sightings, writes.new_ids
        elif lesson.layout is not Layout.OWN_PAGE:
            sightings = await records.sightings_of(database, form_id)
        known = await wrappers.wrappers_of(database, wrappers.details_of(form_id))
        wrapper = known[-1].wrapper if known else None

        def work() -> Effect:
            own, after = own_pages(pages, new), taught
            if lesson.layout is not Layout.OWN_PAGE:
                after = taught_on_pages(
                    lessons, self.read_archived, pages, sightings, {r.id: r for r in new}
                )
                self._taught = {
                    r.id: after.get(r.id, {})
                    for r in new
                    if after.get(r.id, {}) != taught.get(r.id, {})
                }
            names = taught_names([lesson], Layout.OWN_PAGE)
            if names or self._table:
                self._details = reread_details(
                    wrapper, lessons, names, self.read_archived, own, new
                )
            before = {new_ids.get(key, key): row for key, row in _shown(old, {}, taught).items()}
            return effect_of(
                before, _shown(new, self._details, after), lesson.fields, _pages(lesson, new, own)
            )

        self._lessons = lessons
        return await asyncio.to_thread(work)

    async def add_to(self, batch: Batch) -> None:
        """All in one transaction."""
        if self._versions is not None:
            wrappers.drop_wrappers_after(batch, self.form.id, self._versions)
        if self._table:
            batch.steps += self.batch_of(self._writes).steps
            await restate(batch, self.context, self.form, self._table)
        records.put_taught(batch, self._taught)
        records.put_details(batch, self._details)
        update_form(
            batch, self.form, lessons=LESSONS.dump_python(self._lessons, mode="json") or None
        )


def _shown(
    stored: list[StoredRecord], details: dict[int, Fields], taught: dict[int, Fields]
) -> dict[int, Fields]:
    return {
        r.id: shown_fields(r.fields, details.get(r.id, r.details), taught.get(r.id))
        for r in stored
        if r.gone_at is None
    }


def _pages(
    lesson: Lesson, stored: list[StoredRecord], own: dict[int, StoredPage]
) -> dict[int, int]:
    if lesson.layout is Layout.OWN_PAGE:
        return {key: page.id for key, page in own.items()}
    return {record.id: record.page_id for record in stored}
