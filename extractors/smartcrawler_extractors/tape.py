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

Offsets count UTF-8 bytes. `tree.Tree` reads a tape as elements and texts with their spans.
`patterns` builds regular expressions for this syntax, so that no other module needs to spell it.
Stored wrappers depend on the syntax: a change to it needs a new wrapper version.
"""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.errors import PageLimitError
from smartcrawler_extractors.grid import GAP_CELL, Grid, with_spanning_cells
from smartcrawler_extractors.json_records import markup_in, parse_json
from smartcrawler_extractors.layout.nodes import Page
from smartcrawler_extractors.parsing import MAX_DEPTH, normal_form, parse, too_deep
from smartcrawler_extractors.tags import (
    INLINE,
    LINK_ATTRIBUTES,
    VOID,
    Tag,
    attributes_of,
    read_tag,
    unescape,
)

__all__ = ["ANCESTORS", "INLINE", "LINK_ATTRIBUTES", "Span", "Tape", "unescape"]

ANCESTORS = 8
MAX_TAPE_CHARACTERS = 200_000_000

_UNSEEN = re.compile(rf"<@[^>]+>[^<]*<@>|<(?:/\d+ )?(?:{'|'.join(sorted(INLINE))})(?: [^>]*)?>")
_TAG = re.compile(r"<[^>]*>")
_ROWS = re.compile(r"\s*<(?:tr|thead|tbody)[\s>]", re.I)
_VOID_ENDS = frozenset(f"/{name}" for name in VOID)


class Span(NamedTuple):
    start: int
    end: int


class Tape:
    """One page. It is parsed and written out when it is first read."""

    def __init__(self, html: str) -> None:
        self._page: str | LexborHTMLParser = html

    @classmethod
    def from_tree(cls, tree: LexborHTMLParser) -> "Tape":
        """For a page that has been parsed already. The tree is kept, and is not changed."""
        tape = cls("")
        tape._page = tree
        return tape

    @classmethod
    def of(cls, page: "str | Tape") -> "Tape":
        return page if isinstance(page, Tape) else cls(page)

    @cached_property
    def page(self) -> Page:
        """The tree that discovered wrappers read."""
        if not isinstance(self._page, str):
            return Page(self._page.html or "")
        html = self._page if self.json is None else markup_in(self.json)
        # The parser would drop the tags of rows that come without their table.
        return Page(parse(f"<table>{html}" if _ROWS.match(html) else html).html or "")

    @cached_property
    def json(self) -> object:
        """Its value if the page is JSON, and otherwise None."""
        return parse_json(self._page) if isinstance(self._page, str) else None

    @cached_property
    def _written(self) -> tuple[bytes, list[str]]:
        page = self._page
        source = normal_form(parse(page) if isinstance(page, str) else page.clone())
        pieces = source.split(">")[:-1]
        if " rowspan=" in source:
            pieces = with_spanning_cells(pieces)
        sources: list[str] = []
        return "".join(_write(pieces, sources)).encode(), sources

    @cached_property
    def data(self) -> bytes:
        return self._written[0]

    @property
    def sources(self) -> list[str]:
        """Each element's start tag as the parser spells it, in order."""
        return self._written[1]

    @cached_property
    def base(self) -> str | None:
        bases = (attributes_of(one) for one in self.sources if one.startswith("base "))
        return next((base["href"] for base in bases if "href" in base), None)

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


def _write(pieces: list[str], sources: list[str]) -> list[str]:  # noqa: C901
    """Each piece is `text<tag`. Most of extraction's time is spent here, so it is one flat loop."""
    parts: list[str] = []
    known: dict[str, Tag] = {}
    open_elements: list[tuple[str, str, dict[str, int], bool, Grid]] = []
    above, depth, size, space_shows = "", 0, 0, False
    counts: dict[str, int] = {}
    grid = Grid(pieces)
    for index, piece in enumerate(pieces):
        text, _, source = piece.partition("<")
        if text and (space_shows or text != " "):
            parts.append(text)
        if source[0] == "/":
            if (source.partition(" ")[0] if " " in source else source) not in _VOID_ENDS:
                name, above, counts, space_shows, grid = open_elements.pop()
                parts.append(f"</{depth} {name}>")
                depth -= 1
                if name == "tr":
                    grid.end_row(index)
            continue
        if source not in known:
            known[source] = read_tag(source)
        name, step, values, space_shows = known[source]
        if name in {"td", "th"}:
            path = f"{step}{grid.place(source, index)}{above}"
        elif name == GAP_CELL:
            grid.place(source, index)
            continue
        else:
            counts[name] = place = counts.get(name, 0) + 1
            path = f"{step}:{place} {above}"
        size += len(path)
        if depth >= MAX_DEPTH or size > MAX_TAPE_CHARACTERS:
            raise too_deep() if depth >= MAX_DEPTH else _too_long()
        sources.append(source)
        if name in VOID:
            parts.append(f"<{path}|{depth + 1}>{values}</{depth + 1} {name}>")
            continue
        open_elements.append((name, above, counts, space_shows, grid))
        depth += 1
        parts.append(f"<{path}|{depth}>{values}")
        above, counts = "/" + (path.rpartition("/")[0] if depth > ANCESTORS else path), {}
        if name == "tr":
            grid.start_row(index)
        elif name == "table":
            grid = Grid(pieces)
    return parts


def _too_long() -> PageLimitError:
    return PageLimitError(
        f"the page has too many tags: its tape passes {MAX_TAPE_CHARACTERS:,} characters"
    )
