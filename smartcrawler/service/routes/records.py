"""Browsing and exporting records, and the feed of their changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, TextIO

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import Response
from pydantic import Field, StringConstraints, TypeAdapter

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.report import exports
from smartcrawler.report.output import Format
from smartcrawler.report.records.exporting import Records, Shape
from smartcrawler.service.browsing.index import Browsing, TableIndex
from smartcrawler.service.browsing.tables import Place, columns_of, page_of
from smartcrawler.service.feed import atom_feed
from smartcrawler.service.options import ID_PATTERN
from smartcrawler.service.routes.findings import SiteName
from smartcrawler.service.web import schemas
from smartcrawler.service.web.dependencies import Id, Named, Work
from smartcrawler.service.web.downloads import MEDIA_TYPES, Download, write_export
from smartcrawler.service.web.paging import (
    COUNT,
    Cursor,
    Limit,
    Listing,
    Whole,
    counted_page,
    cursor_for,
    place_in,
)
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.changes import listed_changes, listed_refresh
from smartcrawler.store.views.form_details import form_with_id, record_tables
from smartcrawler.store.views.forms import listed_forms
from smartcrawler.store.views.records import Selection, records_with_ids
from smartcrawler.store.views.searching import search_terms
from smartcrawler.store.views.sites import ranked_sites
from smartcrawler.store.views.tables import views_of

router = APIRouter(prefix="/api/crawls/{name}", tags=["Records"])

FormId = Annotated[str | None, Query(pattern=ID_PATTERN, description="Only this form's.")]
Search = Annotated[
    str | None, Query(max_length=200, description='Only those with all these words or "phrases".')
]
Part = Annotated[
    int | None, Query(alias="list", ge=0, lt=1000, description="Only this of the form's lists.")
]
Refresh = Annotated[int, Field(ge=1, lt=2**31)] | None
ExportFormat = Literal["csv", "tsv", "jsonl", "json", "xlsx", "parquet", "sqlite"]
_ATOM = "application/atom+xml"
_PLACE: TypeAdapter[Place] = TypeAdapter(tuple[Whole, str, float | str | None, Whole])


@router.get("/tables", response_model=Listing[schemas.Table])
def list_tables(work: Work, crawl: Named, cursor: Cursor = None, limit: Limit = 100) -> Json:
    """The forms that have records, the largest first. Each has its own fields."""
    tables = work.recalled(crawl, "tables", record_tables)
    return counted_page(cursor, limit, lambda skip, most: tables[skip : skip + most])


@dataclass(frozen=True, slots=True)
class _View:
    form: FormId = None
    part: Part = None
    search: Search = None
    filters: Annotated[
        list[Annotated[str, StringConstraints(max_length=500)]] | None,
        Query(
            alias="filter",
            max_length=50,
            description="`FIELD:TEXT`. In place of a part of the value, give `=` and all of it, "
            "or for numbers and dates `>100`, `<=2020-06` or `10..20`.",
        ),
    ] = None
    sort: Annotated[str | None, Query(max_length=300, description="A field of `form`.")] = None
    descending: bool = False

    def browsing(self, indexes: Sequence[TableIndex]) -> Browsing:
        search_terms(self.search or None)
        fields = [name for index in indexes for name in index.view.fields]
        if (self.sort or self.filters) and not self.form:
            raise InputError("sort, filter: also give a form, since each has its own fields")
        if self.sort and indexes and self.sort not in fields:
            raise InputError(f"sort: there is no field {self.sort!r}, only {', '.join(fields)}")
        filters = []
        for typed in self.filters if self.filters and indexes else ():
            if not (named := [name for name in fields if typed.startswith(f"{name}:")]):
                raise InputError(f"filter: begin it with one of {', '.join(fields)}, and a colon")
            name = max(named, key=len)
            filters.append((name, typed[len(name) + 1 :]))
        return Browsing(self.search or None, filters, self.sort, self.descending)


View = Annotated[_View, Depends()]


@router.get("/records", response_model=schemas.Matches)
def list_records(
    work: Work,
    crawl: Named,
    view: View,
    offset: Annotated[int, Query(ge=0, lt=2**53, description="Matches to pass over.")] = 0,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Json:
    """Sorted by each column's type. The first search of a table waits for its index."""
    after = place_in(cursor, _PLACE)
    indexes = work.indexed(crawl, view.form, view.part)
    page = page_of(indexes, view.browsing(indexes), after, offset * (not after), limit)
    with work.snapshot(crawl) as snapshot:
        found = records_with_ids(snapshot, page.ids)
    items = [found[key] for key in page.ids if key in found]
    return {"items": items, "matches": page.matches, "next": page.next and cursor_for(page.next)}


@router.get("/forms/{form}/columns", response_model=schemas.Columns)
def get_columns(work: Work, crawl: Named, form: Id, part: Part = None) -> Json:
    """A table's columns with their types, as downloads have them."""
    indexes = work.indexed(crawl, form)
    with work.snapshot(crawl) as snapshot:
        views = views_of(snapshot, int(form, 16))
    return {
        "lists": [index.view.stored.list_name for index in indexes],
        "columns": [c for index in indexes[part or 0 :][:1] for c in columns_of(index.view)],
        "views": views,
    }


@router.put("/forms/{form}/columns", status_code=204)
async def set_columns(work: Work, crawl: Named, form: Id, views: ColumnViews) -> None:
    """Name, hide, order or type a table's columns. No record is changed by this."""
    await work.engine.call(work.supervisor.show_columns(crawl, form, views))


async def _numbered(work: Work) -> None:
    await work.engine.call(work.supervisor.number_changes())


@router.get(
    "/changes.atom",
    response_class=Response,
    responses={200: {"content": {_ATOM: {}}}},
    dependencies=[Depends(_numbered)],
)
def changes_feed(work: Work, crawl: Named, request: Request) -> Response:
    """The latest changes, for a feed reader. It may give the token as a password."""
    with work.snapshot(crawl) as snapshot:
        return Response(atom_feed(snapshot, str(request.url)), media_type=_ATOM)


@router.get("/refreshes", response_model=Listing[schemas.Refresh])
def list_refreshes(
    work: Work, crawl: Named, form: FormId = None, cursor: Cursor = None, limit: Limit = 20
) -> Json:
    """What each refresh found and what it could not check, the latest first."""
    with work.snapshot(crawl) as snapshot:
        numbers = range(snapshot.crawl.round, 0, -1)
        return counted_page(
            cursor,
            limit,
            lambda skip, most: [
                listed_refresh(snapshot, number, int(form, 16) if form else None)
                for number in numbers[skip : skip + most]
            ],
        )


@router.get("/changes", response_model=Listing[schemas.Change], dependencies=[Depends(_numbered)])
def list_changes(
    work: Work,
    crawl: Named,
    since: Annotated[int, Query(ge=0, lt=2**53, description="A change's `sequence`.")] = 0,
    newest_first: bool = False,
    refresh: Annotated[Refresh, Query(description="Only this one's.")] = None,
    form: FormId = None,
    cursor: Cursor = None,
    limit: Limit = 50,
) -> Json:
    """The records that refreshes found new, changed or gone."""
    last = place_in(cursor, COUNT)
    with work.snapshot(crawl) as snapshot:
        only = {"refresh": refresh, "form_id": int(form, 16) if form else None}
        found = listed_changes(snapshot, since, last, limit + 1, newest_first=newest_first, **only)
    after = cursor_for(found[limit - 1]["sequence"]) if found[limit:] else None
    return {"items": found[:limit], "next": after}


@router.get(
    "/export/{what}",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export(
    work: Work,
    crawl: Named,
    what: Literal["records", "changes", "sites", "forms"],
    view: View,
    kind: Annotated[ExportFormat, Query(alias="format")] = "csv",
    site: SiteName = None,
    merge: Annotated[bool, Query(description="Join matching columns across sites.")] = False,
    raw: Annotated[bool, Query(description="Every value as the site showed it.")] = False,
    refresh: Annotated[Refresh | Literal["all"], Query(description="Of `changes`.")] = None,
) -> Response:
    """A file as the command line writes it, streamed, with the records that `/records` lists.

    `changes` are the latest refresh's, unless `refresh` names another or `all`.
    """
    form, is_arranged = view.form, view.filters or view.sort or view.part is not None
    if is_arranged and not (form and what == "records"):
        raise InputError("list, sort, filter: these are for the records of one form")

    def exporter(snapshot: Snapshot) -> Callable[[Format, exports.Target], None]:
        host = form_with_id(snapshot, int(form, 16))["site"] if form else site
        sites = [f"http://{host}"] if host else []
        if what == "sites":
            return partial(exports.export, what, lambda: ranked_sites(snapshot))
        if what == "forms":
            return partial(exports.export, what, lambda: listed_forms(snapshot, sites))
        selection = Selection(sites, view.search or None, what == "changes", form or "")
        if refresh:
            selection = replace(selection, since=0.0, refresh=None if refresh == "all" else refresh)
        if form and is_arranged:
            indexes = work.indexes.current(snapshot, form, view.part)
            browsing = view.browsing(indexes)
            chosen = {
                i.view.stored.key: [hit.record_id for hit in i.hits(browsing)] for i in indexes
            }
            selection = replace(selection, search=None, chosen=chosen)
        return Records(snapshot, selection, Shape(merge, raw)).export

    def write(stream: TextIO) -> None:
        with work.snapshot(crawl) as snapshot:
            write_export(exporter(snapshot), Format(kind), stream)

    return Download(f"{crawl.crawl.name}-{what}", Format(kind), write)
