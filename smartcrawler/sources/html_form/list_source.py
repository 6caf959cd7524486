"""A list with a pager and no form: a database that can be asked only for everything."""

from urllib.parse import urlsplit

from smartcrawler.domain import Json, Request
from smartcrawler.page.document import Document
from smartcrawler.page.pager.pager import Pager as PagerOfPage
from smartcrawler.page.results import ResultPage as Said
from smartcrawler.page.results import read_results
from smartcrawler.sources.html_form.answers import Judge
from smartcrawler.sources.inputs import Inputs, Values
from smartcrawler.sources.source import Cursor, Exchange, NoResponseError, Outcome, ResultPage
from smartcrawler.sources.source_file import Pager
from smartcrawler.urls import site_of
from smartcrawler_extractors import ExtractionError, discover

_FEWEST_ROWS, _FEWEST_FIELDS_AT_HOME, _LONGEST_VALUE = 5, 3, 80


def is_paged_list(page: Document) -> bool:
    """A home page with older posts is none, and nor is a directory of other sites."""
    if PagerOfPage(page, 1, (), None, counts_hits=False).has_no_sign_of_more:
        return False
    if read_results(page, 1).next_request is None:
        return False
    try:
        rows = discover([page.html], lists_only=True).extract(page.html, page.url)
    except ExtractionError:
        return False
    values = [[value for values in row.values() for value in values] for row in rows]
    links = [[v for v in row if v.startswith(("http://", "https://"))] for row in values]
    texts = [[v for v in row if v not in own] for row, own in zip(values, links, strict=True)]
    is_data = (
        sum(
            len(row) >= _FEWEST_FIELDS_AT_HOME and max(map(len, row)) <= _LONGEST_VALUE
            for row in texts
        )
        > len(rows) / 2
    )
    outward = sum(any(site_of(link) != site_of(page.url) for link in row) for row in links)
    is_plain = urlsplit(page.url).path not in ("", "/") and outward <= len(rows) / 2
    return len(rows) >= _FEWEST_ROWS and (is_data or is_plain)


class ListSource:
    def __init__(self, url: str, pager: Pager | None = None) -> None:
        self.inputs = Inputs()
        self._url = url
        self._judge = Judge(pager)

    def session(self) -> Json:
        return {}

    def recall(self, own_page: Said) -> None:
        """Its own page is the first of the list, so nothing is to be told apart from it."""

    def open(self) -> Exchange:
        yield from ()
        return ResultPage(Outcome.EMPTY)

    def ask(self, values: Values, cursor: Cursor) -> Exchange:
        request = cursor.request or Request(self._url)
        try:
            response = yield request
        except NoResponseError as error:
            return ResultPage(error.outcome, str(error))
        return self._judge.judge(request, response, cursor, values)
