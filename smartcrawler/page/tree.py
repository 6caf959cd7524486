"""From text to a tree, and the ways of reading a tree that the rest of the package shares."""

from collections.abc import Iterator
from itertools import islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartcrawler.errors import InputError
from smartcrawler.page.addresses import Addresses
from smartcrawler.page.forms.captions import ancestors
from smartcrawler.page.forms.reading import prepare
from smartcrawler.urls import resolve
from smartcrawler_extractors.errors import PageLimitError
from smartcrawler_extractors.parsing import parse_safely

_CONTROL_CHARACTERS = dict.fromkeys((*range(9), *range(14, 27), *range(28, 32)))
_MAX_ATTRIBUTE = 300
_SNIFFED_CHARACTERS = 1024


class PageError(InputError):
    """A body that cannot be read as a web page."""


def build_tree(html: str) -> LexborHTMLParser:
    if _is_binary(html[:_SNIFFED_CHARACTERS]):
        raise PageError("it is binary data, not a web page")
    try:
        return parse_safely(prepare(html))
    except PageLimitError as error:
        raise PageError(str(error)) from error


def _is_binary(start: str) -> bool:
    if start.startswith("%PDF-"):
        return True
    # Real pages carry a stray NUL now and then; in compressed data a tenth of the bytes are such.
    return len(start) - len(start.translate(_CONTROL_CHARACTERS)) > 2 + len(start) // 25


def addresses_of(tree: LexborHTMLParser, url: str, charset: str) -> Addresses:
    base = next((node for node in tree.tags("base") if "href" in node.attrs), None)
    return Addresses(url, (base and resolve(attribute(base, "href"), url)) or url, charset)


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def short_attribute(node: LexborNode, name: str) -> str:
    """Cut to a length that is safe to match patterns against."""
    return attribute(node, name)[:_MAX_ATTRIBUTE]


def enclosing(node: LexborNode, levels: int) -> Iterator[LexborNode]:
    """The nearest elements around the node, short of the body, whose classes describe the page."""
    return takewhile(lambda up: up.tag not in ("body", "html"), islice(ancestors(node), levels))
