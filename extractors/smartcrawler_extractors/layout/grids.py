"""Finds a table's headers, and says what each of its rows is."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean

from smartcrawler_extractors.layout.marks import meaning
from smartcrawler_extractors.layout.nodes import CELLS, TEXT, Node, PlainRow, walk
from smartcrawler_extractors.layout.tags import MAX_COLUMNS
from smartcrawler_extractors.layout.words import (
    NOTHING,
    SORTING,
    TOTAL,
    is_paging,
    snake_case,
    speak_of,
)

Cells = dict[int, Node]
"""By column number, from 1."""

_MAX_HEADER_ROWS = 6
_MAX_HEADER = 80
_MAX_HEADING = 150
_MAX_DRAWN_CELL = 150
_FIGURE = re.compile(r"\d")
_YEAR = re.compile(r"^\D{0,12}(?:19|20)\d\d(?:[-/]\d\d(?:\d\d)?)?$")
_AMOUNT = re.compile(r"[^\w]{0,3}\d[\d.,' ]*[^\w]{0,3}(?:[A-Z]{3})?")
_BOLD = frozenset({"b", "strong", "u", "th", "h2", "h3", "h4", "h5", "h6"})


@dataclass(slots=True)
class Entry:
    """One record of a table: its own `row`, and the cells of any rows that continue it."""

    row: Node
    group: str = ""
    more: tuple[Cells, ...] = ()
    notes: tuple[Node, ...] = ()

    @property
    def cells(self) -> Cells:
        return cells_of(self.row)


@dataclass(eq=False)
class Grid:
    """A table with headers, which may be drawn with other elements."""

    holder: Node
    heads: list[Node]
    body: list[Node]
    names: dict[int, str] = field(init=False)
    _shifts: list[int] = field(init=False)
    """Where a record has a row for each row of headers: how far the later rows' columns move."""

    def __post_init__(self) -> None:
        self._shifts = []
        if not _heads_each_line(self.heads, self.body):
            self.names = _names([cells_of(row) for row in self.heads])
            return
        joined = cells_of(self.heads[0])
        for row in self.heads[1:]:
            self._shifts.append(max(joined) + joined[max(joined)].tag.width - 1)
            joined |= _own_cells(row, self._shifts[-1])
        self.names = _names([joined])

    def entries(self, *, grouped: bool = False, noted: bool = False) -> list[Entry]:
        """Rows that span the table head those below if it is `grouped` or starts with one.

        Otherwise they belong to the record above. The last may be a footer, unless such rows are
        known to be `noted`.
        """
        if self._shifts:
            rows, step = _of_several_cells(self.body), len(self.heads)
            return [
                Entry(row, more=tuple(map(_own_cells, rows[at + 1 : at + step], self._shifts)))
                for at, row in enumerate(rows)
                if at % step == 0
            ]
        found: list[Entry] = []
        group, head, width = "", self.heads[-1], max(self.names)
        rows = self.body
        usual = next((one for one in map(cells_of, rows) if _count(one) * 2 > width + 1), {})
        for number, row in enumerate(rows):
            if row.size == head.size and row.text == head.text:
                continue
            if isinstance(row, PlainRow) and _is_ordinary(row, width):
                found.append(Entry(row, group))
                continue
            cells = cells_of(row)
            filled = _count(cells)
            if not filled or _is_header(row) or is_total(cells):
                continue
            if _stands_across(row, cells, filled, width, usual):
                if is_paging(row.text) or not row.size:
                    continue
                following = rows[number + 1] if number + 1 < len(rows) else None
                heads = following is not None and following.text == head.text
                grouped = grouped or (not found and following is not None)
                if row.size <= _MAX_HEADING and (grouped or heads or _is_heading(row)):
                    group = row.text
                elif found and (following is not None or noted or _hangs_on(row, cells)):
                    found[-1].notes += (row,)
                    noted = True
            elif found and _continues(cells, found[-1], width):
                found[-1].more += (cells,)
            else:
                found.append(Entry(row, group))
        if len(found) > 2 and _adds_up(found[-1].cells, found[:-1], width):
            found.pop()
        return found


def cells_of(row: Node) -> Cells:
    cells, column = {}, 1
    while row.name != "tr" and len(row.elements) == 1 and row.elements[0].size == row.size:
        row = row.elements[0]
    for cell in row.children:
        if cell.name in CELLS or (row.name != "tr" and cell.name != TEXT):
            cells[column] = cell
            column += cell.tag.width
    return cells


def grid_of(holder: Node, known: Collection[str] = (), *, guess: bool = False) -> Grid | None:
    """Headers are marked as such, or have `known` names, or with `guess` only look like it."""
    if holder.name != "table":
        return _drawn_grid(holder, known, guess)
    rows = _rows(holder)
    heads: list[Node] = []
    for number, row in enumerate(rows[:_MAX_HEADER_ROWS]):
        below = rows[number + 1 : number + 11]
        if _is_header(row) or _has_names(row, known):
            heads.append(row)
        elif not heads and guess and _looks_like_header(row, below):
            heads.append(row)
            break
        elif heads or _count(cells_of(row)) * 2 > max(map(len, map(cells_of, below)), default=0):
            break
    body = rows[rows.index(heads[-1]) + 1 :] if heads else rows
    heads = [row for row in heads or _heads_apart(holder, rows) if _names_columns(row)]
    return Grid(holder, heads, body) if heads else None


def is_total(cells: Cells) -> bool:
    """A word such as "Total", and nothing else but figures."""
    first = next((cell for cell in cells.values() if cell.size), None)
    if first is None or first.size > _MAX_HEADER or not (word := TOTAL.match(first.text)):
        return False
    others = [cell.text for cell in cells.values() if cell.size and cell is not first]
    only_the_word = not first.text[word.end() :].strip(" :.")
    has_gaps = len(others) + 1 < max(cells)
    return (only_the_word or has_gaps) and all(map(_AMOUNT.fullmatch, others))


def _rows(table: Node) -> list[Node]:
    sections = (part for part in table.children if part.name in ("thead", "tbody"))
    rows = (row for part in sections for row in part.children if row.name == "tr")
    return [row for row in rows if row.size or row.children]


def _is_ordinary(row: PlainRow, width: int) -> bool:
    """Whether it is a record beyond doubt, so that its cells need no closer look."""
    texts = row.texts
    is_full = len(texts) >= width and texts[0] != "" and (len(texts) - texts.count("")) * 2 > width
    return is_full and not TOTAL.match(texts[0]) and not row.path.endswith("/thead/tr")


def _count(cells: Cells) -> int:
    return sum(1 for cell in cells.values() if cell.size or (cell.children and meaning(cell)))


def _is_header(row: Node) -> bool:
    if row.parent is not None and row.parent.name == "thead":
        return True
    if isinstance(row, PlainRow):
        return False
    count = 0
    for cell in row.children:
        if cell.size:
            if cell.name != "th":
                return False
            count += 1
    return count > 1


def _names_columns(row: Node) -> bool:
    """A title, a pager or a row of filters may stand among the headers."""
    texts = [cell for cell in cells_of(row).values() if cell.size or _header_text(cell)]
    if len(texts) < 2 or any(cell.size > 3 * _MAX_HEADER for cell in texts):
        return False
    return not (any(cell.tag.width > 1 for cell in texts) and is_paging(row.text))


def _has_names(row: Node, known: Collection[str]) -> bool:
    if not known:
        return False
    if isinstance(row, PlainRow):
        texts = [_without_sorting(text).strip() for text in row.texts if 0 < len(text) < 200]
    else:
        texts = [_header_text(c) for c in cells_of(row).values() if 0 < c.size < 200]
    names = list(map(snake_case, texts))
    return len(names) > 1 and sum(name in known for name in names) * 2 > len(names)


def _heads_apart(table: Node, rows: list[Node]) -> list[Node]:
    """A grid that scrolls keeps its headers in a table of their own, just before its rows.

    So does a list that has a table for each row.
    """
    near = next((one for one in table.lineage() if one.size > table.size), None)
    if near is None or not rows:
        return []
    before: list[Node] = []
    if near.size <= table.size + 2000:
        before = [
            one for one in table.page.named("/table") if near.holds(one) and one.end <= table.start
        ][-1:]
    if len(rows) == 1:
        before += (
            one for one in near.children[:8] if one.name == "table" and one.end <= table.start
        )
    widths = {len(cells_of(row)) for row in rows[:3]}
    for heads in map(_rows, before):
        if heads and all(map(_is_header, heads)) and any(len(cells_of(h)) in widths for h in heads):
            return heads
    return []


def _own_cells(row: Node, shift: int) -> Cells:
    return {at + shift: cell for at, cell in cells_of(row).items() if cell.parent is row}


def _of_several_cells(rows: list[Node]) -> list[Node]:
    return [row for row in rows if len(row.children) > 1]


def _heads_each_line(heads: list[Node], body: list[Node]) -> bool:
    """Whether the rows take turns, as the headers do. Else the lower headers refine the upper."""
    step = len(heads)
    if not 1 < step <= 3 or not (rows := _of_several_cells(body)) or len(rows) % step:
        return False

    def widths(row: Node) -> list[tuple[int, int]]:
        return [(at, cell.tag.width) for at, cell in _own_cells(row, 0).items()]

    if any(widths(row) != widths(heads[at % step]) for at, row in enumerate(rows[: 4 * step])):
        return False
    if widths(heads[0]) != widths(heads[1]):
        return True
    turns = [
        [
            {at: _kind(cell) for at, cell in cells_of(row).items() if cell.size}
            for row in rows[turn : 12 * step : step]
        ]
        for turn in (0, 1)
    ]
    kinds = [
        [{row[at] for row in turn if at in row} for turn in turns] for at in cells_of(heads[0])
    ]
    telling = sum(len(one) == len(other) == 1 and one != other for one, other in kinds)
    return telling >= (1 if len(rows) > 3 * step else 2)


def _kind(cell: Node) -> tuple[bool, ...]:
    text = cell.text[:80]
    return bool(_FIGURE.search(text)), any(map(str.isalpha, text)), "/" in text


def _hangs_on(row: Node, cells: Cells) -> bool:
    """What no footer has: a cell of the row above, or a table of its own with headers."""
    shares = any(cell.size and cell.parent is not row for cell in cells.values())
    return row.name == "tr" and (shares or sum(node.name == "th" for node in row.walk()) > 1)


def _names(heads: list[Cells]) -> dict[int, str]:
    """A header over several columns is joined to those below it: `people_2020`."""
    above: dict[int, list[str]] = {}
    for cells in heads:
        for first, cell in cells.items():
            name = snake_case(_header_text(cell))
            for column in range(first, min(first + cell.tag.width, MAX_COLUMNS + 1)):
                if name not in above.setdefault(column, []) and name:
                    above[column].append(name)
    names: dict[int, str] = {}
    taken = set()
    for column, parts in sorted(above.items()):
        name = "_".join(parts)
        names[column] = f"{name or 'column'}_{column}" if not name or name in taken else name
        taken.add(name)
    return names


def _header_text(cell: Node) -> str:
    if not cell.size:
        titles = (node.get("title") or node.get("alt") for node in cell.walk())
        return next(filter(None, titles), "")
    chunks = cell.page.chunks[cell.start : cell.end]
    return "".join(map(_without_sorting, chunks)).strip()


def _without_sorting(text: str) -> str:
    return SORTING.sub("", text) if len(text) > 6 else text


def _looks_like_header(row: Node, below: list[Node]) -> bool:
    """Short words with no figures, in markup or above figures that the row itself lacks."""
    cells = {at: cell for at, cell in cells_of(row).items() if cell.size}
    below = [one for one in below if one.size != row.size or one.text != row.text]
    others = [one for one in map(cells_of, below) if len(one) * 2 > len(cells) and _count(one) > 1]
    texts = [cell.text for cell in cells.values() if cell.size <= _MAX_HEADER]
    if not others or len(texts) < max(2, len(cells)) or len(set(texts)) * 2 <= len(texts):
        return False
    if sum(bool(_FIGURE.search(_YEAR.sub("", text))) for text in texts) * 3 > len(texts):
        return False
    if len({cell.name for cell in cells.values()} & CELLS) > 1 and any(
        cell.name == "th" for cell in others[0].values()
    ):
        return False  # Each row has a header of its own.
    if 0 < sum(text.endswith(":") for text in texts) <= len(texts) / 2:
        return False
    marks = _marks(row, cells)
    for other in others:
        marks -= _marks(next(iter(other.values())).parent or row, other)
    if marks:
        return True
    if any(_FIGURE.search(text) or len(text.split()) > 4 for text in texts):
        return False
    figures = any(
        all(at in other and _FIGURE.search(other[at].text) for other in others)
        and not any(
            other.get(at) and other[at].text == cell.text
            for other in others
            for at, cell in cells.items()
        )
        for at in cells
    )
    linked = [any(node.is_link for node in cell.walk()) for cell in cells.values()]
    return figures and (len(cells) > 2 or len(others) > 2) and len(set(linked)) == 1


def _marks(row: Node, cells: Cells) -> set[str]:
    """What sets a whole row off: boldness, colour, or a class of all its cells."""
    each = [
        {
            mark
            for node in cell.walk()
            if node.size == cell.size
            for mark in (
                "bold" * (node.name in _BOLD),
                "link" * node.is_link,
                node.get("bgcolor"),
                *(one for one in node.features if one[0] != "#"),
            )
        }
        for cell in cells.values()
        if cell.size
    ]
    above = row.parent if row.parent and row.parent.size == row.size else row
    own = (*row.features, *above.features, row.name)
    named = speak_of(own, "header") or speak_of(row.features, "label")
    named = named or all("@role=columnheader" in cell.features for cell in cells.values())
    shared = set.intersection(*each) if each else set()
    return (shared | {"header" * named, row.get("bgcolor") * (len(each) > 2)}) - {""}


def _drawn_grid(holder: Node, known: Collection[str], guess: bool) -> Grid | None:
    parts = holder.filled
    for number, head in enumerate(parts[:3]):
        if head.size > _MAX_HEADER * 30 or len(columns := cells_of(head)) < 3:
            continue
        if any(cell.name in ("tr", "br", "a") for cell in columns.values()):
            continue
        rows = list(_drawn_rows(parts[number + 1 :], len(columns)))
        if rows and _has_names(head, known):
            return Grid(holder, [head], rows)
        is_short = all(cell.size <= _MAX_HEADER / 2 for cell in columns.values())
        if guess and is_short and _are_rows(rows[:10]) and _looks_like_header(head, rows[:10]):
            size = sum(row.size for row in rows)
            is_most = size * 3 > 2 * sum(part.size for part in parts[number + 1 :])
            is_named = "header" in _marks(head, columns)
            are_cells = is_most and size < _MAX_DRAWN_CELL * len(rows) * len(columns)
            return Grid(holder, [head], rows) if are_cells and (is_named or len(rows) > 2) else None
    return None


def _are_rows(rows: list[Node]) -> bool:
    """The sections of a page may have equally many parts too, but each has markup of its own."""
    if any(node.name == "th" for node in islice(walk(rows), 200)):
        return False
    kinds = {(row.name, *(cell.name for cell in cells_of(row).values())) for row in rows}
    classes = [{one for one in row.features if one[0] != "#"} for row in rows]
    is_striped = len({frozenset(one) for one in classes}) <= 2
    return len(kinds) == 1 and (is_striped or bool(set.intersection(*classes)))


def _drawn_rows(parts: list[Node], width: int, depth: int = 0) -> Iterator[Node]:
    for part in parts:
        cells = cells_of(part)
        holds_rows = bool(cells) and all(len(cells_of(one)) == width for one in cells.values())
        if len(cells) == width and not holds_rows:
            yield part
        elif depth < 2 and cells:
            yield from _drawn_rows([c for c in cells.values() if c.size], width, depth + 1)


def _stands_across(row: Node, cells: Cells, filled: int, width: int, usual: Cells) -> bool:
    """Whether it is no row of columns, but a heading, a note, a pager or a message."""
    if filled * 2 > width and len(cells) >= width:
        return False
    own = {at: cell for at, cell in cells.items() if cell.parent is row or row.name != "tr"}
    first = next((cell for cell in own.values() if cell.size), None)
    if first is None:
        return False
    spans = any(cell.tag.width > 1 and cell.size for cell in own.values())
    if NOTHING.search(first.text[:200]) and not _FIGURE.search(row.text.replace("0", "")):
        return True
    is_alone = first.size == row.size
    like_a_key = first is cells.get(1) and _is_like(first, usual.get(1))
    if spans:
        if is_alone:
            return True
        # "Withheld" across two columns leaves the row's other values in theirs.
        widths = [cell.tag.width for cell in own.values() if cell.size]
        if widths.count(1) > 1 and max(widths) * 2 <= width:
            return False
        return len(own) * 2 <= width + 1 and not (like_a_key and first.tag.width == 1)
    if len(cells) == 1:
        return True
    return filled == 1 and width > 2 and first is cells.get(1) and not like_a_key


def _is_like(cell: Node, other: Node | None) -> bool:
    def traits(one: Node) -> tuple[bool, ...]:
        bold = any(node.name in _BOLD and node.size == one.size for node in one.walk())
        return bool(_FIGURE.search(one.text)), bold, one.text.endswith(":")

    return other is None or not other.size or traits(cell) == traits(other)


def _is_heading(row: Node) -> bool:
    return all(cell.name == "th" for cell in row.filled)


def _continues(cells: Cells, above: Entry, width: int) -> bool:
    """The cells that tell the record above from others are blank, and so is half of the row."""
    first = next((at for at, cell in cells.items() if cell.size), 0)
    if (first - 1) * 2 < width:
        return False
    return sum(at < first and cell.size > 0 for at, cell in above.cells.items()) > 1


def _adds_up(last: Cells, above: list[Entry], width: int) -> bool:
    """In any language: a last row with gaps, and a figure that is the sum of its column."""
    filled = _count(last)
    if filled >= width or filled >= fmean(_count(one.cells) for one in above[:20]) - 0.5:
        return False
    for column, cell in last.items():
        if cell.size > 1 and _AMOUNT.fullmatch(cell.text[:40]):
            parts = [_digits(part) for one in above if (part := one.cells.get(column))]
            if sum(map(bool, parts)) > 1 and sum(parts) == _digits(cell):
                return True
    return False


def _digits(cell: Node) -> int:
    return int("".join(_FIGURE.findall(cell.text[:40])) or 0)
