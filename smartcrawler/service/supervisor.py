"""All the crawls of a directory, and what a user can tell them."""

import asyncio
import re
from collections.abc import Callable, Sequence
from itertools import count

from smartcrawler.crawl.harvest.wishes import takes_dates
from smartcrawler.crawl.holds import reopen_for
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.kept_settings import RunSettings
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.teaching.effect import Effect
from smartcrawler.errors import InputError
from smartcrawler.inputs.values import Given, ValueCheck, split_key
from smartcrawler.records.teaching.lessons import Lesson
from smartcrawler.service.default_crawl import options_from
from smartcrawler.service.options import Options
from smartcrawler.service.runner import ConflictError, Runner, Shared
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.store.batch import Batch
from smartcrawler.store.deleting import delete_crawl
from smartcrawler.store.last_run import read_last_run, remove_last_run
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.tables.approvals import decide_form
from smartcrawler.store.tables.candidates import FoundBy, Lead
from smartcrawler.store.tables.changes import number_changes
from smartcrawler.store.tables.crawls import (
    DEFAULT_NAME,
    CrawlRow,
    add_crawl,
    crawl_names,
    find_crawl,
    update_crawl,
)
from smartcrawler.store.tables.forms import form_with_prefix, search_forms, update_form
from smartcrawler.store.tables.home_pages import correct_site, corrections
from smartcrawler.store.tables.jobs import Job, State, find_job, put_job
from smartcrawler.store.tables.seeds import add_seeds
from smartcrawler.store.tables.sites import next_ready_at, site_id
from smartcrawler.store.tables.terms import accept_terms_by_id
from smartcrawler.urls import NarrowedScope, site_of
from smartcrawler_extractors import Wrapper


class Supervisor:
    """Its coroutines run on the engine's loop. Any thread may look at `runners`."""

    def __init__(self, shared: Shared) -> None:
        self.runners: dict[str, Runner] = {}
        self._shared = shared
        self._naming = asyncio.Lock()

    async def number_changes(self) -> None:
        await number_changes(self._shared.database)

    def runner(self, name: str) -> Runner:
        if runner := self.runners.get(name):
            return runner
        raise NotFoundError(f"there is no crawl named {name!r}")

    async def open(self) -> None:
        database = self._shared.database
        for name in await crawl_names(database):
            crawl = await find_crawl(database, name)
            assert crawl is not None
            job = await find_job(database, crawl.id) or await self._adopt(crawl.id)
            if job.state is State.DELETING:
                await self._delete(crawl)
            else:
                self.runners[name] = Runner(self._shared, crawl, job)
                if name == DEFAULT_NAME:
                    await self._take_up_kept(self.runners[name])
                await self.runners[name].note()

    async def close(self) -> None:
        await asyncio.gather(*(runner.close() for runner in self.runners.values()))

    async def _adopt(self, crawl_id: int) -> Job:
        """A batch run's crawl waits to be resumed."""
        has_work = await next_ready_at(self._shared.database, crawl_id, "nobody") is not None
        return Job(crawl_id, State.PAUSED if has_work else State.FINISHED, Options().model_dump())

    async def _take_up_kept(self, runner: Runner) -> None:
        settings, job = self._shared.settings, runner.job
        runner.kept, stored = RunSettings.kept_in(settings), read_last_run(settings)
        # Version 1 was written by the command line alone, so the job's options may be newer.
        if stored and (stored["version"] > 1 or not job.timeline):
            job.options = options_from(runner.kept, runner.options).model_dump()
        await runner.keep()

    async def create(
        self, name: str | None, keywords: list[str], seeds: Sequence[str], options: Options
    ) -> Runner:
        settings = self._shared.settings
        if not seeds and not (keywords and settings.can_search):
            hint = (
                "or a topic" if settings.can_search else "since this server has no search service"
            )
            raise InputError(f"seeds: give at least one web address, {hint}")
        self._check_scope(seeds, options)
        options.refuse_beyond(settings, Options())
        async with self._naming:
            if name in self.runners:
                raise ConflictError(f"there is already a crawl named {name!r}")
            name = name or self._free_name(keywords[0] if keywords else site_of(seeds[0]))
            batch = Batch()
            crawl = add_crawl(batch, keywords, name)
            runner = Runner(self._shared, crawl, Job(crawl.id, State.RUNNING, options.model_dump()))
            _add_seeds(batch, crawl.id, seeds)
            put_job(batch, runner.job)
            await runner.keep()
            await self._shared.database.commit(batch)
            await runner.note()
            self.runners[name] = runner
        runner.start()
        return runner

    def _free_name(self, hint: str) -> str:
        stem = "-".join(re.findall(r"[a-z0-9]+", hint.lower()))[:40].rstrip("-") or "crawl"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if name not in self.runners)

    def _check_scope(self, seeds: Sequence[str], options: Options) -> None:
        outer = self._shared.settings.scope
        if seeds and not any(map(NarrowedScope(outer, options.scope).allows, seeds)):
            scopes = (("the crawl's", options.scope), ("the server's", outer))
            named = " and ".join(f"{whose} scope ({', '.join(s)})" for whose, s in scopes if s)
            raise InputError(f"seeds: none is inside {named}")

    async def add_seeds(self, runner: Runner, seeds: Sequence[str]) -> list[str]:
        """Returns why some were left out."""
        _refuse_if_cancelled(runner)
        self._check_scope(seeds, runner.options)
        marks = await corrections(self._shared.database, runner.crawl.id)
        refused = {
            url: f"you marked {site_of(url)} as not relevant: mark it as relevant first"
            for url in seeds
            if marks.get(site_id(runner.crawl.id, site_of(url))) is False
        }
        if not (wanted := [url for url in seeds if url not in refused]):
            raise InputError(f"seeds: {refused[seeds[0]]}")
        async with runner.held(wake=True) as batch:
            _add_seeds(batch, runner.crawl.id, wanted)
        return list(dict.fromkeys(refused.values()))

    async def move(self, runner: Runner, state: State, *, refresh: bool = False) -> None:
        """Pause, resume, cancel, or begin a refresh."""
        if runner.job.state is state and not refresh:
            return
        if refresh and runner.job.state is not State.FINISHED:
            raise ConflictError(f"only a finished crawl can be refreshed: it is {runner.job.state}")
        async with runner.held() as batch:
            _refuse_if_cancelled(runner)
            runner.job.state, runner.job.error = state, ""
            if refresh:
                await runner.plan_refresh()
            if state is not State.RUNNING:
                update_crawl(batch, runner.crawl.id, stop_reason=str(state))

    async def configure(self, runner: Runner, change: Callable[[Options], Options]) -> None:
        """`change` is given the options of the moment, which another request may have altered."""
        _refuse_if_cancelled(runner)
        before = runner.options
        wanted = change(before)
        wanted.refuse_beyond(self._shared.settings, before)
        await self._check_values(runner, wanted.values)
        await self._check_dates(runner, wanted.dates.keys() - before.dates.keys())
        is_more_than_schedule = before != wanted.model_copy(
            update={"refresh_every": before.refresh_every}
        )
        async with runner.held(wake=is_more_than_schedule):
            before, wanted = runner.options, change(runner.options)
            if wanted.values != before.values:
                old, new = (Instructions(values=one.values) for one in (before, wanted))
                await reopen_for(self._shared.database, runner.crawl.id, old, new)
                if runner.job.state is State.FAILED:
                    runner.job.state, runner.job.error = State.RUNNING, ""
            runner.job.options = wanted.model_dump()

    async def _check_values(self, runner: Runner, values: Given) -> None:
        """Values for every form may be for one that is yet to be found."""
        database, crawl_id, old = self._shared.database, runner.crawl.id, runner.options.values
        is_explored = await next_ready_at(database, crawl_id, "nobody") is None
        new = {
            key: given
            for key, given in values.items()
            if given != old.get(key) and (is_explored or split_key(key)[0])
        }
        if new and (problem := ValueCheck(new, await search_forms(database, crawl_id)).problem):
            raise InputError(f"values: {problem}")

    async def _check_dates(self, runner: Runner, form_ids: set[str]) -> None:
        for form_id in form_ids:
            form = await form_with_prefix(self._shared.database, runner.crawl.id, form_id)
            if not (form.kind and takes_dates(form, runner.told)):
                raise InputError(f"dates: the form at {form.page} has no range of dates")

    async def mark(self, runner: Runner, site: str, *, relevant: bool) -> None:
        _refuse_if_cancelled(runner)
        async with runner.held(wake=True):
            await correct_site(self._shared.database, runner.crawl.id, site, relevant=relevant)

    async def decide(self, runner: Runner, form_id: str, *, approved: bool) -> None:
        _refuse_if_cancelled(runner)
        async with runner.held(wake=approved) as batch:
            form = await form_with_prefix(self._shared.database, runner.crawl.id, form_id)
            decide_form(batch, form, approved=approved)

    async def accept_terms(self, runner: Runner, terms_id: int) -> None:
        _refuse_if_cancelled(runner)
        async with runner.held(wake=True) as batch:
            accept_terms_by_id(batch, terms_id)

    async def show_columns(self, runner: Runner, form_id: str, views: ColumnViews) -> None:
        """No worker reads these, so none is stopped."""
        database, batch = self._shared.database, Batch()
        form = await form_with_prefix(database, runner.crawl.id, form_id)
        update_form(batch, form, views=views.model_dump())
        await database.commit(batch)

    async def try_lesson(
        self, runner: Runner, form_id: str, lesson: Lesson, wrapper: Wrapper | None
    ) -> Effect:
        return await (await runner.trial(form_id)).learn(lesson, wrapper)

    async def teach(
        self, runner: Runner, form_id: str, lesson: Lesson, wrapper: Wrapper | None
    ) -> Effect:
        async with runner.held() as batch:
            trial = await runner.trial(form_id)
            effect = await trial.learn(lesson, wrapper)
            await trial.add_to(batch)
            if wrapper:  # or the next run would put the command line's back
                runner.kept = runner.kept.without_entries("wrappers", [await trial.site()])
        return effect

    async def undo_lesson(self, runner: Runner, form_id: str, number: int) -> Effect:
        async with runner.held() as batch:
            trial = await runner.trial(form_id)
            if number > (latest := len(trial.form.lessons or ())):
                raise NotFoundError(f"this table has no lesson {number}")
            if number < latest:
                raise ConflictError(f"a later lesson rests on this one: undo number {latest} first")
            effect = await trial.undo()
            await trial.add_to(batch)
        return effect

    async def delete(self, runner: Runner) -> None:
        async with runner.held():
            runner.job.state = State.DELETING
        await self._delete(runner.crawl)
        del self.runners[runner.crawl.name]
        log.info("deleted", extra={"facts": {"crawl": runner.crawl.name}})

    async def _delete(self, crawl: CrawlRow) -> None:
        await delete_crawl(self._shared.database, self._shared.archive, crawl.id)
        if crawl.name == DEFAULT_NAME:
            remove_last_run(self._shared.settings)


def _add_seeds(batch: Batch, crawl_id: int, seeds: Sequence[str]) -> None:
    add_seeds(batch, crawl_id, [Lead(url, FoundBy.SEED) for url in seeds])


def _refuse_if_cancelled(runner: Runner) -> None:
    if runner.job.state is State.CANCELLED:
        raise ConflictError("the crawl was cancelled, which is final: start a new one")
