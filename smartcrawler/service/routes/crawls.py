"""Starting, watching, steering and deleting crawls."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response
from fastapi.sse import EventSourceResponse
from pydantic import Field, StringConstraints, TypeAdapter

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.inputs.seeds import Seeds, pasted_seeds
from smartcrawler.inputs.topics import read_topic
from smartcrawler.report.html import report_html
from smartcrawler.service.options import Given, Options
from smartcrawler.service.runner import QUEUED, Runner
from smartcrawler.service.timeline import latest
from smartcrawler.service.web import schemas
from smartcrawler.service.web.dependencies import NAME_PATTERN, Named, Work
from smartcrawler.service.web.paging import Cursor, Limit, Listing, cursor_for, place_in
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.jobs import State, Totals
from smartcrawler.store.views.status import crawl_status, why_nothing_was_reached

router = APIRouter(prefix="/api/crawls", tags=["Crawls"])

EVENT_EVERY = 0.5
MOST_SEED_LINES = 20_000
_MOST_NEEDS = 50
_HTML = HTMLResponse.media_type
_REPORT = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_TIME = TypeAdapter(float)

SeedLines = Annotated[
    list[Annotated[str, StringConstraints(max_length=10_000)]],
    Field(max_length=MOST_SEED_LINES, description="Web addresses, or the lines of a seed file."),
]


class NewCrawl(Given):
    name: str | None = Field(None, pattern=NAME_PATTERN, description="By default, from the topic.")
    topic: str = Field(
        "", max_length=20_000, description="Keywords with commas, or a ready topic's name."
    )
    seeds: SeedLines = []  # noqa: RUF012 (pydantic copies it)
    options: Options = Options()


class MoreSeeds(Given):
    seeds: SeedLines


@router.get("", response_model=Listing[schemas.Listed])
def list_crawls(work: Work, cursor: Cursor = None, limit: Limit = 100) -> Json:
    """The newest first."""
    before = place_in(cursor, _TIME)
    runners = sorted(work.supervisor.runners.copy().values(), key=lambda r: -r.crawl.created_at)
    runners = [r for r in runners if before is None or r.crawl.created_at < before]
    after = cursor_for(runners[limit - 1].crawl.created_at) if runners[limit:] else None
    items = [_described(runner) | {"ending": work.ending(runner)} for runner in runners[:limit]]
    return {"items": items, "next": after}


@router.post("", status_code=201, response_model=schemas.Seeded)
async def start_crawl(work: Work, new: NewCrawl) -> Json:
    """Without a topic, every site counts as relevant."""
    topic = await run_in_threadpool(read_topic, new.topic.strip() or None, may_name_file=False)
    seeds = await _seeds(new.seeds)
    creating = work.supervisor.create(
        new.name, topic.keywords, seeds.urls or topic.seeds, new.options
    )
    return _described(await work.engine.call(creating)) | {"warnings": seeds.problems}


@router.get("/{name}", response_model=schemas.Progress)
def get_crawl(work: Work, crawl: Named) -> Json:
    """How far it has come, and what needs you."""
    points = ("seconds", *Totals._fields)
    return _described(crawl) | {
        "ending": work.ending(crawl),
        "status": work.recalled(crawl, "status", _status),
        "timeline": [dict(zip(points, point, strict=True)) for point in crawl.job.timeline],
        "doing": crawl.progress.doing.copy(),
        "log": list(crawl.journal.lines),
    }


@router.get("/{name}/events", response_class=EventSourceResponse)
async def watch_crawl(work: Work, crawl: Named) -> AsyncIterator[schemas.Progress]:
    """Server-sent events: the progress at each change, until the crawl is no longer running."""
    last = None
    while not work.is_stopping():
        try:
            progress = schemas.Progress(**await run_in_threadpool(get_crawl, work, crawl))
        except NotFoundError:
            return
        if progress != last:
            yield (last := progress)
        if progress.state not in (State.RUNNING, QUEUED):
            return
        await asyncio.sleep(EVENT_EVERY)


@router.get("/{name}/report", response_class=Response, responses={200: {"content": {_HTML: {}}}})
def get_report(work: Work, crawl: Named) -> Response:
    """What it found and how complete that is, as one page that can be saved and sent."""
    with work.snapshot(crawl) as snapshot:
        return HTMLResponse(report_html(snapshot), headers={"content-security-policy": _REPORT})


@router.post("/{name}/pause", response_model=schemas.Crawl)
async def pause_crawl(work: Work, crawl: Named) -> Json:
    """Scheduled refreshes pause as well."""
    await work.engine.call(work.supervisor.move(crawl, State.PAUSED))
    return _described(crawl)


@router.post("/{name}/resume", response_model=schemas.Crawl)
async def resume_crawl(work: Work, crawl: Named) -> Json:
    """Carry on a paused or failed crawl, or try a finished one's unreachable seeds again."""
    await work.engine.call(work.supervisor.move(crawl, State.RUNNING))
    return _described(crawl)


@router.post("/{name}/cancel", response_model=schemas.Crawl)
async def cancel_crawl(work: Work, crawl: Named) -> Json:
    """Stop it for good, and keep what it found."""
    await work.engine.call(work.supervisor.move(crawl, State.CANCELLED))
    return _described(crawl)


@router.post("/{name}/refresh", response_model=schemas.Crawl)
async def refresh_crawl(work: Work, crawl: Named) -> Json:
    """Ask a finished crawl's forms again, and note what is new, changed or gone."""
    await work.engine.call(work.supervisor.move(crawl, State.RUNNING, refresh=True))
    return _described(crawl)


@router.post("/{name}/seeds", response_model=schemas.Seeded)
async def add_seeds(work: Work, crawl: Named, more: MoreSeeds) -> Json:
    """A finished crawl starts again, and a paused one stays paused."""
    seeds = await _seeds(more.seeds)
    if not seeds.urls:
        raise InputError("seeds: give at least one web address")
    refused = await work.engine.call(work.supervisor.add_seeds(crawl, seeds.urls))
    return _described(crawl) | {"warnings": [*seeds.problems, *refused]}


@router.put("/{name}/options", response_model=schemas.Crawl)
async def set_options(work: Work, crawl: Named, options: Options) -> Json:
    """Replace all of its options. Turning `approve_first` off approves the forms that wait."""
    await work.engine.call(work.supervisor.configure(crawl, lambda _: options))
    return _described(crawl)


@router.patch("/{name}/options", response_model=schemas.Crawl)
async def change_options(work: Work, crawl: Named, changes: Options) -> Json:
    """Change only the options that are sent. In `values` and `dates`, an empty entry removes."""
    await work.engine.call(work.supervisor.configure(crawl, lambda now: now.changed_by(changes)))
    return _described(crawl)


@router.delete("/{name}", status_code=204)
async def delete_crawl(work: Work, crawl: Named) -> None:
    """With its sites, forms, records and archived pages."""
    await work.engine.call(work.supervisor.delete(crawl))
    await run_in_threadpool(work.indexes.forget, crawl.crawl.id)


async def _seeds(lines: list[str]) -> Seeds:
    seeds = await run_in_threadpool(pasted_seeds, "\n".join(lines))
    if seeds.problems and not seeds.urls:
        raise InputError(seeds.problems[0])
    return seeds


def _described(runner: Runner) -> Json:
    crawl, job = runner.crawl, runner.job
    return {
        "name": crawl.name,
        "state": runner.state,
        "topic": crawl.keywords or [],
        "options": runner.options,
        "totals": latest(job.timeline)._asdict(),
        "error": job.error,
        "created_at": crawl.created_at,
        "next_run_at": runner.next_run_at,
    }


def _status(snapshot: Snapshot) -> Json:
    status = crawl_status(snapshot)
    return status | {
        "needs_you": status["needs_you"][:_MOST_NEEDS],
        "forms_on_hold": sum(bool(need["form"]) for need in status["needs_you"]),
        "nothing_reached": why_nothing_was_reached(snapshot),
    }
