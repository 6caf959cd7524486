"""One crawl's life in the daemon: run, wait for the next refresh, run again.

Every change that a user makes happens inside `held`: the worker is stopped, the change is stored,
and a new worker starts from the database. That costs the requests in flight, and in return no
worker ever holds a site, a form or a classifier that is out of date.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.kept_settings import RunSettings
from smartcrawler.crawl.locate.locator import Locator
from smartcrawler.crawl.progress import Progress, log
from smartcrawler.crawl.teaching.applying import Trial
from smartcrawler.crawl.worker import Worker
from smartcrawler.errors import InputError, SmartCrawlerError
from smartcrawler.fetch.fetcher import Fetcher
from smartcrawler.service import timeline
from smartcrawler.service.default_crawl import with_kept, with_options
from smartcrawler.service.logs import Journal, journal
from smartcrawler.service.options import Options
from smartcrawler.service.webhook import announce
from smartcrawler.settings import Settings
from smartcrawler.store.archive import AnyArchive, Archive
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.last_run import write_last_run
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.tables.crawls import DEFAULT_NAME, CrawlRow, find_crawl
from smartcrawler.store.tables.forms import form_with_prefix
from smartcrawler.store.tables.jobs import Job, State, put_job, totals_of
from smartcrawler.store.tables.sites import next_ready_at
from smartcrawler.urls import NarrowedScope

QUEUED = "queued"
SAMPLE_EVERY = 0.5
_LONGEST_PAUSE = 3.0
_SHARE_OF_TIME_FOR_SAMPLING = 0.1
_LONGEST_SLEEP = 60.0
"""The clock is read this often, because a timer stands still while the machine sleeps."""


class ConflictError(SmartCrawlerError):
    """The crawl's state does not allow what was asked."""


class Workers(Protocol):
    """Those of a cluster, this process among them."""

    async def run(self, plan: Context, kept: RunSettings, within: Sequence[str]) -> str: ...


@dataclass(frozen=True, slots=True)
class Shared:
    settings: Settings
    database: Database
    archive: AnyArchive
    workers: Workers | None
    fetcher: Fetcher
    slots: asyncio.Semaphore
    fail: Callable[[BaseException], None]
    """Ends the daemon, for a failure after which nothing can be stored."""


class Runner:
    def __init__(
        self, shared: Shared, crawl: CrawlRow, job: Job, kept: RunSettings | None = None
    ) -> None:
        self.kept = kept or RunSettings()
        """What the command line was told, if this is its crawl too."""
        self.crawl = crawl
        self.job = job
        self.progress = Progress()
        self.journal = Journal(crawl.name)
        self.resting_until: float | None = None
        self.edition = 0
        """Rises with each change, other than a worker's progress, that a listing may show."""
        self._shared = shared
        # Files of its own, so that they can be deleted with it.
        self._archive = shared.archive if shared.workers else Archive(shared.settings.dir)
        self._lock = asyncio.Lock()
        self._task: asyncio.Task[None] | None = None
        self._is_queued = False
        self._is_closed = False

    @property
    def options(self) -> Options:
        return Options.model_construct(**self.job.options)

    @property
    def told(self) -> Instructions:
        dates: dict[str, dict[str, date]] = {
            form: {end: date.fromisoformat(day) for end, day in days.items()}
            for form, days in self.options.dates.items()
        }
        return replace(self.kept.told(), values=self.options.values, dates=dates)

    @property
    def state(self) -> str:
        """The job's, unless it waits for other crawls to make way."""
        return QUEUED if self._is_queued else self.job.state

    @property
    def next_run_at(self) -> float | None:
        every: int | None = self.job.options.get("refresh_every")
        if every and self.job.state is State.FINISHED:
            return self.job.ended_at + every
        return self.resting_until

    def start(self) -> None:
        if not self._is_closed and (self.job.state is State.RUNNING or self.next_run_at):
            self._task = asyncio.create_task(self._live())

    async def close(self) -> None:
        self._is_closed = True
        await self._stop()

    @asynccontextmanager
    async def held(self, *, wake: bool = False) -> AsyncIterator[Batch]:
        """The batch is stored with the job. `wake` has a finished crawl look for new work."""
        async with self._lock:
            if self.job.state is State.DELETING:
                raise NotFoundError(f"there is no crawl named {self.crawl.name!r}")
            await self._stop()
            try:
                batch = Batch()
                yield batch
                if wake and self.job.state is State.FINISHED:
                    self.job.state = State.RUNNING
                await self.keep()
                await self._shared.database.commit(batch)
                await self.note()
            finally:
                self.start()

    async def keep(self) -> None:
        if self.crawl.name == DEFAULT_NAME:
            self.kept = with_options(self.kept, self.options)
            await write_last_run(self._shared.settings, self._shared.database, self.kept.to_json())

    async def note(self, seconds: float = 0.0) -> None:
        """Store the job with the totals of this moment."""
        job, batch = self.job, Batch()
        totals = await totals_of(self._shared.database, self.crawl.id)
        job.timeline = timeline.extended(job.timeline, seconds, totals)
        put_job(batch, job)
        await self._shared.database.commit(batch)
        if not seconds:
            self.edition += 1

    async def trial(self, form_id: str) -> Trial:
        form = await form_with_prefix(self._shared.database, self.crawl.id, form_id)
        return Trial(await self._context(), form)

    async def plan_refresh(self) -> None:
        self.job.round = (await self._stored()).round + 1
        self.job.state = State.RUNNING

    async def _stored(self) -> CrawlRow:
        crawl = await find_crawl(self._shared.database, self.crawl.name)
        assert crawl is not None
        return crawl

    async def _stop(self) -> None:
        if task := self._task:
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])
        self._task, self.resting_until, self._is_queued = None, None, False

    async def _live(self) -> None:
        journal.set(self.journal)
        try:
            while self.job.state is State.RUNNING or self.next_run_at:
                while (left := (self.next_run_at or 0) - time.time()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(min(left, _LONGEST_SLEEP))
                if self.job.state is State.FINISHED:
                    await self.plan_refresh()
                self.resting_until = None
                await self.note()
                self._is_queued = self._shared.slots.locked()
                async with self._shared.slots:
                    self._is_queued = False
                    await self._run_and_conclude()
        except Exception as error:
            self._shared.fail(error)

    async def _run_and_conclude(self) -> None:
        job, database = self.job, self._shared.database
        sampler = asyncio.create_task(self._sample())
        try:
            context = await self._run()
            has_budget = not context.budget.exhausted
            resting = await next_ready_at(database, self.crawl.id, "nobody") if has_budget else None
            state, error = State.RUNNING if resting else State.FINISHED, ""
        except Exception as failure:
            is_expected = isinstance(failure, SmartCrawlerError)
            error = str(failure) if is_expected else f"internal error: {failure!r}"
            log.error("%s", error, exc_info=not is_expected)
            resting, state = None, State.FAILED
        finally:
            sampler.cancel()
        await self.note(SAMPLE_EVERY / 2)  # so that whoever sees it end sees its last totals
        job.state, job.error, job.ended_at, self.resting_until = state, error, time.time(), resting
        await self.note()
        if state is State.FINISHED:
            await self._announce()

    async def _announce(self) -> None:
        shared, latest = self._shared, (await self._stored()).round
        rounds = range(self.job.announced + 1, latest + 1)
        if rounds and await announce(shared.settings, shared.database, self.crawl.name, rounds):
            self.job.announced = latest
            await self.note()

    async def _run(self) -> Context:
        context = await self._context()
        if workers := self._shared.workers:
            reason = await workers.run(context, self.kept, self.options.scope)
        else:
            reason = await Worker(context, await Locator.load(context)).run(())
        log.info("stopped: %s", reason)
        self.job.round = 0
        if context.holds.problem:
            raise InputError(
                f"nothing was submitted, because of its values: {context.holds.problem}"
            )
        return context

    async def _context(self) -> Context:
        shared, options, crawl = self._shared, self.options, await self._stored()
        refresh = self.job.round > crawl.round
        instructions = replace(self.told, refresh=refresh)
        context = Context(
            options.within(with_kept(shared.settings, self.kept)),
            crawl,
            shared.database,
            self._archive,
            shared.fetcher,
            self.progress,
            instructions,
        )
        context.scope = NarrowedScope(shared.settings.scope, options.scope)
        return context

    async def _sample(self) -> None:
        last, pause = time.monotonic(), SAMPLE_EVERY
        while True:
            await asyncio.sleep(pause)
            now = time.monotonic()
            try:
                await self.note(now - last)
            except SmartCrawlerError:
                return  # the worker meets the same failure, and reports it
            cost = time.monotonic() - now
            last, pause = (
                now,
                min(_LONGEST_PAUSE, SAMPLE_EVERY + cost / _SHARE_OF_TIME_FOR_SAMPLING),
            )
