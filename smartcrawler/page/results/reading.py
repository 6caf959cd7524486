"""A result page as the harvester sees it: how to go on, and what the site says of the query."""

from collections.abc import Mapping
from functools import partial

from smartcrawler.domain import Request
from smartcrawler.page.document import Document
from smartcrawler.page.obstacles import Obstacle, obstacle
from smartcrawler.page.pager.offers import Export, exports, larger_page
from smartcrawler.page.pager.pager import Pager
from smartcrawler.page.parse import Page, page_of
from smartcrawler.page.results import notices
from smartcrawler.page.results.bare_counts import counted_beside_list
from smartcrawler.page.results.complaints import complaints
from smartcrawler.page.results.confirmations import confirmations
from smartcrawler.page.results.failures import stated_failure
from smartcrawler.page.results.statements import hidden_elements, lowered, read_statements
from smartcrawler.page.results.totals import (
    Total,
    TotalKind,
    counting_lines,
    stated_pages,
    stated_total,
)
from smartcrawler_extractors.caching import cached_property

__all__ = ["Export", "ResultPage", "read_json_rows", "read_results"]

_ASKED_OF_EVERY_PAGE = (
    *("statements", "_worded_total", "_total", "next_request", "has_unusable_next"),
    *("capped", "says_empty", "confirmations"),
)


def read_results(document: Document, number: int = 1) -> "ResultPage":
    """`number` is the page's position in its query, from 1. Raises `PageError`."""
    said = ResultPage(document, number)
    if document.is_large:
        answers, of_document = document.read_by(partial(_answers, number=number))
        vars(said).update(answers)
        vars(document).update(of_document)
    else:
        _ = document.tree
    return said


def _answers(document: Document, number: int) -> tuple[dict[str, object], dict[str, object]]:
    """What a harvest will ask of a page and of its document. Anything else needs the tree again."""
    said = read_results(document, number)
    names = [*_ASKED_OF_EVERY_PAGE]
    if said.next_request:
        names += ("later_pages", *("larger_page", "exports") * (number == 1))
    elif not said.total:
        names += ("page", "obstacle", "complaints")
    own: dict[str, object] = {"title": document.title, "forms": document.forms}
    return {name: getattr(said, name) for name in names}, own


def read_json_rows(rows: str, url: str, number: int) -> "ResultPage":
    """An API's rows, as a JSON list. They come with no page that could say anything."""
    said = ResultPage(Document("", url), number)
    said.json_rows = rows
    return said


class ResultPage:
    """Each thing is worked out when it is first asked for."""

    json_rows = ""

    def __init__(self, document: Document, number: int) -> None:
        self.document = document
        self.number = number

    def release_tree(self) -> None:
        """A tree takes twenty times the room of its text. It is built again if it is needed."""
        for holder in ("_hidden", "_pager", "page"):
            vars(self).pop(holder, None)
        vars(self.document).pop("tree", None)

    @cached_property
    def _hidden(self) -> set[int]:
        return hidden_elements(self.document.tree)

    @cached_property
    def page(self) -> Page:
        return page_of(self.document)

    @cached_property
    def obstacle(self) -> Obstacle | None:
        return obstacle(self.page)

    @cached_property
    def statements(self) -> tuple[str, ...]:
        """Its distinct short lines that a visitor sees, without links and menus."""
        return read_statements(self.document.tree.body, self._hidden)

    @cached_property
    def _lines(self) -> list[str]:
        return [lowered(line) for line in self.statements]

    @cached_property
    def _counting(self) -> list[str]:
        return counting_lines(self._lines)

    @cached_property
    def _worded_total(self) -> Total | None:
        return stated_total(self._counting)

    @cached_property
    def _total(self) -> Total | None:
        if self._worded_total:
            return self._worded_total
        # A toolbar may show the count on a link that leads nowhere.
        pager = self._pager
        is_paged = self.number > 1 or bool(pager.offers_more or self._stated_pages)
        return stated_total(counting_lines(pager.idle_faces)) or counted_beside_list(
            pager.items, self._hidden, self._lines, is_paged=is_paged
        )

    @property
    def total(self) -> int | None:
        """The number of hits that the page states, or None if there is any doubt."""
        return self._total.count if self._total else None

    @property
    def total_kind(self) -> TotalKind | None:
        return self._total.kind if self._total else None

    @property
    def total_is_exact(self) -> bool:
        return self.total_kind == "exact"

    @property
    def shown(self) -> tuple[int, int] | None:
        """The 21 and 40 of "21–40 of 212"."""
        return self._total.shown if self._total else None

    @cached_property
    def _stated_pages(self) -> tuple[int | None, int] | None:
        return stated_pages(self._counting)

    @property
    def stated_pages(self) -> int | None:
        """The 12 of "Page 3 of 12"."""
        return self._stated_pages[1] if self._stated_pages else None

    @property
    def stated_number(self) -> int | None:
        """Its 3."""
        return self._stated_pages[0] if self._stated_pages else None

    @property
    def pages(self) -> int | None:
        """As stated, or else the highest number in the pager, which may be a window's last."""
        return self.stated_pages or self._pager.highest_number

    @cached_property
    def _pager(self) -> Pager:
        counts = bool(self._worded_total or self._stated_pages)
        shown = self._worded_total.shown if self._worded_total else None
        return Pager(self.document, self.number, self._hidden, shown, counts_hits=counts)

    @cached_property
    def next_request(self) -> Request | None:
        request = self._pager.next_request
        return None if request and self._is_past_the_end(request) else request

    @cached_property
    def has_unusable_next(self) -> bool:
        """It shows a live Next or a later page's number, of which no request can be made."""
        pager = self._pager
        return pager.next_request is None and pager.offers_more and not self._is_past_the_end(None)

    @cached_property
    def later_pages(self) -> Mapping[int, Request]:
        """The pager's entries beyond the next page, by their numbers."""
        return self._pager.later_pages

    def _is_past_the_end(self, request: Request | None) -> bool:
        """Many pagers leave "Next" alive on the last page."""
        if self._worded_total and self._worded_total.shown:
            return self._worded_total.ends_before(request)
        # "Page 1 of 1" is also the footer of a printed report.
        current, last = self._stated_pages or (None, 0)
        return current == last > 1

    @cached_property
    def capped(self) -> bool:
        """It says that there are more hits than it will show."""
        return notices.says_capped(self._lines, self.total)

    @cached_property
    def says_empty(self) -> bool:
        if self.next_request or self.total:
            return False
        # A site that refuses a broad query may go on to say that it found nothing.
        return (self.total == 0 or notices.says_empty(self._lines)) and not self.capped

    @cached_property
    def min_length(self) -> int | None:
        """The fewest characters that it asks for in a query."""
        return notices.asked_length(self._lines)

    @cached_property
    def expired(self) -> bool:
        """It says that the session, token or view state is no longer valid."""
        return notices.says_expired(self._lines)

    @property
    def _is_answer(self) -> bool:
        return bool(self._total or self.next_request or self.capped or self.says_empty)

    @cached_property
    def failure(self) -> str:
        """The words in which a page with no sign of results says that the server has failed."""
        return "" if self._is_answer else stated_failure(self.document.title, self._lines)

    @cached_property
    def complaints(self) -> tuple[str, ...]:
        """Messages that the query was not taken. Leave out those that the form's page has too."""
        if self.total or self.next_request:
            return ()
        found = complaints(self.document.tree, self._hidden, self.statements)
        return tuple(line for line in found if not notices.says_empty([lowered(line)]))

    @property
    def complaint(self) -> str:
        return next(iter(self.complaints), "")

    @cached_property
    def confirmations(self) -> tuple[str, ...]:
        """Lines which say that something was done. Leave out those that the form's page has too."""
        if (self.total and self.next_request) or not notices.may_confirm(self._lines):
            return ()
        return confirmations(self.document.tree, self._hidden, is_answer=self._is_answer)

    @property
    def confirms(self) -> str:
        return next(iter(self.confirmations), "")

    @cached_property
    def larger_page(self) -> Request | None:
        """The same results at the largest page size that its pager offers."""
        size = self._total.page_size if self._total else None
        return larger_page(self._pager.clickables, self.document.forms, self.document.url, size)

    @cached_property
    def exports(self) -> tuple[Export, ...]:
        return exports(self._pager.clickables, self.document.url)
