"""Archived pages, and teaching fields on them."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response

from smartcrawler.crawl.teaching.effect import Effect
from smartcrawler.domain import Json, Location
from smartcrawler.errors import StorageError
from smartcrawler.page.parse import decode
from smartcrawler.service.browsing.tables import columns_of
from smartcrawler.service.runner import Runner
from smartcrawler.service.teaching import Learnt, Pointed, learn_lesson
from smartcrawler.service.web import teaching_schemas as schemas
from smartcrawler.service.web.dependencies import Dependencies, Id, Named, Work
from smartcrawler.service.web.paging import Listing
from smartcrawler.service.web.sandbox import POLICY, inert_page
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.archived_pages import archived_page, listed_lessons
from smartcrawler.store.views.form_details import form_with_id, page_with_id
from smartcrawler.store.views.forms import printed_id
from smartcrawler.store.views.queries import archived_response
from smartcrawler.store.views.records import plain_fields

router = APIRouter(prefix="/api/crawls/{name}", tags=["Archive and teaching"])

MOST_PREVIEWED = 200


@router.get("/pages/{page}", response_model=schemas.PageWithRecords)
def get_page(work: Work, crawl: Named, page: Id) -> Json:
    """Where it came from, and the records that were read on it."""
    with work.snapshot(crawl) as snapshot:
        found = archived_page(snapshot, int(page, 16))
    records = [record.described for record in found.records]
    return found.described | {"layout": found.layout, "records": records}


@router.get(
    "/pages/{page}/html",
    response_class=Response,
    responses={200: {"content": {HTMLResponse.media_type: {}}}},
)
def show_page(work: Work, crawl: Named, page: Id) -> Response:
    """The page in a sandbox, without its scripts, links and anything that it would load."""
    with work.snapshot(crawl) as snapshot:
        html = _html(work, snapshot, page_with_id(snapshot, int(page, 16))[1])
    return HTMLResponse(inert_page(html), headers={"content-security-policy": POLICY})


@router.post("/pages/{page}/preview", response_model=schemas.Extraction)
def preview_lesson(work: Work, crawl: Named, page: Id, pointed: Pointed) -> Json:
    """Learn from the examples, and show this page's records as they would be."""
    _, learnt = _learn(work, crawl, page, pointed)
    return {
        "fields": list(dict.fromkeys(name for row in learnt.rows for name in row)),
        "taught": learnt.lesson.fields,
        "records": map(plain_fields, learnt.rows[:MOST_PREVIEWED]),
        "warnings": learnt.warnings,
    }


@router.post("/pages/{page}/teach", response_model=schemas.Applied)
async def apply_lesson(
    work: Work,
    crawl: Named,
    page: Id,
    pointed: Pointed,
    dry_run: Annotated[bool, Query(description="Only say what it would do.")] = False,
) -> Json:
    """Add or correct these fields in the whole table, from its archive, and from now on."""
    described, learnt = await run_in_threadpool(_learn, work, crawl, page, pointed)
    teach = work.supervisor.try_lesson if dry_run else work.supervisor.teach
    effect = await work.engine.call(teach(crawl, described["form"], learnt.lesson, learnt.wrapper))
    return {"site": described["site"], **_described(effect)}


@router.get("/forms/{form}/lessons", response_model=Listing[schemas.Lesson])
def list_lessons(work: Work, crawl: Named, form: Id) -> Json:
    """What has been taught of a table, the latest first."""
    with work.snapshot(crawl) as snapshot:
        form_with_id(snapshot, int(form, 16))
        return {"items": listed_lessons(snapshot, int(form, 16)), "next": None}


@router.delete("/forms/{form}/lessons/{number}", response_model=schemas.Effect)
async def undo_lesson(
    work: Work, crawl: Named, form: Id, number: Annotated[int, Path(ge=1, lt=2**31)]
) -> Json:
    """Undo the latest lesson. Its number keeps a repeated request from undoing another."""
    return _described(await work.engine.call(work.supervisor.undo_lesson(crawl, form, number)))


def _described(effect: Effect) -> Json:
    fields = [
        asdict(one) | {"blank_on": one.blank_on and printed_id(one.blank_on)}
        for one in effect.fields
    ]
    return asdict(effect) | {"fields": fields}


def _learn(work: Dependencies, crawl: Runner, page: str, pointed: Pointed) -> tuple[Json, Learnt]:
    with work.snapshot(crawl) as snapshot:
        found = archived_page(snapshot, int(page, 16))
        html = _html(work, snapshot, found.location)
    indexes = work.indexed(crawl, found.described["form"])
    columns = [column for index in indexes for column in columns_of(index.view)]
    return found.described, learn_lesson(pointed, found, html, columns)


def _html(work: Dependencies, snapshot: Snapshot, location: Location) -> str:
    try:
        response = archived_response(snapshot, work.settings, location)
    except StorageError:
        raise NotFoundError(f"the archive's file {location.archive} is missing") from None
    return decode(response.body, response.content_type)[1]
