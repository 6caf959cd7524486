"""What every search service offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from smartcrawler.errors import SmartCrawlerError


@dataclass(frozen=True, slots=True)
class Hit:
    """Its URLs are well-formed and no more: scope, robots.txt and the guard all still apply."""

    url: str
    title: str = ""
    snippet: str = ""
    links: tuple[str, ...] = ()
    """The page's outward links, where the service knows them, which saves fetching it."""


class ProviderError(SmartCrawlerError):
    """The service failed. If that is `final`, asking again in this run is useless."""

    def __init__(self, provider: str, cause: str, *, final: bool) -> None:
        super().__init__(f"{provider}: {cause}")
        self.final = final


class Provider(Protocol):
    """An empty list means that there are no results. A failure is a ProviderError."""

    name: str

    async def centre_pages(self, site_url: str) -> list[Hit]:
        """Pages elsewhere that link to the site or, if they have no `links`, only mention it."""
        ...

    async def topic_pages(self, keywords: Sequence[str], page: int) -> list[Hit]:
        """Pages count from 1. Stop at the first that brings no new URL."""
        ...
