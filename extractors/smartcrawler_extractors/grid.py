"""A table as a reader sees it: which column each cell is in, and what heads that column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from smartcrawler_extractors.tags import word

COPY = ' copy="of a cell above"'
"""Marks a cell that is written again in a row that it spans."""
GAP_CELL = "-gap"
"""Stands for a spanning cell that is too large to write again."""

_MAX_COLUMNS = 1000
_MAX_HEADER_CHARACTERS = 60
_MAX_HEADER_PIECES = 100
# A larger cell that spans rows is page layout, and repeating it would repeat its records.
_MAX_REPEATED_MARKUP = 1000
_MAX_COPIED_PIECES = 2_000_000
_SPAN = {name: re.compile(f' {name}=" ?([0-9]{{1,5}}) ?"') for name in ("colspan", "rowspan")}


class Grid:
    """Takes the cells of one table in order, each by its index among the page's pieces."""

    def __init__(self, pieces: list[str]) -> None:
        self._pieces = pieces
        self._headers: dict[int, str] = {}
        self._places: dict[int, str] = {}
        self._column = 1
        self._heading: list[tuple[int, int, int]] | None = None

    def start_row(self, index: int) -> None:
        self._column = 1
        self._heading = [] if not self._headers or self._only_headers(index) else None

    def place(self, source: str, index: int) -> str:
        """A cell's features: its column and, below the header row, its header."""
        column = self._column
        self._column += _width(source, column) if "colspan" in source else 1
        if self._heading is None:
            return self._places.get(column) or f":{column} "
        self._heading.append((index, column, self._column))
        return f":{column} "

    def end_row(self, index: int) -> None:
        if self._heading is None or sum(self._is_own(cell[0]) for cell in self._heading) < 2:
            return
        for (start, first, past), (end, _, _) in pairwise([*self._heading, (index, 0, 0)]):
            header = self._text(start, end) if end - start <= _MAX_HEADER_PIECES else ""
            for column in range(first, past) if GAP_CELL not in self._pieces[start] else ():
                self._headers[column] = header
                self._places[column] = f":{column} ^{word(header)} " if header else ""

    def _text(self, start: int, end: int) -> str:
        texts = (piece.partition("<")[0] for piece in self._pieces[start + 1 : end])
        text = " ".join("".join(texts).split())
        return text if len(text) <= _MAX_HEADER_CHARACTERS else ""

    def _is_own(self, index: int) -> bool:
        return not self._pieces[index].endswith(COPY)

    def _only_headers(self, row: int) -> bool:
        count = 0
        for index in range(row + 1, len(self._pieces)):
            name = _name(self._pieces[index])
            if name in ("/tr", "tr") or (name == "td" and self._is_own(index)):
                return name == "/tr" and count > 1
            count += name == "th" and self._is_own(index)
        return False


@dataclass
class _Spans:
    """By column: the pieces of each cell that hangs from above, its width, and its rows left."""

    above: dict[int, tuple[list[str], int, int]] = field(default_factory=dict)
    below: dict[int, tuple[list[str], int, int]] = field(default_factory=dict)
    column: int = 1

    def due(self, *, to_end: bool) -> Iterator[str]:
        while self.above and (to_end or self.column in self.above):
            column = min(self.above) if to_end else self.column
            pieces, width, rows = self.above.pop(column)
            if column > self.column:
                yield _gap(column - self.column)
            yield from pieces
            if rows > 1:
                self.below[column] = (pieces, width, rows - 1)
            self.column = column + width


def with_spanning_cells(pieces: list[str]) -> list[str]:
    """The same pieces, with each cell that has a `rowspan` in every row that it covers."""
    written: list[str] = []
    tables = [_Spans()]
    for index, piece in enumerate(pieces):
        name, spans = _name(piece), tables[-1]
        if name in ("td", "th", "/tr") and spans.above and len(written) < _MAX_COPIED_PIECES:
            written += spans.due(to_end=name == "/tr")
        if name in ("td", "th"):
            width, rows = _width(piece, spans.column), _span("rowspan", piece)
            if rows > 1 and spans.column < _MAX_COLUMNS:
                spans.below[spans.column] = (_copy(pieces, index, width), width, rows - 1)
            spans.column += width
        elif name == "tr":
            tables[-1] = _Spans(above=spans.below)
        elif name in ("table", "thead", "tbody", "tfoot"):
            tables.append(_Spans())
        elif name in ("/table", "/thead", "/tbody", "/tfoot"):
            tables.pop()
        written.append(piece)
    return written


def _copy(pieces: list[str], start: int, width: int) -> list[str]:
    end_tag, size = f"/{_name(pieces[start])}", len(pieces[start])
    for end in range(start + 1, len(pieces)):
        name, size = _name(pieces[end]), size + len(pieces[end])
        if size > _MAX_REPEATED_MARKUP or name in ("table", "td", "th"):
            break
        if name == end_tag:
            return [pieces[start].lstrip() + COPY, *pieces[start + 1 : end + 1]]
    return [_gap(width)]


def _gap(width: int) -> str:
    return f'<{GAP_CELL} colspan="{width}"{COPY}'


def _name(piece: str) -> str:
    return piece.partition("<")[2].partition(" ")[0]


@lru_cache(maxsize=1024)
def _width(source: str, column: int) -> int:
    return max(1, min(_span("colspan", source), _MAX_COLUMNS - column))


def _span(attribute: str, source: str) -> int:
    match = _SPAN[attribute].search(source)
    return int(match[1]) if match else 1
