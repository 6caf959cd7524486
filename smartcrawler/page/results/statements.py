"""What a page says in its own voice: its short lines, as opposed to its links, menus and prose."""

import re
from collections.abc import Set
from html import unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_LINE = 300
_AT_EACH_END = 1_000
_HIDDEN = (
    "[hidden], dialog:not([open]), .modal:not(.show, .in), [style*='display:none' i], "
    "[style*='display: none' i], [style*='visibility:hidden' i], [style*='visibility: hidden' i], "
    # "hidden md:block" and "d-none d-md-block" hide a thing on small screens only.
    ".hide, .hidden:not([class*=':']), .d-none:not([class*='-block'], [class*='-inline'])"
)
_FIGURE_OF_A_LABEL = re.compile(r":[ \0]+(?=\d[\d.,]* ?(?:\0|$))")
_UNREAD = frozenset(
    ("script", "style", "iframe", "noembed", "noframes", "select", "textarea", "button", "svg")
)
_BLOCKS = frozenset(
    (
        *("p", "div", "td", "th", "li", "dd", "dt", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6"),
        *("caption", "label", "legend", "form", "table", "center", "nav", "section", "article"),
        *("header", "footer", "main", "aside", "pre", "blockquote"),
    )
)
_ATTRIBUTE = r' [a-z-]++="[^"<>]*+"'
_PLAIN_ROWS = re.compile(
    r"(?:[^<]*+<(?:/td><td|/?(?:td|tr|a|span|b|i|br|font|strong|em|div|p|img|th|tbody)"
    rf"(?:{_ATTRIBUTE})*+)>)*+"
)
_LINK = re.compile(rf'<a(?:{_ATTRIBUTE})*? href=".*?</a>', re.S)
_BLOCK_TAG = re.compile(r"</?(?:td|th|br|div|p)(?: [^>]*)?>")
_TAG = re.compile(r"<[^>]*>")


def hidden_elements(tree: LexborHTMLParser) -> set[int]:
    return {node.mem_id for node in tree.css(_HIDDEN) if node.tag not in ("body", "html")}


def read_statements(root: LexborNode | None, skipped: Set[int]) -> tuple[str, ...]:
    """The distinct lines within an element, but for those in the `skipped` elements."""
    pieces: list[str] = []
    waiting: list[tuple[LexborNode | None, bool]] = []
    node = root.first_child if root else None
    while node is not None or waiting:
        if node is None:
            node, ends_block = waiting.pop()
            if ends_block:
                pieces.append("\0")
        elif (tag := node.tag) == "-text":
            pieces.append(node.text_content or "")
            node = node.next
        elif tag in _UNREAD or node.mem_id in skipped or (tag == "a" and "href" in node.attrs):
            node = node.next
        elif tag == "tbody" and (rows := _text_of_plain_rows(node, skipped)) is not None:
            pieces.append(rows)
            node = node.next
        else:
            if is_block := tag in _BLOCKS:
                pieces.append("\0")
            waiting.append((node.next, is_block))
            node = node.first_child
    text = _FIGURE_OF_A_LABEL.sub(": ", " ".join(" ".join(pieces).split()))
    lines = map(str.strip, text.split("\0"))
    distinct = [line for line in dict.fromkeys(lines) if 2 < len(line) <= _MAX_LINE]
    # A site speaks above or below its list, and the middle of a long page holds only records.
    del distinct[_AT_EACH_END:-_AT_EACH_END]
    return tuple(distinct)


def _text_of_plain_rows(rows: LexborNode, skipped: Set[int]) -> str | None:
    """What the walk would give, from the parser's spelling. None if the rows need the walk."""
    markup = rows.html or ""
    if not _PLAIN_ROWS.fullmatch(markup):
        return None
    if skipped and not skipped.isdisjoint(node.mem_id for node in rows.traverse()):
        return None
    markup = _LINK.sub(" ", markup.replace("</td><td>", " \0 "))
    return unescape(_TAG.sub(" ", _BLOCK_TAG.sub(" \0 ", markup)))


def lowered(line: str) -> str:
    return line.lower().replace("’", "'")
