"""Finds the tables of a page that have headers, and reads those."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from statistics import fmean

from smartcrawler_extractors.discovery.naming import snake_case
from smartcrawler_extractors.discovery.nodes import CONTROLS, TEXT, Node
from smartcrawler_extractors.discovery.regions import site_of
from smartcrawler_extractors.discovery.tables import MAX_COLUMNS, Table, cells_of

_MAX_HEADER_ROWS = 4
_MAX_HEADER = 80
_HEADER_CLASS = re.compile(r"head|hdr|title|label|caption|sort", re.I)
_GRID_HEADER = re.compile(r"^[.@].*(?:head|hdr)", re.I)
_SORTING = re.compile(
    r"\(?\b(?:(?:click|activate) to sort|sort(?:ed)? (?:in )?(?:a|de)scending|unsorted)\b.*"
    r"|^ ?sort by\b",
    re.I,
)


def headed_tables(pages: Sequence[Node]) -> list[Table]:
    tables: dict[object, Table] = {}
    for table in (table for page in pages for table in _tables_on(page)):
        key = (site_of(table.rows[0]), *table.headers.items())
        if tables.setdefault(key, table) is not table:
            tables[key].rows += table.rows
    return list(tables.values())


def _tables_on(page: Node) -> Iterator[Table]:
    # A grid that scrolls keeps its headers in a table of their own, just before its rows.
    apart: list[Node] = []
    for node in page.walk():
        if node.name == "table":
            rows = [row for part in node.elements for row in part.elements if row.name == "tr"]
            rows = [row for row in rows if len(cells_of(row)) > 1 and row.size]
            own = _read(rows)
            fitting = apart and rows and cells_of(apart[-1]).keys() == cells_of(rows[0]).keys()
            if table := own or (_read(apart + rows) if fitting else None):
                yield table
            apart = rows if all(map(_is_marked_header, rows)) else []
        elif node.name in ("div", "li", "ul", "header") and (table := _grid_under(node)):
            yield table


def _grid_under(head: Node) -> Table | None:
    """A table that is drawn with other elements, under a row that calls itself a header."""
    cells = cells_of(head)
    if len(cells) < 3 or len(cells) < len(head.elements) or head.size > _MAX_HEADER * len(cells):
        return None
    above = head.parent if head.parent and head.parent.size == head.size else head
    features = (*head.features, *above.features, *cells[1].features)
    texts = [cell.text for cell in cells.values() if cell.size]
    if len(texts) < 3 or not any(map(_GRID_HEADER.search, features)):
        return None
    if any(re.search(r"\d\d|:$", text) or len(text.split()) > 5 for text in texts):
        return None
    following = list(takewhile(lambda one: not _same(one, above), _elements_after(above)))
    for level in (following, following[0].elements if following else []):
        rows = [row for row in level if row.size and cells_of(row).keys() == cells.keys()]
        others = sum(one.name == head.name and one.size > 0 for one in level) - len(rows)
        if rows and others <= len(rows) + 1:
            return Table(_headers([head], len(cells)), head, rows)
    return None


def _read(rows: list[Node]) -> Table | None:
    # Long tables repeat their header.
    rows = rows[:1] + [row for row in rows[1:] if not _same(row, rows[0])]
    heads: list[Node] = []
    for number, row in enumerate(rows[:_MAX_HEADER_ROWS]):
        if _is_marked_header(row) or (not heads and _looks_like_header(row, rows[number + 1 :])):
            heads.append(row)
        elif heads or len(cells_of(row)) * 2 > len(cells_of(rows[-1])):
            break
    body = [row for row in rows[rows.index(heads[-1]) + 1 :] if _in(row, "tbody")] if heads else []
    width = max(map(len, map(cells_of, heads)), default=0)
    body = [row for row in body if len(cells_of(row)) * 2 > width and not _is_marked_header(row)]
    if not body or fmean(map(_is_form_row, body[:20])) > 0.5:
        return None
    last = max(column for row in body[:20] for column in cells_of(row))
    headers = _headers(heads, last)
    return Table(headers, heads[-1], body) if sum(map(bool, headers.values())) > 1 else None


def _headers(rows: list[Node], last: int) -> dict[int, str]:
    """A header over several columns is joined to those below it: `population_2020`."""
    above: dict[int, list[str]] = {}
    for row in rows:
        cells = cells_of(row)
        if any(node.name in CONTROLS for node in row.walk()) and row is not rows[0]:
            continue  # A row of filters.
        text = ""
        for column in range(1, min(max(last, *cells), MAX_COLUMNS) + 1):
            text = snake_case(_header_text(cells[column])) if column in cells else text
            if text and text not in above.setdefault(column, []):
                above[column].append(text)
    return {column: "_".join(texts) for column, texts in above.items() if texts}


def _header_text(cell: Node) -> str:
    titles = (node.attributes.get("title") or node.attributes.get("alt") for node in cell.walk())
    parts = (node.words if node.flows else " " for node in cell.walk())
    text = "".join(_SORTING.sub("", part) for part in parts)
    return text.strip() or next((cell.tape.text(span) for span in titles if span), "")


def _elements_after(node: Node) -> Iterator[Node]:
    """Up to the next one that calls itself a header as this one does."""
    marks = set(filter(_GRID_HEADER.search, node.features))
    other = node.beside(1)
    while other and marks.isdisjoint(other.features):
        if other.name != TEXT:
            yield other
        other = other.beside(1)


def _same(row: Node, other: Node) -> bool:
    return row.size == other.size and row.text == other.text


def _in(row: Node, section: str) -> bool:
    return row.parent is not None and row.parent.name == section


def _is_marked_header(row: Node) -> bool:
    return _in(row, "thead") or all(cell.name == "th" for cell in row.elements if cell.size)


def _looks_like_header(row: Node, below: list[Node]) -> bool:
    """Short words with no figures, in markup that the rows below do not have."""
    cells = [cell for cell in cells_of(row).values() if cell.size]
    if not below or len(cells) < 2 or any(cell.size > _MAX_HEADER for cell in cells):
        return False
    texts = [cell.text for cell in cells]
    if sum(bool(re.search(r"\d|:$", text)) for text in texts) * 3 > len(texts):
        return False
    others = [cells_of(one) for one in below[:10]]
    marks = set.intersection(*(_marks(cell) for cell in cells)) | _marks(row, deep=False)
    for other in below[:10]:
        marks -= _marks(other, deep=False)
        marks -= set.intersection(*(_marks(cell) for cell in other.elements if cell.size))
    figures = any(
        all(column in other and re.search(r"\d", other[column].text) for other in others)
        for column, cell in cells_of(row).items()
        if cell.size and not re.search(r"\d", cell.text)
    )
    return bool(marks) or (figures and (len(cells) > 2 or len(others) > 2))


def _marks(node: Node, *, deep: bool = True) -> set[str]:
    nodes = list(node.walk()) if deep else [node]
    names = {one.name for one in nodes} & {"b", "strong", "u", "a"}
    classes = (feature for one in nodes for feature in one.features if feature[0] == ".")
    return names | set(filter(_HEADER_CLASS.search, classes))


def _is_form_row(row: Node) -> bool:
    cells = row.elements
    controls = sum(any(n.name in CONTROLS for n in cell.walk()) for cell in cells)
    return controls > 0 and controls >= sum(bool(cell.size) for cell in cells)
