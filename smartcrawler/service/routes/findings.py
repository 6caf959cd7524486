"""The sites and forms of a crawl, and the user's say on them."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi.concurrency import run_in_threadpool

from smartcrawler.api.sources import source_of
from smartcrawler.crawl.harvest.wishes import takes_dates, wanted_of
from smartcrawler.domain import Json
from smartcrawler.inputs.values import fields_of, in_captions, keys_by_field
from smartcrawler.service.options import Given
from smartcrawler.service.web import schemas
from smartcrawler.service.web.dependencies import Id, Named, Work
from smartcrawler.service.web.paging import Cursor, Limit, Listing, counted_page
from smartcrawler.store.reader import NotFoundError
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import FormStatus
from smartcrawler.store.views.advice import next_step
from smartcrawler.store.views.form_details import (
    form_with_id,
    marks,
    pages_of_form,
    queries_of_form,
)
from smartcrawler.store.views.forms import databases, listed_forms
from smartcrawler.store.views.sites import ranked_sites
from smartcrawler.store.views.status import ON_HOLD, search_form
from smartcrawler.store.views.terms import listed_terms

router = APIRouter(prefix="/api/crawls/{name}", tags=["Sites and forms"])

_TOML = "application/toml"
SiteName = Annotated[str | None, Query(max_length=300, description="Only this host.")]


class Mark(Given):
    relevant: bool


class Approval(Given):
    approved: bool


@router.get("/sites", response_model=Listing[schemas.Site])
def list_sites(work: Work, crawl: Named, cursor: Cursor = None, limit: Limit = 50) -> Json:
    """The best first. While the crawl runs, a site can move from one page to another."""

    def read(snapshot: Snapshot) -> Json:
        marked = marks(snapshot)
        sites = (site | {"marked": marked.get(site["site"])} for site in ranked_sites(snapshot))
        return counted_page(cursor, limit, lambda skip, n: list(islice(sites, skip, skip + n)))

    return work.recalled(crawl, ("sites", cursor, limit), read)


@router.put("/sites/{site}/mark", status_code=204)
async def mark_site(
    work: Work, crawl: Named, site: Annotated[str, Path(max_length=300)], mark: Mark
) -> None:
    """Overrule the verdict on a site. The Site Classifier learns from it."""
    await work.engine.call(work.supervisor.mark(crawl, f"http://{site}", relevant=mark.relevant))


@router.post("/terms/{terms}/accept", status_code=204)
async def accept_terms(work: Work, crawl: Named, terms: Id) -> None:
    """Accept, in your name, the one text that has this id in the crawl's `needs_you`."""

    def check() -> None:
        with work.snapshot(crawl) as snapshot:
            if all(one["id"] != terms for one in listed_terms(snapshot)):
                raise NotFoundError("the crawl has no such terms: the site may have changed them")

    await run_in_threadpool(check)
    await work.engine.call(work.supervisor.accept_terms(crawl, int(terms, 16)))


@router.get("/forms", response_model=Listing[schemas.Form])
def list_forms(
    work: Work,
    crawl: Named,
    site: SiteName = None,
    status: FormStatus | None = None,
    searchable: Annotated[bool, Query(description="Only safe searches on the topic.")] = False,
    on_hold: Annotated[bool, Query(description="Only those that need you.")] = False,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Json:
    """Searches on the topic come first, the largest first."""

    def read(snapshot: Snapshot) -> Json:
        sites, statuses = [site] if site else [], [status] if status else ON_HOLD * on_hold
        forms = listed_forms(snapshot, sites, searches_only=searchable, statuses=statuses)
        return _page_of((f for f in forms if not (on_hold and f["paused_by"])), cursor, limit)

    return work.recalled(crawl, ("forms", site, status, searchable, on_hold, cursor, limit), read)


@router.get("/databases", response_model=Listing[schemas.Form])
def list_databases(work: Work, crawl: Named, cursor: Cursor = None, limit: Limit = 50) -> Json:
    """The forms whose tables you get, or would expect, the largest first."""
    found = work.recalled(crawl, "databases", databases)
    return _page_of(sorted(found, key=lambda form: -form["records"]), cursor, limit)


def _page_of(forms: Iterable[Json], cursor: str | None, limit: int) -> Json:
    advised = (form | {"next_step": next_step(form)} for form in forms)
    return counted_page(cursor, limit, lambda skip, n: list(islice(advised, skip, skip + n)))


@router.get("/forms/{form}", response_model=schemas.Form)
def get_form(work: Work, crawl: Named, form: Id) -> Json:
    """Its verdict, with the reasons, and its coverage."""
    with work.snapshot(crawl) as snapshot:
        found = form_with_id(snapshot, int(form, 16))
    return found | {"next_step": next_step(found)}


@router.get("/forms/{form}/fields")
def list_fields(work: Work, crawl: Named, form: Id) -> list[schemas.FormField]:
    """What can be filled in, and the values that it was given."""
    with work.snapshot(crawl) as snapshot:
        stored = search_form(snapshot, _existing(snapshot, form))
    if stored is None:
        return []
    keys = keys_by_field(stored, crawl.options.values)
    return [
        schemas.FormField(
            name=one.name,
            label=one.caption,
            choices=[caption or value for value, caption in one.choices.items() if value],
            values_key=keys.get(one.name),
        )
        for one in fields_of(stored)
    ]


@router.get("/forms/{form}/dates")
def get_dates(work: Work, crawl: Named, form: Id) -> schemas.Dates:
    """The days that it is asked for. The option `dates` changes them."""
    with work.snapshot(crawl) as snapshot:
        stored = search_form(snapshot, _existing(snapshot, form))
    if stored is None or not takes_dates(stored, told := crawl.told):
        return schemas.Dates(is_possible=False, since=None, until=None)
    wanted = wanted_of(stored, told)
    return schemas.Dates(is_possible=True, since=wanted.since, until=wanted.until)


@router.get(
    "/forms/{form}/source", response_class=Response, responses={200: {"content": {_TOML: {}}}}
)
def get_source(work: Work, crawl: Named, form: Id) -> Response:
    """The file that says how it is asked, for `smartcrawler crawl --source`."""
    with work.snapshot(crawl) as snapshot:
        stored = search_form(snapshot, _existing(snapshot, form))
    if stored is None:
        raise NotFoundError("only a search on the topic has a source file")
    saving = {"content-disposition": f'attachment; filename="{crawl.crawl.name}-{form[:8]}.toml"'}
    return Response(source_of(stored), media_type=_TOML, headers=saving)


@router.put("/forms/{form}/approval", response_model=schemas.Form)
async def decide_form(work: Work, crawl: Named, form: Id, approval: Approval) -> Json:
    """Declining a form stops its harvest or takes its approval back, and keeps what it gave."""
    await run_in_threadpool(get_form, work, crawl, form)
    await work.engine.call(work.supervisor.decide(crawl, form, approved=approval.approved))
    return await run_in_threadpool(get_form, work, crawl, form)


@router.get("/forms/{form}/queries", response_model=Listing[schemas.Query])
def list_queries(
    work: Work, crawl: Named, form: Id, cursor: Cursor = None, limit: Limit = 50
) -> Json:
    """In the order asked."""
    with work.snapshot(crawl) as snapshot:
        key = _existing(snapshot, form)
        page = counted_page(cursor, limit, lambda *part: queries_of_form(snapshot, key, *part))
        stored = search_form(snapshot, key)
    fields = fields_of(stored) if stored else []
    shown = [query | {"shown": in_captions(query["values"], fields)} for query in page["items"]]
    return page | {"items": shown}


@router.get("/forms/{form}/pages", response_model=Listing[schemas.Page])
def list_pages(
    work: Work, crawl: Named, form: Id, cursor: Cursor = None, limit: Limit = 50
) -> Json:
    """The form's archived result pages, in the order fetched."""
    with work.snapshot(crawl) as snapshot:
        key = _existing(snapshot, form)
        return counted_page(cursor, limit, lambda *part: pages_of_form(snapshot, key, *part))


def _existing(snapshot: Snapshot, form: str) -> int:
    """The form's id. Raises `NotFoundError` if it is not this crawl's."""
    return int(form_with_id(snapshot, int(form, 16))["id"], 16)
