"""One turn at a site. Each hop passes scope, the guard, robots.txt, pacing and the budget."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from urllib.parse import unquote

from smartcrawler.domain import Json, Request, Response
from smartcrawler.fetch.concurrency import ConcurrencyLimit
from smartcrawler.fetch.errors import (
    FetchError,
    HostRefusesError,
    HostRestingError,
    OutOfScopeError,
    RobotsForbiddenError,
    TimedOutError,
    TransportError,
)
from smartcrawler.fetch.politeness.pacing import Host
from smartcrawler.fetch.politeness.robots import MAX_ROBOTS_BYTES, RobotsRules
from smartcrawler.fetch.resources import Resources
from smartcrawler.fetch.retries import MAX_REFRESHES, RetryState
from smartcrawler.fetch.session.cookies import CookieJar
from smartcrawler.fetch.session.referrer import referrer_headers
from smartcrawler.fetch.session.refresh import refresh_of
from smartcrawler.fetch.transport import REDIRECTS, Exchange, Limits, user_agent
from smartcrawler.settings import Settings
from smartcrawler.urls import origin_of, registered_domain, resolve, site_of

_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
_HEAVY_PAGE_BYTES = 1_000_000
_BYTES_PER_SECOND_OF_REST = 25_000
_REST_PER_TIMEOUT = 4

Spend = Callable[[], Awaitable[None] | None]
"""Pays for one request, or raises. Only budgets that workers share have to be waited for."""
Fetch = Callable[[Request], Awaitable[Response]]
Gate = Callable[[Request, Response, Fetch], Awaitable[Response]]
"""Sees each answer before the caller does, and may fetch another in its place."""


class Visitor:
    def __init__(
        self,
        resources: Resources,
        settings: Settings,
        allows: Callable[[str], bool],
        spend: Spend,
        jar: CookieJar,
        concurrency: ConcurrencyLimit,
        seed_domain: str = "",
    ) -> None:
        self.settings = settings
        self.jar = jar
        self.burden = 0.0
        """Seconds to leave the site alone while others wait, for the time and work that it cost."""
        self.patience: Callable[[], float] = lambda: 0.0
        """How long to wait for a resting host's next page, rather than be told to come back."""
        self.gate: Gate | None = None
        self.pages = 0
        self._resources = resources
        self._allows = allows
        self._spend = spend
        self._concurrency = concurrency
        self._seed_domain = seed_domain
        self._own_headers = {
            "User-Agent": user_agent(settings),
            "Accept": _ACCEPT,
            "Accept-Language": settings.accept_language,
        }
        self._robots_failures: dict[str, FetchError] = {}

    def cookies(self) -> list[Json]:
        """Plain JSON, for the visitor of the site's next turn."""
        return self.jar.to_json()

    def beyond_scope(self) -> "Visitor":
        """The same visit, for the scripts and styles that a page loads from elsewhere."""
        return Visitor(
            self._resources, self.settings, lambda _: True, self._spend, self.jar, self._concurrency
        )

    async def fetch(
        self,
        request: Request,
        *,
        max_bytes: int | None = None,
        html_only: bool = False,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """The final response, of any status, after redirects and pages that only refresh.

        A body that was cut or skipped is `truncated`. Extra `headers` go only to the request's
        own site.
        """
        url = _normalised(request.url)
        if url != request.url:
            request = replace(request, url=url)
        limits = Limits(self.settings.timeout, max_bytes or self.settings.max_page_bytes, html_only)
        response = await self._travel(request, limits, headers or {}, for_robots=False)
        self.pages += html_only
        if self.gate is None:
            return response

        def fetch(other: Request) -> Awaitable[Response]:
            extra = headers if other is request else None
            other = replace(other, private_headers=request.private_headers)
            return self._travel(other, limits, extra or {}, for_robots=False)

        return await self.gate(request, response, fetch)

    async def may_fetch(self, url: str) -> bool:
        """By scope and robots.txt. Reading the latter can fail in the ways that `fetch` does."""
        url = _normalised(url)
        return self._allows(url) and (await self._rules(url)).allows(url)

    async def sitemaps(self, url: str) -> list[str]:
        """Those that robots.txt names. Fetching them passes every check, as for any link."""
        url = _normalised(url)
        named = (await self._rules(url)).sitemaps if self._allows(url) else []
        found = (resolve(text, f"{origin_of(url)}/") for text in named)
        return list(dict.fromkeys(filter(None, found)))

    async def _rules(self, url: str) -> RobotsRules:
        origin = origin_of(url)
        if origin in self._robots_failures:
            raise self._robots_failures[origin].with_traceback(None)
        try:
            return await self._resources.robots.rules(origin, self._download_robots)
        except (TransportError, OutOfScopeError) as error:
            self._robots_failures[origin] = error
            raise

    async def _download_robots(self, url: str) -> Response:
        limits = Limits(self.settings.timeout, MAX_ROBOTS_BYTES)
        return await self._travel(Request(url), limits, {"Accept": "*/*"}, for_robots=True)

    async def _travel(
        self, request: Request, limits: Limits, headers: Mapping[str, str], *, for_robots: bool
    ) -> Response:
        retry = self._resources.interrupted.pop(request) or RetryState(request)
        while True:
            at_home = site_of(retry.request.url) == site_of(request.url)
            private = _private_headers(request, retry.request.url, self.jar)
            extra = {**(headers if at_home else {}), **private}
            try:
                response = await self._hop(retry, limits, extra, for_robots)
            except HostRestingError:
                self._resources.interrupt(request, retry)
                raise
            except HostRefusesError as error:
                if at_home:
                    raise
                raise TransportError(f"{request.url} redirects elsewhere, and {error}") from None
            if response.status in REDIRECTS and "location" in response.headers:
                if for_robots and self._leads_to_no_rules(retry, response):
                    return response
                retry.follow(response)
            elif for_robots or not (refresh := await refresh_of(response)):
                return response
            elif len(retry.refreshed) < MAX_REFRESHES:
                await asyncio.sleep(retry.follow_refresh(refresh))
            elif request.method == "POST" or "?" in request.url:
                # Taken for its answer, the notice would pass for a search that found nothing.
                raise TransportError(f"{response.url} still asks us to wait")
            else:
                return response

    def _leads_to_no_rules(self, retry: RetryState, redirect: Response) -> bool:
        """A loop, or some outside page such as a login, means that there is no robots.txt."""
        url = resolve(redirect.headers["location"], redirect.url)
        if url is None or retry.is_looping():
            return True
        return not self._allows(url) and not url.partition("?")[0].endswith(".txt")

    async def _hop(
        self, retry: RetryState, limits: Limits, headers: Mapping[str, str], for_robots: bool
    ) -> Response:
        url = retry.request.url
        if not self._allows(url):
            raise OutOfScopeError(url)
        rules = None if for_robots else await self._rules(url)
        if rules and not rules.allows(url):
            raise RobotsForbiddenError(url)
        retries = self.settings.retries
        while True:
            try:
                response = await self._attempt(retry, limits, headers, rules)
            except TransportError as error:
                if not error.transient or retry.attempts >= retries:
                    raise
            else:
                # The robots cache has its own, slower, way of asking again.
                if for_robots or not retry.deserves_retry(response.status, retries):
                    return response
            await asyncio.sleep(retry.backoff())

    async def _attempt(
        self,
        retry: RetryState,
        limits: Limits,
        headers: Mapping[str, str],
        rules: RobotsRules | None,
    ) -> Response:
        request, resources = retry.request, self._resources
        try:
            address = await resources.address(
                request.url, limits.seconds, named_by_user=self._is_named(request.url)
            )
        except TransportError:
            # Uncounted, a network outage would fail every link of the site in an instant.
            if rules and not retry.attempts:
                async with resources.pacer.turn(request.url, site_of(request.url), 0, None) as host:
                    host.gave_no_answer()
            raise
        crawl_delay = rules.crawl_delay if rules else None
        delay, pausing = self.settings.delay, self._concurrency.pausing
        if delay or crawl_delay:
            pausing.add(self.jar)
        try:
            async with resources.pacer.turn(
                request.url, address, delay, crawl_delay, self.patience()
            ) as host:
                pausing.discard(self.jar)
                async with self._concurrency.in_flight:
                    exchange = await self._exchange(retry, limits, headers, host)
        finally:
            pausing.discard(self.jar)
        if limits.html_only and (size := len(exchange.response.body)) > _HEAVY_PAGE_BYTES:
            self.burden += size / _BYTES_PER_SECOND_OF_REST
        for set_cookie in exchange.set_cookies:
            self.jar.receive(request.url, set_cookie)
        return exchange.response

    def _is_named(self, url: str) -> bool:
        return bool(self._seed_domain) and registered_domain(url) == self._seed_domain

    async def _exchange(
        self, retry: RetryState, limits: Limits, headers: Mapping[str, str], host: Host
    ) -> Exchange:
        request = retry.request
        sent = self._headers(request, headers)
        transport = self._resources.transport(self._resources.proxies.for_url(request.url))
        if paying := self._spend():
            await paying
        try:
            exchange = await transport.send(request, sent, limits)
        except TransportError as error:
            self.burden += _REST_PER_TIMEOUT * limits.seconds * isinstance(error, TimedOutError)
            if not retry.attempts:
                host.gave_no_answer()
            raise
        host.answered(request, exchange.response, exchange.latency)
        return exchange

    def _headers(self, request: Request, extra: Mapping[str, str]) -> dict[str, str]:
        headers = self._own_headers | referrer_headers(request)
        headers |= {name.title(): value for name, value in extra.items()}
        if cookies := self.jar.header(request.url):
            headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), cookies)))
        if request.content_type:
            headers["Content-Type"] = request.content_type
        if b".faces.partial.ajax=true" in request.body:  # as JSF's own script says of such a body
            headers["Faces-Request"] = "partial/ajax"
        return headers


def _normalised(url: str) -> str:
    """One spelling for the scope, the guard and the socket: `0x7f.1` is 127.0.0.1 to all three."""
    normal = resolve(url, "about:blank")
    if normal is None:
        raise TransportError(f"{url[:200]!r} is not a web address")
    return normal


def _private_headers(request: Request, url: str, jar: CookieJar) -> Mapping[str, str]:
    """Only for their own site, and never in the clear if they were given for HTTPS."""
    if (private := request.private_headers) is None:
        return {}
    own = _normalised(private.url)
    is_downgrade = own.startswith("https:") and url.startswith("http:")
    if site_of(own) != site_of(url) or is_downgrade:
        return {}
    cookies = {one.name: unquote(one.value) for one in jar.for_url(request.referer or own)}
    return private.values | {
        header: text.replace("{{token}}", cookies[name])
        for header, (name, text) in private.from_cookies.items()
        if name in cookies and cookies[name].isprintable()
    }
