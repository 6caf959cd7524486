"""One parse of a page: a pure function from bytes to plain values that can be pickled."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from smartcrawler.page.document import Document, decode
from smartcrawler.page.forms.form import Form
from smartcrawler.page.links import Link, read_links
from smartcrawler.page.pager.clickables import read_clickables
from smartcrawler.page.pager.next_page import next_controls
from smartcrawler.page.scripted import needs_script
from smartcrawler.page.tree import PageError, addresses_of, attribute, build_tree
from smartcrawler_extractors.caching import cached_property

__all__ = [
    "Link",
    "Page",
    "PageError",
    "decode",
    "page_of",
    "parse_html",
    "parse_page",
]

MAX_TEXT = 20_000


class Wording(NamedTuple):
    text: str
    needs_script: bool


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    links: tuple[Link, ...]
    bad_links: int
    """How many addresses were skipped as malformed."""
    known_links: int
    """How many are left out of `links`, because the caller had them already."""
    forms: tuple[Form, ...]
    nofollow: bool
    html: str = field(repr=False)
    charset: str
    wording: Wording | None = field(repr=False, compare=False)
    """None if the page has no script and was only skimmed. Its text is then read afresh."""
    is_drawn: bool = False
    """By a browser."""
    is_json: bool = False
    """It only shows the beginning of an API's answer."""

    @property
    def text(self) -> str:
        """The description and the visible text, cut at `MAX_TEXT` characters."""
        return self._wording.text

    @property
    def needs_script(self) -> bool:
        return self.wording is not None and self.wording.needs_script

    @cached_property
    def _wording(self) -> Wording:
        if self.wording:
            return self.wording
        tree = build_tree(self.html)
        return _read_wording(tree, has_script=_strip_code(tree))

    @property
    def next_page(self) -> str | None:
        """Where the visible pager leads. Few callers ask, so each call reads the page afresh."""
        tree = build_tree(self.html)
        clickables = read_clickables(self.html, tree, addresses_of(tree, self.url, self.charset))
        shown = (c for c in next_controls(clickables, self.url) if c.node.tag != "link")
        return next((control.url for control in shown if control.url), None)


def parse_page(
    body: bytes, url: str, content_type: str = "", known: Container[str] | None = None
) -> Page:
    """`url` is where the body came from, after redirects. Raises `PageError`.

    Given `known` addresses, it only skims: links to those are left out, and the text is put off.
    For a large page it waits for a worker process.
    """
    charset, html = decode(body, content_type)
    document = Document(html, url, charset)
    if not document.is_large:
        return _read_page(document, document.tree, known)
    page = document.read_by(_read_whole)
    new = tuple(link for link in page.links if link.url not in (known or ()))
    return replace(page, links=new, known_links=len(page.links) - len(new))


def parse_html(html: str, url: str, charset: str = "utf-8") -> Page:
    return Document(html, url, charset).read_by(_read_whole)


def _read_whole(document: Document) -> Page:
    return _read_page(document, document.tree, None)


def page_of(document: Document) -> Page:
    """Leaves the document's tree as it is, for its other readers."""
    return _read_page(document, document.tree.clone(), None)


def _read_page(document: Document, tree: LexborHTMLParser, known: Container[str] | None) -> Page:
    """`tree` loses its scripts, styles and frames."""
    addresses, title, forms = document.addresses, document.title, document.forms
    has_script = _strip_code(tree)
    links = read_links(tree, addresses, known or ())
    is_skimmed = known is not None and not has_script  # with a script, its text will be asked for
    robots = ",".join(_meta(tree, "robots", "smartcrawler")).lower()
    return Page(
        url=document.url,
        title=title,
        links=links.found,
        bad_links=links.malformed,
        known_links=links.repeated,
        forms=forms,
        nofollow="nofollow" in robots or "none" in map(str.strip, robots.split(",")),
        html=document.html,
        charset=document.charset,
        wording=None if is_skimmed else _read_wording(tree, has_script=has_script),
    )


def _strip_code(tree: LexborHTMLParser) -> bool:
    """Whether the page had a script."""
    has_script = bool(tree.tags("script"))
    tree.strip_tags(["script", "style"] if has_script else ["style"], recursive=True)
    return has_script


def _meta(tree: LexborHTMLParser, *names: str) -> list[str]:
    named = (node for node in tree.tags("meta") if attribute(node, "name").lower() in names)
    return [attribute(node, "content") for node in named]


def _read_wording(tree: LexborHTMLParser, *, has_script: bool) -> Wording:
    tree.strip_tags(["iframe", "noembed", "noframes"], recursive=True)  # they hold raw markup
    description = next(iter(_meta(tree, "description")), "")
    body = tree.body.text(separator=" ", strip=True, skip_empty=True) if tree.body else ""
    visible = " ".join(body[: MAX_TEXT * 2].split()) if _is_ragged(body) else body
    return Wording(
        " ".join((*description.split(), visible)).strip()[:MAX_TEXT],
        needs_script(tree, visible, has_script=has_script),
    )


def _is_ragged(text: str) -> bool:
    """Looking is ten times as fast as splitting and joining text that is tidy already."""
    return any(space in text for space in ("\n", "\t", "\r", "\xa0", "  "))
