"""The answers of the API. Times are Unix seconds unless they are text."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from smartcrawler.service.options import Options
from smartcrawler.service.web.paging import Listing
from smartcrawler.sources.column_views import ColumnViews
from smartcrawler.store.tables.jobs import State
from smartcrawler.store.views.advice import Step
from smartcrawler.store.views.status import Ending

Values = dict[str, str | list[str]]


class Totals(BaseModel):
    requests: int
    sites: int
    forms: int
    records: int


class Point(Totals):
    seconds: float = Field(description="Time spent running until then.")


class Crawl(BaseModel):
    name: str
    state: State | Literal["queued"]
    topic: list[str]
    options: Options
    totals: Totals
    error: str
    created_at: float
    next_run_at: float | None = Field(description="The next refresh, or when a host's rest ends.")


class Listed(Crawl):
    ending: Ending | None = Field(description="What a `finished` crawl has come to.")


class Seeded(Crawl):
    warnings: list[str] = Field(description="The lines of `seeds` that were left out.")


class Terms(BaseModel):
    id: str
    text: str
    button: str = Field(description="What would be pressed.")


class AcceptedTerms(BaseModel):
    site: str
    page: str
    text: str
    button: str
    accepted_at: float


class Need(BaseModel):
    site: str
    page: str
    reason: str
    form: str | None
    awaits_approval: bool
    terms: Terms | None


class NearMiss(BaseModel):
    site: str
    title: str
    reason: str


class Cause(BaseModel):
    text: str
    advice: str
    step: Step
    site: str
    url: str
    form: str = Field(
        description="Like `site` and `url`, it is empty unless the step is about one."
    )


class Database(BaseModel):
    id: str
    name: str
    site: str
    page: str
    records: int
    completeness: Literal["complete", "partial", "unknown"]
    evidence: str


class Unchecked(BaseModel):
    form: str
    name: str
    site: str
    page: str
    reason: str
    is_setback: bool = Field(description="False at a limit, or if it was never read in full.")


class Refreshed(BaseModel):
    new: int
    changed: int
    gone: int
    doubtful: int = Field(description="Records that an earlier run may only have missed.")
    unchecked: list[Unchecked]


class Refresh(Refreshed):
    refresh: int
    at: float | None = Field(description="When its last database was checked.")


class Status(Refreshed):
    stop_reason: str
    requests: int = Field(description="Since the last refresh began, as the limits count them.")
    sites_found: int
    sites_visited: int
    sites_relevant: int
    sites_deep: int
    sites_waiting: int
    sites_left_out: int
    stops: dict[str, int]
    complete: int
    partial: int
    unknown: int
    databases: list[Database] = Field(description="The largest.")
    refreshes: int
    why_no_records: list[Cause] = Field(description="Once it has stopped with none.")
    needs_you: list[Need] = Field(description="The first 50.")
    forms_on_hold: int = Field(description="All that need you.")
    near_misses: list[NearMiss] = Field(description="Sites with a database, nearly on the topic.")
    accepted_terms: list[AcceptedTerms]
    nothing_reached: str | None = Field(description="Why no seed could be crawled, if none could.")


class Line(BaseModel):
    at: float
    level: str
    message: str


class Progress(Listed):
    status: Status
    timeline: list[Point]
    doing: dict[str, str] = Field(description="What each site in hand is busy with.")
    log: list[Line]


class Harvested(BaseModel):
    site: str
    kind: str
    records: int
    total: int | None
    total_is_estimate: bool | None
    requests: int


class Site(Harvested):
    rank: int
    url: str
    title: str
    relevant: bool | None
    marked: bool | None = Field(description="The user's own verdict.")
    deep: bool
    relevance: float
    keywords: list[str]
    forms: int
    seed: bool
    found_by: str
    found_on: str
    why: str
    pages: int
    stop: str
    stop_reason: str


class Form(Harvested):
    id: str
    name: str
    page: str
    action: str
    method: str
    searchable: bool
    safe: bool
    relevant: bool
    fields: list[str]
    status: str
    status_reason: str
    paused_by: str | None = Field(description="Its site's `stop`, or `crawl`, if it cannot go on.")
    is_harvested: bool = Field(description="At least in part.")
    next_step: Step | None
    coverage: float | None = Field(description="It is 1 only if the table is complete.")
    completeness: Literal["complete", "partial", "unknown"] | None
    evidence: str
    same_as: str | None = Field(description="The form that has given its records.")
    score: float
    reasons: list[str]
    approved: bool
    awaits_approval: bool


class FormField(BaseModel):
    name: str
    label: str
    choices: list[str] = Field(description="Empty if it takes any text.")
    values_key: str | None = Field(description="Where its values are in the option `values`.")


class Dates(BaseModel):
    is_possible: bool = Field(description="The form has a range of dates.")
    since: date | None
    until: date | None


class Query(BaseModel):
    number: int
    round: int
    values: dict[str, str]
    shown: dict[str, str] = Field(description="The same, in the captions of the site's form.")
    pages: int
    rows: int
    new: int
    total: int | None
    ending: str
    message: str
    purpose: str
    page: str | None = Field(description="Its last archived page, which shows how it ended.")


class Table(BaseModel):
    form: str
    name: str
    site: str
    title: str
    page: str
    records: int


class Record(BaseModel):
    id: str
    site: str
    form: str
    page: str = Field(description="The id of the archived page that it was read from.")
    url: str | None
    link: str
    fields: Values
    query: dict[str, str]
    fetched_at: str
    wrapper_version: int


class Matches(Listing[Record]):
    matches: int = Field(description="On all the pages.")


class Column(BaseModel):
    field: str
    name: str = Field(description="In downloads.")
    heading: str = Field(description="The name that it was given, or else the site's.")
    type: str
    note: str = Field(description="Why it is text, or what settled how it is read.")
    hidden: bool
    width: int = Field(description="In characters.")


class Columns(BaseModel):
    lists: list[str] = Field(description="Each is a table. The main one has no name.")
    columns: list[Column]
    views: ColumnViews


class Difference(BaseModel):
    field: str
    old: str | list[str] | None
    new: str | list[str] | None


class Change(BaseModel):
    sequence: int = Field(description="Give the highest that you have seen as `since`.")
    change: Literal["new", "changed", "gone"]
    refresh: int
    at: float
    differences: list[Difference]
    before: Values
    after: Values
    record: Record = Field(description="As it is now.")


class Page(BaseModel):
    id: str
    site: str
    form: str
    url: str
    query: dict[str, str]
    number: int
    fetched_at: float


class ReadyTopic(BaseModel):
    name: str
    keywords: list[str]
    seeds: list[str]


class Server(BaseModel):
    version: str
    scope: list[str]
    delay: float
    max_requests_per_site: int
    ceilings: dict[str, int] = Field(description="The limits that no crawl can raise.")
    fixed: dict[str, bool] = Field(description="The switches that no crawl can change.")
    needs_token: bool
    can_search: bool = Field(description="A topic alone is enough to start a crawl.")
    formats: list[str]
    topics: list[ReadyTopic]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
