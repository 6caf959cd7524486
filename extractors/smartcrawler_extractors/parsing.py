"""HTML to a parsed document, within limits that keep a hostile page from stalling the parser."""

import re
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from smartcrawler_extractors.errors import PageLimitError
from smartcrawler_extractors.isolation import is_large, isolated, needs_isolating, parsing_within

MAX_PAGE_CHARACTERS = 20_000_000
MAX_DEPTH = 512

_SECONDS_TO_PARSE, _CHARACTERS_A_SECOND = 1.0, 2_000_000
"""The parser is ten times as fast, unless nesting makes its time quadratic."""
_GROSS_DEPTH = 10_000
_DEPTH_TAKEN_EVERY = 1_000
_LEFT_OUT = "script, style, template, svg, iframe, noembed, noframes"
_COMMENT_START = re.compile(r"<(?:!--|\?)")


def check_size(page: str) -> None:
    if len(page) > MAX_PAGE_CHARACTERS:
        raise PageLimitError(
            f"the page has {len(page):,} characters; the limit is {MAX_PAGE_CHARACTERS:,}"
        )


def parse(html: str) -> LexborHTMLParser:
    check_size(html)
    return parse_safely(html.removeprefix("\ufeff"))


def parse_safely(html: str) -> LexborHTMLParser:
    """A large page is tried in a worker process first. Raises `PageLimitError`."""
    if not is_large(html):
        return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    if needs_isolating(html):
        isolated(_try_parsing, html)
    with parsing_within(_SECONDS_TO_PARSE + len(html) / _CHARACTERS_A_SECOND):
        tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    sampled = islice(tree.root.traverse(), 0, None, _DEPTH_TAKEN_EVERY) if tree.root else ()
    if any(map(_is_grossly_deep, sampled)):
        raise PageLimitError(f"the page's tags are nested too deeply: over {_GROSS_DEPTH:,} levels")
    return tree


def _try_parsing(html: str) -> None:
    parse_safely(html)


def _is_grossly_deep(node: LexborNode | None) -> bool:
    for _ in range(_GROSS_DEPTH):
        if node is None:
            return False
        node = node.parent
    return True


def normal_form(document: LexborHTMLParser) -> str:
    """The parsed page written back as HTML, which is far quicker to read than its nodes.

    Tags are balanced, attributes are quoted, white space is collapsed, and `>` stands only at the
    end of a tag. What a reader does not see is left out, and removed from the document.
    """
    for node in document.css(_LEFT_OUT):
        node.decompose(recursive=False)
    for node in document.css("xmp, plaintext"):  # Their text would be written back unescaped.
        node.unwrap()
    source = (document.root and document.root.html) or ""
    return " ".join(_without_comments(source).replace("&nbsp;", " ").split())


def _without_comments(source: str) -> str:
    kept, done = [], 0
    for comment in _COMMENT_START.finditer(source):
        start = comment.start()
        # Broken markup can leave the same characters inside a tag, in an attribute's name.
        if start < done or _is_in_tag(source, start):
            continue
        closing = "-->" if comment[0] == "<!--" else ">"
        kept.append(source[done:start])
        done = source.index(closing, comment.end()) + len(closing)
    return "".join(kept) + source[done:]


def _is_in_tag(source: str, offset: int) -> bool:
    return source.find(">", source.rfind("<", 0, offset), offset) < 0


def too_deep() -> PageLimitError:
    return PageLimitError(f"the page's tags are nested more than {MAX_DEPTH} deep")
