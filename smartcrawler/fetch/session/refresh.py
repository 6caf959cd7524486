"""Pages that only lead on, by `<meta http-equiv=refresh>` or the Refresh header."""

import asyncio
import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from smartcrawler.domain import Response
from smartcrawler.page.forms.captions import ancestors
from smartcrawler.page.parse import decode
from smartcrawler.page.tree import PageError, addresses_of, attribute, build_tree
from smartcrawler_extractors.isolation import is_large

SOON = 15
"""Seconds. A later refresh of a page with content is a session's time limit, or keeps it fresh."""
LONGEST_WAIT = 60

_LOOKED_AT = 64 * 1024
_MENTION = re.compile(rb"""equiv\s*=\s*["']?refresh""")
_DIRECTIVE = re.compile(
    r"\s*(\d{1,9}|(?=\.))[\d.]*(?:\s*[;,\s]\s*(?:url\s*=\s*)?(.*))?", re.I | re.S
)
_LONGEST_NOTICE = 300
_AROUND_THE_CONTENT = ["head", "script", "style", "noscript", "nav", "header", "footer", "a"]


class Refresh(NamedTuple):
    seconds: int
    url: str


async def refresh_of(response: Response) -> Refresh | None:
    """Where a visitor is taken without having read or done anything on this page."""
    header = response.headers.get("refresh")
    if not response.ok or not response.is_html:
        return None
    if header is None and not _MENTION.search(response.body[:_LOOKED_AT].lower()):
        return None
    if is_large(response.body):
        return await asyncio.to_thread(_read_refresh, response, header)
    return _read_refresh(response, header)


def _read_refresh(response: Response, header: str | None) -> Refresh | None:
    charset, html = decode(response.body, response.content_type)
    try:
        tree = build_tree(html)
    except PageError:
        return None
    found = _DIRECTIVE.fullmatch(header or _meta_content(tree))
    if not found:
        return None
    seconds, target = int(found[1] or 0), _unquoted(found[2] or "")
    url = addresses_of(tree, response.url, charset).link(target) if target else response.url
    if url is None:
        return None
    if url == response.url:
        follows = seconds <= SOON and _is_notice(tree)
    else:
        follows = seconds <= 1 or (
            _is_notice(tree) if seconds > SOON else not _has_list_or_form(tree)
        )
    return Refresh(seconds, url) if follows and seconds <= LONGEST_WAIT else None


def _meta_content(tree: LexborHTMLParser) -> str:
    """One in `<noscript>` leads a browser without scripts to a page that asks for them."""
    metas = tree.css("meta[http-equiv=refresh i][content]")
    live = (meta for meta in metas if all(up.tag != "noscript" for up in ancestors(meta)))
    return next((attribute(meta, "content") for meta in live), "")


def _unquoted(text: str) -> str:
    return text[1:].partition(text[0])[0] if text.startswith(("'", '"')) else text.strip()


def _has_list_or_form(tree: LexborHTMLParser) -> bool:
    """Three rows of data, or more to fill in than a site's own search box."""
    rows = tree.css("tr > td:nth-child(3)")
    fields = tree.css("select, input:not([type=hidden i], [type=submit i], [type=image i])")
    return len(rows) >= 3 or len(fields) >= 2


def _is_notice(tree: LexborHTMLParser) -> bool:
    """It says little more than "please wait". The tree is used up."""
    if _has_list_or_form(tree):
        return False
    tree.strip_tags(_AROUND_THE_CONTENT, recursive=True)
    text = tree.body.text(separator=" ") if tree.body else ""
    return len(" ".join(text.split())) <= _LONGEST_NOTICE
