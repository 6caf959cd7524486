"""A SearXNG instance. It knows no links, so centre pages are pages that mention the site."""

from collections.abc import Sequence

from smartcrawler.fetch.fetcher import Fetcher
from smartcrawler.fetch.providers.interface import Hit, ProviderError
from smartcrawler.fetch.providers.service import (
    Service,
    elsewhere,
    hits_of,
    name_of,
    plain_words,
    rows,
)
from smartcrawler.settings import Settings


class SearXNG:
    name = "SearXNG"

    def __init__(self, url: str, settings: Settings, fetcher: Fetcher) -> None:
        self._endpoint = url.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"
        self._service = Service(self.name, url, settings, fetcher, settings.delay)

    async def centre_pages(self, site_url: str) -> list[Hit]:
        site = name_of(site_url)
        return elsewhere(await self._search(f'"{site}" -site:{site}', 1), site_url)

    async def topic_pages(self, keywords: Sequence[str], page: int) -> list[Hit]:
        words = plain_words(keywords)
        return await self._search(" ".join(words[:32]), page) if words else []

    async def _search(self, query: str, page: int) -> list[Hit]:
        asked = {"q": query, "format": "json", "pageno": page}
        response = await self._service.get(self._endpoint, asked)
        if response.status == 403:
            cause = "it refuses to answer in JSON: add json to search.formats in its settings.yml"
            raise ProviderError(self.name, cause, final=True)
        answer = self._service.answer(response)
        if "results" not in answer:
            raise ProviderError(self.name, "its address is not that of a SearXNG", final=True)
        hits = hits_of(rows(answer, "results"), "content")
        if not hits and answer.get("unresponsive_engines"):
            raise ProviderError(self.name, "its search engines did not answer", final=False)
        return hits
