"""The network and the store, as one form's harvest meets them within a turn."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from smartcrawler.crawl.apis.driving import Driver
from smartcrawler.crawl.harvest.duplicates import refuse_known_rows
from smartcrawler.crawl.harvest.storage import FormStorage
from smartcrawler.crawl.page_fetching import PAGE_FAILURES
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.domain import Fields, PrivateHeaders, Request, Response
from smartcrawler.fetch.errors import RenderError, RobotsForbiddenError
from smartcrawler.harvest.evidence import Verdict
from smartcrawler.harvest.query import UNANSWERED, Ending, Query
from smartcrawler.harvest.state import Run, State
from smartcrawler.records.content import shows_no_content
from smartcrawler.records.stored import Writes
from smartcrawler.sources.source import Drawn, Driven, Fetched, NoResponseError, Typed
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables import queries
from smartcrawler.store.tables.forms import StoredForm, update_form
from smartcrawler.urls import site_of
from smartcrawler_extractors.isolation import is_large


class NoContentError(Exception):
    pass


class TurnWorld(FormStorage):
    def __init__(self, turn: Turn, form: StoredForm, headers: PrivateHeaders | None) -> None:
        super().__init__(turn.context, form)
        self._turn = turn
        self._headers = headers
        self._requests = 0
        """Not yet counted in the form's row."""
        self._driver = Driver(turn, is_approved=form.approved)
        self.latest: Response | None = None
        self.was_cut_short = False
        """A query has ended at a Next that could not be pressed."""
        self.failure = ""
        """Why the latest query was not answered."""

    @contextmanager
    def counting(self) -> Iterator[None]:
        """The requests that are made meanwhile are the form's."""
        before, counted = self._turn.budget.spent, self._requests
        try:
            yield
        finally:
            self._requests = counted + self._turn.budget.spent - before

    async def fetch(self, wanted: Fetched, *, is_file: bool) -> Response:
        try:
            with self.counting():
                self.latest = await self._fetch(wanted, is_file=is_file)
                self._has_large_pages |= is_large(self.latest.body)
                return self.latest
        except (*PAGE_FAILURES, RenderError) as error:
            is_forbidden = isinstance(error, RobotsForbiddenError)
            raise NoResponseError(str(error), is_forbidden=is_forbidden) from None

    async def _fetch(self, wanted: Fetched, *, is_file: bool) -> Response:
        visitor, browser = self._turn.visitor, self.context.browser
        if isinstance(wanted, Typed):
            place = (wanted.page_url, wanted.form_index)
            return await browser.search(visitor, *place, wanted.values, wanted.button)
        if isinstance(wanted, Driven):
            return await self._driver.answer(wanted)
        if isinstance(wanted, Drawn):
            return await browser.render(visitor, self._with_headers(wanted.request))
        is_file |= (self.form.source or {}).get("kind") == "api"
        most = self._turn.settings.max_file_bytes if is_file else None
        response = await visitor.fetch(self._with_headers(wanted), max_bytes=most)
        visitor.pages += 1
        if response.truncated and not wanted.private_headers:  # or its address may hold a token
            log.warning("only the first %d bytes of %s were read", len(response.body), response.url)
        return response

    def _with_headers(self, request: Request) -> Request:
        users, own = self._headers, request.private_headers
        if users is None or site_of(users.url) != site_of(request.url):
            return request
        if own:
            values = {name.lower(): value for name, value in (own.values | users.values).items()}
            users = PrivateHeaders(users.url, values, own.from_cookies)
        return replace(request, private_headers=users)

    async def latest_rows(self, round_: int, most: int) -> list[tuple[int, int, Fields]]:
        return await queries.latest_rows(self._database, self.form.id, round_, most)

    async def count_seen(self, round_: int) -> int:
        return await queries.count_seen(self._database, self.form.id, round_)

    async def samples(self) -> list[tuple[int, int, Query]]:
        return await queries.samples_of(self._database, self.form.id)

    async def vet(self, rows: Sequence[Fields], total: int | None) -> None:
        if not self.form.records and not self.form.source_file:
            if shows_no_content(rows):
                raise NoContentError
            await refuse_known_rows(self._database, self.form, rows, total)

    async def commit(
        self, writes: Writes, runs: Sequence[Run], state: State, said: Verdict
    ) -> None:
        batch = self.batch_of(writes)
        await self.add_taught(batch, writes)
        for answer in (run.answer for run in runs if run.answer.ending):
            self.was_cut_short |= answer.ending is Ending.CUT_SHORT
            self.failure = answer.message if answer.ending in UNANSWERED else ""
        queries.put_queries(batch, self.form.id, state.round, runs)
        store_state(batch, self.form, state, said)
        await self.commit_batch(batch)

    async def commit_batch(self, batch: Batch) -> None:
        spent, self._requests = self._requests, 0
        update_form(batch, self.form, requests=self.form.requests + spent)
        await self._turn.commit(batch)


def store_state(batch: Batch, form: StoredForm, state: State, said: Verdict) -> None:
    update_form(
        batch,
        form,
        harvest=state.to_json(),
        completeness=said.completeness,
        evidence=said.evidence,
        total=said.total,
        total_is_stated=not said.is_rounded,
    )
