"""HTML to a parsed document, within limits that keep a hostile page from stalling the parser."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from smartcrawler_extractors.errors import PageLimitError

MAX_PAGE_CHARACTERS = 20_000_000
MAX_DEPTH = 512

# The parser's time is quadratic in nesting, so gross nesting is refused from the source alone.
# Tags that sloppy but honest pages leave open, and that the parser closes, are not counted.
_MAX_UNCLOSED_TAGS = 10_000
_CONTAINER_TAG = re.compile(
    r"<(/?)(?!(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr|path|use"
    r"|a|b|i|font|p|li|dd|dt|option|tr|td|th)[\s/>])[a-z][\w-]{0,40}[\s>]",
    re.IGNORECASE,
)


def parse(html: str) -> LexborHTMLParser:
    if len(html) > MAX_PAGE_CHARACTERS:
        raise PageLimitError(
            f"the page has {len(html):,} characters; the limit is {MAX_PAGE_CHARACTERS:,}"
        )
    if html.count("<") > _MAX_UNCLOSED_TAGS:
        depths = accumulate(
            (-1 if slash else 1 for slash in _CONTAINER_TAG.findall(html)),
            lambda depth, change: max(0, depth + change),
        )
        if max(depths, default=0) > _MAX_UNCLOSED_TAGS:
            raise too_deep()
    return LexborHTMLParser(html.removeprefix("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)


def too_deep() -> PageLimitError:
    return PageLimitError(f"the page's tags are nested more than {MAX_DEPTH} deep")
