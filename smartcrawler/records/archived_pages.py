"""The pages that a form has given, to learn from and to read again."""

from smartcrawler.domain import Response
from smartcrawler.records.page import Page
from smartcrawler.records.stored import PageKind, Storage, StoredPage

Sampled = tuple[StoredPage, Page]

_SAMPLE_PAGES = 10
_KEPT_PARSED = 12
"""Learning begins with the first pages, so those are not read anew each time."""
_LARGEST_KEPT = 300_000
_RESULTS = (PageKind.RESULTS, PageKind.BROKEN_OFF)


class ArchivedPages:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self.results: list[StoredPage] = []
        self.exports: list[StoredPage] = []
        self.productive = 0
        """How many of the result pages have rows."""
        self.last_productive_round = 0
        self._form_page: StoredPage | None = None
        self._sequence = 0
        self._asked: dict[int, tuple[str, ...]] = {}
        self._parsed: dict[int, Page] = {}

    async def load(self) -> None:
        self._asked = await self._storage.values_of_queries()
        for stored in await self._storage.pages():
            self._sequence = stored.sequence
            self.add(stored, None)

    def next_sequence(self) -> int:
        self._sequence += 1
        return self._sequence

    def add(self, stored: StoredPage, page: Page | None) -> None:
        if stored.kind == PageKind.FORM:
            self._form_page = stored
        elif stored.kind == PageKind.EXPORT:
            self.exports.append(stored)
        elif stored.kind in _RESULTS:
            self.results.append(stored)
            self.productive += bool(stored.rows)
            self.last_productive_round = stored.round if stored.rows else self.last_productive_round
        if page and stored.kind in _RESULTS:
            for earlier in self._parsed.values():
                earlier.release_trees()
            self._asked[stored.query_id] = page.asked
            if stored.rows and len(self._parsed) < _KEPT_PARSED and len(page.html) < _LARGEST_KEPT:
                self._parsed[stored.sequence] = page

    def response(self, stored: StoredPage) -> Response:
        return self._storage.read_archived(stored.location)

    def read(self, stored: StoredPage) -> Page:
        if page := self._parsed.get(stored.sequence):
            return page
        page = Page.archived(self.response(stored), stored.number, stored.fetched_at)
        page.asked = self._asked.get(stored.query_id, ())
        page.is_broken_off = stored.kind == PageKind.BROKEN_OFF
        return page

    def form_page(self) -> Page | None:
        return self.read(self._form_page) if self._form_page else None

    def sample(self, *, any_page: bool = False) -> list[Sampled]:
        whole = [page for page in self.results if page.kind == PageKind.RESULTS]
        pages = [page for page in whole if page.rows] or (self.results if any_page else [])
        if len(pages) > _SAMPLE_PAGES:  # single hits would crowd out the lists
            pages = [page for page in pages if page.rows > 1] or pages
        step = max(1, -(-len(pages) // _SAMPLE_PAGES))
        return [(page, self.read(page)) for page in pages[::step]]
