"""Fetching one page of a site, for locating and exploring."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import partial
from html import escape

from smartcrawler.crawl.large_pages import in_thread
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.domain import PrivateHeaders, Request, Response
from smartcrawler.fetch.errors import (
    AddressRefusedError,
    OutOfScopeError,
    RenderError,
    RobotsForbiddenError,
    TransportError,
    require_page,
)
from smartcrawler.fetch.transport import PRODUCT
from smartcrawler.page.parse import MAX_TEXT, Page, PageError, parse_html, parse_page
from smartcrawler.page.results.failures import bare_failure
from smartcrawler.sources.json_api.learning.unaided import ASKS_FOR_JSON
from smartcrawler_extractors.isolation import is_large

PAGE_FAILURES = (
    AddressRefusedError,
    OutOfScopeError,
    PageError,
    RobotsForbiddenError,
    TransportError,
)
"""What fails one page. Anything else ends the turn."""
_MAY_BE_JSON = re.compile("json|text/plain|/(?:atom.)?xml")
_ROWS = re.compile(r"\}\s*,\s*\{")


class ErrorPageError(TransportError):
    def __init__(self, response: Response, words: str) -> None:
        super().__init__(f'{response.url} answered with an error page: "{words}"')


async def fetch_page(
    turn: Turn,
    url: str,
    referer: str = "",
    known: Container[str] | None = None,
    headers: PrivateHeaders | None = None,
) -> Page:
    """With a browser, a page that leaves everything to its scripts is drawn as well.

    Given `known` addresses, it only skims the page, and leaves out the links to those.
    """
    request = Request(url, referer=referer, private_headers=headers)
    response = await turn.visitor.fetch(request, html_only=True)
    if turn.site.seed and not referer and (api := await _as_an_api(turn, request, response)):
        return api
    page = await _parsed(response, known)
    if turn.context.browser.lacking or page.forms or not page.needs_script:
        return page
    try:
        drawn = await turn.context.browser.render(turn.visitor, Request(page.url))
        return replace(await _parsed(drawn, known), is_drawn=True)
    except RenderError as error:
        log.warning("%s: %s", turn.site.name, error)
        return page


async def _as_an_api(turn: Turn, request: Request, first: Response) -> Page | None:
    """An API may show a browser a page or XML, and give JSON only to those who ask for it."""
    varies = "accept" in re.split(r"\s*,\s*", first.headers.get("vary", "").lower())
    if not first.ok or not (varies or _MAY_BE_JSON.search(first.media_type)):
        return None
    response = await turn.visitor.fetch(request, max_bytes=MAX_TEXT, headers=ASKS_FOR_JSON)
    text = response.body.decode(errors="replace").lstrip("\ufeff \r\n\t")
    has_rows = _ROWS.search(text) or not first.is_html
    if not (response.ok and text.startswith(("{", "[")) and has_rows):
        return None
    return replace(parse_html(f"<pre>{escape(text)}</pre>", response.url), is_json=True)


async def _parsed(response: Response, known: Container[str] | None) -> Page:
    require_page(response)
    parse = partial(parse_page, response.body, response.url, response.content_type, known)
    page = await in_thread(parse, is_large=True) if is_large(response.body) else parse()
    if failure := bare_failure(page):
        raise ErrorPageError(response, failure)
    if response.truncated:
        log.warning("only the first %d bytes of %s were read", len(response.body), response.url)
    return replace(page, nofollow=True) if _says_nofollow(response) else page


def _says_nofollow(response: Response) -> bool:
    """A directive may be meant for one crawler, as in `otherbot: nofollow`."""
    directives = response.headers.get("x-robots-tag", "").lower().split(",")
    return any(
        agent.strip() in ("", PRODUCT.lower()) and {"nofollow", "none"} & set(words.split())
        for agent, _, words in (directive.rpartition(":") for directive in directives)
    )
