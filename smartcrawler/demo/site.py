"""What the demo's sites have in common: a look, a log, and forms that no crawler should submit."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

import jinja2
from aiohttp import web

from smartcrawler.demo.records import Record

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("smartcrawler.demo"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_NOT_SEARCHES = {
    "/session": "submitted a login form",
    "/messages": "submitted a contact form",
    "/newsletter": "submitted a newsletter form",
}


@dataclass(frozen=True, slots=True)
class Visit:
    site: str
    method: str
    path: str
    """With the query string."""
    time: float
    fault: str | None
    """What a good guest would not have done, if anything."""


@dataclass(frozen=True, slots=True)
class Site:
    name: str
    title: str
    blurb: str
    colour: str
    about: str
    routes: Callable[["Site"], list[web.RouteDef]]
    entrance: tuple[str, str] | None = None
    """The path and the caption of the link to its database."""
    records: Sequence[Record] = ()
    disallowed: str = "/staff/"
    neighbours: Mapping[str, str] = field(default_factory=dict)
    """Every site's URL, by name."""

    def render(self, template: str, status: int = 200, **values: object) -> web.Response:
        html = _TEMPLATES.get_template(f"{template}.html").render(site=self, **values)
        return web.Response(text=html, status=status, content_type="text/html")

    def showing(self, template: str, **values: object) -> Handler:
        async def show(_: web.Request) -> web.Response:
            return self.render(template, 200, **values)

        return show

    def application(self, log: list[Visit]) -> web.Application:
        @web.middleware
        async def record_visit(request: web.Request, handler: Handler) -> web.StreamResponse:
            fault = _NOT_SEARCHES.get(request.path)
            if request.path.startswith(self.disallowed):
                fault = "ignored robots.txt"
            log.append(Visit(self.name, request.method, request.path_qs, time.time(), fault))
            if request.path in _NOT_SEARCHES:
                raise web.HTTPForbidden(text="This form is only for show.")
            return await handler(request)

        async def robots(_: web.Request) -> web.Response:
            return web.Response(text=f"User-agent: *\nDisallow: {self.disallowed}\n")

        common = [
            web.get("/", self.showing("home")),
            web.get("/contact", self.showing("contact")),
            web.get("/login", self.showing("login")),
            web.get("/robots.txt", robots),
        ]
        application = web.Application(middlewares=[record_visit])
        # A site's own route replaces the common one of the same address.
        application.add_routes({(r.method, r.path): r for r in common + self.routes(self)}.values())
        return application


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of a query's hits."""

    rows: Sequence[Record]
    number: int
    pages: int
    first: int
    total: int


def listing(hits: Sequence[Record], size: int, asked: object = "1") -> Listing:
    pages = max(1, -(-len(hits) // size))
    wanted = str(asked)[:6]
    number = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    start = (number - 1) * size
    return Listing(hits[start : start + size], number, pages, start + 1, len(hits))


def matching(records: Sequence[Record], query: str) -> list[Record]:
    """The records that hold every word of the query."""
    words = query.lower().split()
    return [r for r in records if all(word in " ".join(r.values()).lower() for word in words)]


def record_at(request: web.Request, records: Sequence[Record], key: str) -> Record:
    """The record that the last part of the path names."""
    for record in records:
        if record[key] == request.match_info["key"]:
            return record
    raise web.HTTPNotFound
