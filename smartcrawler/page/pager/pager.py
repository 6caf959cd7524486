"""One page's pager: the way to the next page, and to those beyond it."""

from collections.abc import Container

from selectolax.lexbor import LexborNode

from smartcrawler.domain import Request
from smartcrawler.page.document import Document
from smartcrawler.page.lists import SMALLEST_PAGE, is_page_of_records, longest_list
from smartcrawler.page.pager.clickables import Clickable, read_clickables
from smartcrawler.page.pager.menus import by_page_menu
from smartcrawler.page.pager.next_page import Candidate, next_candidates, surest
from smartcrawler.page.pager.numbers import numbers_beside
from smartcrawler.page.pager.requests import request_for
from smartcrawler.page.scripts.primefaces import Paginator
from smartcrawler_extractors.caching import cached_property

_PAGES_AHEAD = 3


class Pager:
    def __init__(
        self,
        document: Document,
        number: int,
        hidden: Container[int],
        shown: tuple[int, int] | None,
        *,
        counts_hits: bool,
    ) -> None:
        """`shown` is the range of hits that the page states."""
        self._document = document
        self._number = number
        self._hidden = hidden
        self._shown = shown
        self._counts_hits = counts_hits

    @cached_property
    def items(self) -> list[LexborNode]:
        return longest_list(self._document.tree, self._hidden)

    @cached_property
    def _lists_hits(self) -> bool:
        """It counts its hits or pages, or shows a list, as no step of a wizard does."""
        return self._counts_hits or is_page_of_records(self.items)

    @cached_property
    def clickables(self) -> list[Clickable]:
        return read_clickables(self._document.html, self._document.tree, self._document.addresses)

    @cached_property
    def _candidates(self) -> list[Candidate]:
        return next_candidates(self.clickables, self._document.url, self._number)

    @property
    def has_no_sign_of_more(self) -> bool:
        """Quicker than `next_request`, and true of most pages that are no lists."""
        return not (self._candidates or self._paginator or self._document.tree.tags("select"))

    @cached_property
    def _next_controls(self) -> list[Clickable]:
        url, number = self._document.url, self._number
        if (found := surest(self._candidates, url)) or not self._candidates:
            return found
        # A link that says little is enough if it asks for the row after this page's last.
        last = self._shown[1] if self._shown else len(self.items) * number
        offsets = {str(last), str(last + 1)}
        return surest(self._candidates, url, offsets) if last >= SMALLEST_PAGE else []

    @cached_property
    def _paginator(self) -> Paginator | None:
        return max(Paginator.all_in(self._document.html), key=lambda p: p.row_count, default=None)

    @property
    def idle_faces(self) -> list[str]:
        """What is written on links with a figure that lead nowhere."""
        counting = (c for c in self.clickables if c.face[:1].isdigit() and " " in c.face)
        return [c.face for c in counting if c.disabled or c.url == self._document.url]

    def _request(self, control: Clickable) -> Request | None:
        return request_for(control, self._document, lists_hits=not control.url and self._lists_hits)

    @cached_property
    def next_request(self) -> Request | None:
        if self._paginator:
            return self._paginator.request(self._document, self._paginator.page + 1)
        request = next(filter(None, map(self._request, self._next_controls)), None)
        if request is None and self._document.tree.tags("select"):
            return by_page_menu(self._document, self._number)
        return request

    @property
    def offers_more(self) -> bool:
        if self._paginator:
            return self._paginator.page + 1 < self._paginator.pages
        shown = [control for control in self._next_controls if not control.is_within(self._hidden)]
        if any(control.url or control.script or control.submits for control in shown):
            return True
        # A Next that leads nowhere we can see may be a dead one, as it is after the last number.
        return bool(shown) and (self.highest_number or self._number + 1) > self._number

    @cached_property
    def _numbered(self) -> dict[int, Clickable]:
        return numbers_beside(self._next_controls, self.clickables)

    @property
    def highest_number(self) -> int | None:
        if self._paginator:
            return self._paginator.pages
        return max(self._number, *self._numbered) if self._numbered else None

    @cached_property
    def later_pages(self) -> dict[int, Request]:
        if widget := self._paginator:
            pages = range(widget.page + 2, widget.page + 2 + _PAGES_AHEAD)
            return {at + 1: asked for at in pages if (asked := widget.request(self._document, at))}
        later = sorted(number for number in self._numbered if number > self._number + 1)
        return {n: request for n in later if (request := self._request(self._numbered[n]))}
