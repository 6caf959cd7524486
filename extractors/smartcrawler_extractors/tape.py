"""The canonical tape: a page's parsed tree, written out as the text that transducers read.

    <td class="name">Ada <a href="/p/1">Lovelace</a></td>

becomes (on one line, with most ancestors left out here)

    <td .name :2 ^Author /tr :5 /tbody :1 /table #hits :1 |6>Ada
    <a :1 /td .name :2 ^Author /tr :5 |7><@href>/p/1<@>Lovelace</7 a></6 td>

- A start tag lists *steps*, separated by `/`: its own, then those of its `ANCESTORS` nearest
  ancestors. After `|` comes its depth, which its end tag repeats. Every element has an end tag.
- A step is a name and *features*, each followed by a space and always in this order: `.class`,
  `#id`, `~id` without its digits, `@attribute=value` (`itemprop` and the like), `:place` and
  `^header`. The place counts siblings of the same name, from 1. For a table cell it is the column,
  allowing for spans, and the header is the text that heads that column.
- A short cell with a `rowspan` is written again in each row that it covers.
- Attributes that hold values (`VALUE_ATTRIBUTES`) follow their start tag as `<@name>value<@>`.
- Text has its white space collapsed, and `&`, `<` and `>` escaped. Scripts, styles, comments and
  drawings are left out.

Offsets count UTF-8 bytes. `tree.Tree` reads a tape as elements and texts with their spans, and
finds the element of a parsed node. `patterns` builds regular expressions for this syntax, so that
no other module needs to spell it. Stored wrappers depend on the syntax: a change to it needs a new
wrapper version.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartcrawler_extractors.errors import PageLimitError
from smartcrawler_extractors.grid import Grid
from smartcrawler_extractors.parsing import MAX_DEPTH, parse, too_deep

ANCESTORS = 8
MAX_TAPE_CHARACTERS = 200_000_000
LINK_ATTRIBUTES = ("href", "src", "data-src")
VALUE_ATTRIBUTES = (*LINK_ATTRIBUTES, "content", "datetime", "value", "title", "alt")
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font"}
    | {"i", "ins", "kbd", "label", "mark", "nobr", "q", "s", "samp", "small", "span", "strike"}
    | {"strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)

_NAMING_ATTRIBUTES = ("data-label", "data-testid", "itemprop", "name", "property", "rel", "role")
_NOTED_ATTRIBUTES = frozenset(("id", *_NAMING_ATTRIBUTES, *VALUE_ATTRIBUTES))
_LEFT_OUT = frozenset({"script", "style", "template", "svg", "iframe", "noembed", "-comment"})
_MAX_CLASSES = 12
_NOT_A_NAME = re.compile(r"[^\w-]+")
_DIGITS = re.compile(r"\d+")
_UNSEEN = re.compile(rf"<@[^>]+>[^<]*<@>|<(?:/\d+ )?(?:{'|'.join(sorted(INLINE))})(?: [^>]*)?>")
_TAG = re.compile(r"<[^>]*>")


class Span(NamedTuple):
    start: int
    end: int


class Tape:
    """One page. `node_ids` names the parsed node behind each start tag, in order."""

    def __init__(self, page: str | LexborHTMLParser) -> None:
        document = parse(page) if isinstance(page, str) else page
        writer = _Writer()
        if document.root is not None:
            writer.element(document.root, "html", ":1 ", "", 1)
        self.data = "".join(writer.parts).encode()
        self.node_ids = writer.node_ids
        self.base = writer.base

    def text(self, span: Span) -> str:
        """What a reader sees in a span: inline tags vanish, and other tags part words."""
        text = self.data[span.start : span.end].decode(errors="ignore")
        if "<" in text:
            text = _TAG.sub(" ", _UNSEEN.sub("", text))
        return " ".join(unescape(text).split())

    def depth_at(self, offset: int) -> int:
        """The depth of the innermost element that is open at an offset."""
        data = self.data
        start = data.rfind(b"<", 0, offset)
        while data.startswith(b"<@", start):
            start = data.rfind(b"<", 0, start)
        if start < 0:
            return 0
        if data.startswith(b"</", start):
            return int(data[start + 2 : data.index(b" ", start)]) - 1
        end = data.index(b">", start)
        return int(data[data.rindex(b"|", start, end) + 1 : end])


def unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


class _Writer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.node_ids: list[int] = []
        self.base: str | None = None
        self._grid = Grid()
        self._size = 0

    def element(self, node: LexborNode, name: str, place: str, above: str, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        attributes = node.attributes
        step = _name_and_classes(name, attributes.get("class"))
        values = ""
        if not _NOTED_ATTRIBUTES.isdisjoint(attributes):
            step += _identity(attributes)
            values = _values(attributes)
            if name == "base" and self.base is None:
                self.base = attributes.get("href")
        path = f"{step}{place}{above}"
        self._size += len(path) + len(values)
        if self._size > MAX_TAPE_CHARACTERS:
            raise PageLimitError(
                f"the page has too many tags: its tape passes {MAX_TAPE_CHARACTERS:,} characters"
            )
        self.parts.append(f"<{path}|{depth}>{values}")
        self.node_ids.append(node.mem_id)
        if node.first_child is not None:
            above = "/" + (path.rpartition("/")[0] if depth > ANCESTORS else path)
            children = self._cells(node) if name == "tr" else self._children(node, name)
            for child, child_name, child_place in children:
                self.element(child, child_name, child_place, above, depth + 1)
        self.parts.append(f"</{depth} {step[: step.index(' ')]}>")

    def _children(self, parent: LexborNode, name: str) -> Iterator[tuple[LexborNode, str, str]]:
        """Yield the child elements with their places, and write the text between them."""
        outer_grid = self._grid
        if name == "table":
            self._grid = Grid()
        counts: dict[str, int] = {}
        space_shows = name in INLINE
        for node in parent.iter(include_text=True):
            tag = node.tag or "-comment"
            if tag == "-text":
                text = node.text_content or ""
                if words := text.split():
                    lead = " " if text[0].isspace() else ""
                    trail = " " if text[-1].isspace() else ""
                    self.parts.append(escape(f"{lead}{' '.join(words)}{trail}", quote=False))
                    space_shows = True
                elif space_shows:
                    self.parts.append(" ")
            elif tag not in _LEFT_OUT:
                counts[tag] = place = counts.get(tag, 0) + 1
                space_shows = tag in INLINE
                yield node, tag, f":{place} "
        self._grid = outer_grid

    def _cells(self, row: LexborNode) -> Iterator[tuple[LexborNode, str, str]]:
        for cell, column, header in self._grid.place(row):
            yield cell, cell.tag or "td", _cell_place(column, header)


def _word(text: str) -> str:
    return _NOT_A_NAME.sub("_", text.strip()[:80])


@lru_cache(maxsize=1024)
def _cell_place(column: int, header: str) -> str:
    return f":{column} ^{_word(header)} " if header else f":{column} "


@lru_cache(maxsize=4096)
def _name_and_classes(name: str, classes: str | None) -> str:
    kept = sorted({_word(one) for one in (classes or "").split()[:_MAX_CLASSES]})
    return _word(name) + " " + "".join(f".{one} " for one in kept)


def _identity(attributes: dict[str, str | None]) -> str:
    features = ""
    if identifier := attributes.get("id"):
        identifier = _word(identifier)
        features = f"#{identifier} "
        if (stem := _DIGITS.sub("", identifier)) != identifier:
            features += f"~{stem} "
    for name in _NAMING_ATTRIBUTES:
        if name in attributes:
            features += f"@{name}={_word(attributes[name] or '')} "
    return features


def _values(attributes: dict[str, str | None]) -> str:
    values = ""
    for name in VALUE_ATTRIBUTES:
        if name in attributes and (value := attributes[name]) and not value.startswith("data:"):
            values += f"<@{name}>{escape(' '.join(value.split()), quote=False)}<@>"
    return values
