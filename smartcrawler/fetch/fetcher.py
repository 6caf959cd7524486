"""The process's one fetcher, which every crawl in it shares."""

from collections.abc import Callable
from typing import Self

from smartcrawler.domain import Json
from smartcrawler.fetch.book import HostBook
from smartcrawler.fetch.commons import Commons
from smartcrawler.fetch.cookies import CookieJar
from smartcrawler.fetch.visitor import Visitor
from smartcrawler.settings import Settings


class Fetcher:
    """Holds the pool, the pacing and the robots cache. Its settings give allow_net and proxy."""

    def __init__(self, settings: Settings, book: HostBook | None = None) -> None:
        self._settings = settings
        self._book = book

    async def __aenter__(self) -> Self:
        self._commons = Commons(self._settings, self._book)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._commons.transport.close()

    def visitor(
        self,
        settings: Settings,
        allows: Callable[[str], bool],
        spend: Callable[[], None],
        cookies: list[Json] | None = None,
    ) -> Visitor:
        """`allows` is the crawl's scope. `spend` is called before each request, and may raise."""
        return Visitor(self._commons, settings, allows, spend, CookieJar(cookies or ()))
