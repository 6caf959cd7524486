"""Tables with headers: a field for each header, whatever the sample holds under it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from smartcrawler_extractors.discovery.alignment import propose
from smartcrawler_extractors.discovery.columns import Column, holds_addresses, useful_columns
from smartcrawler_extractors.discovery.fields import Cut, Field, Kind, Path
from smartcrawler_extractors.discovery.markup import CELLS, changes_a_record, opens_a_record
from smartcrawler_extractors.discovery.naming import name_from_values, snake_case
from smartcrawler_extractors.discovery.nodes import CONTROLS, Block, Node, spread
from smartcrawler_extractors.discovery.ranking import SAMPLE, Template, surroundings, weight
from smartcrawler_extractors.discovery.regions import site_of
from smartcrawler_extractors.patterns import GAP, OWN_END, Selector, content, literal, quote
from smartcrawler_extractors.transducer import Delimiters
from smartcrawler_extractors.tree import Step

_MAX_HEADER_ROWS = 4
_MAX_COLUMNS = 200
_MAX_HEADER = 80
_HEADER_CLASS = re.compile(r"head|hdr|title|label|caption|sort", re.I)


@dataclass(eq=False)
class Table:
    """The tables of the sample that have the same headers. `headers` goes by column number."""

    headers: dict[int, str]
    header_row: Node
    rows: list[Node]

    def score(self, template: Template) -> float:
        sample = spread(self.rows, 24)
        setting = surroundings(self.rows[0])
        lengths = [
            fmean(cell.size if (cell := _cells(row).get(column)) else 0 for row in sample)
            for column in self.headers
        ]
        filled = sum(length > 0 for length in lengths)
        novelty = template.novelty([Block.inside(row) for row in sample])
        if setting < 0.5 or filled < 2 or max(lengths) <= 2:
            return 0
        pages = len({id(row.tape) for row in self.rows})
        worth = 2 * weight(len(self.rows) / pages + 2, lengths) * pages / template.pages
        return worth * setting * (0.25 + 0.75 * novelty)

    @property
    def cut(self) -> Cut:
        site = site_of(self.rows[0])
        return Cut(content(Selector(site.steps, depth=site.depth)), repeated=True)

    @property
    def demand(self) -> str:
        """A row of data has most of the columns. A pager or "nothing found" spans them."""
        cell = self._path.child(Step("t[dh]")).tag
        width = Counter(len(_cells(row)) for row in self.rows).most_common(1)[0][0]
        return f"(?:{cell}.*){{{min(width // 2 + 1, 8)}}}"

    @property
    def refusal(self) -> str:
        """The header row itself, which long tables repeat."""
        texts = [cell.text for cell in _cells(self.header_row).values() if snake_case(cell.text)]
        words = (literal(re.sub(r"^\W+|\W+$", "", text)) for text in texts[-2:])
        return r"\d> ?" + rf"(?:[^\w<]|{GAP})*".join(words) + r"[^\w<]*<"

    def columns(self) -> Iterator[Column]:
        rows = spread(self.rows, SAMPLE)
        records = [Block.inside(row) for row in rows]
        by_row = [_cells(row) for row in rows]
        for number in sorted({*self.headers, *(n for row in by_row for n in row)})[:_MAX_COLUMNS]:
            cells = [row[number] for row in by_row if number in row]
            label = self.headers.get(number, "")
            field = Field((self._cell(number, cells),), label=label)
            whole = Column.read(field, records)
            inner = {node.name for cell in cells for node in cell.walk()}
            if (label or (whole.values and not whole.constant)) and not _is_action(whole, inner):
                yield whole
                yield from self._parts(number, cells, field, records)
            for name, addresses in (("a", field.links()), ("img", field.images())):
                if name in inner and holds_addresses(one := Column.read(addresses, records), whole):
                    yield one

    @property
    def _path(self) -> Path:
        return Path((Step("tr"),), self.rows[0].depth)

    def _cell(self, number: int, cells: list[Node]) -> Cut:
        """By header where the tape has one, as columns may come and go with the query."""
        headers = {cell.feature("^") for cell in cells}
        header = headers.pop()[1:].strip("_") if len(headers) == 1 else ""
        like = [c for c in self.rows[0].elements if c.feature("^")[1:].strip("_") == header]
        agrees = snake_case(header) and self.headers.get(number, "").endswith(snake_case(header))
        if agrees and len(like) == 1:
            # The mark of the sorted column comes and goes too.
            tag = rf"<t[dh] [^/>]*\^_?{quote(header)}_? [^>]*\|{self.rows[0].depth + 1}>"
            return Cut(Delimiters(tag, OWN_END))
        return self._path.child(Step("t[dh]", (f":{number}",))).content[0]

    def _parts(
        self, number: int, cells: list[Node], whole: Field, records: list[Block]
    ) -> list[Column]:
        """The values of a column whose cells each hold several."""
        if sum(len(cell.elements) > 0 for cell in cells) * 2 <= len(records):
            return []
        path = replace(self._path.child(Step("t[dh]")), cuts=whole.cuts, pending=False)
        fields = propose([Block.inside(cell) for cell in cells], path)
        for field in fields:
            if field.cuts[0] != whole.cuts[0]:
                field.cuts = whole.cuts + field.cuts
        texts = [one for one in useful_columns(fields, records) if one.field.kind is Kind.TEXT]
        parts = [one for one in texts if len(one.values) * 2 > len(records) or one.field.label]
        if len(parts) < 2:
            return []
        for part in parts:
            own = part.field.hint or name_from_values(part.texts)
            part.field.label = part.field.label or f"{whole.label or f'column {number}'} {own}"
        return parts


def headed_tables(pages: Sequence[Node]) -> list[Table]:
    tables: dict[object, Table] = {}
    for node in (node for page in pages for node in page.walk()):
        if node.name == "table" and (table := _read(node)):
            key = (site_of(table.rows[0]), *table.headers.items())
            if tables.setdefault(key, table) is not table:
                tables[key].rows += table.rows
    return list(tables.values())


def _read(table: Node) -> Table | None:
    rows = [row for part in table.elements for row in part.elements if row.name == "tr"]
    rows = [row for row in rows if len(_cells(row)) > 1 and row.size]
    heads: list[Node] = []
    for number, row in enumerate(rows[:_MAX_HEADER_ROWS]):
        if _is_marked_header(row) or (not heads and _looks_like_header(row, rows[number + 1 :])):
            heads.append(row)
        elif heads or len(_cells(row)) * 2 > len(_cells(rows[-1])):
            break
    body = [row for row in rows[rows.index(heads[-1]) + 1 :] if _in(row, "tbody")] if heads else []
    width = max(map(len, map(_cells, heads)), default=0)
    body = [row for row in body if len(_cells(row)) * 2 > width and not _is_marked_header(row)]
    if not body or fmean(map(_is_form_row, body[:20])) > 0.5:
        return None
    last = max(column for row in body[:20] for column in _cells(row))
    headers = _headers(heads, last)
    return Table(headers, heads[-1], body) if sum(map(bool, headers.values())) > 1 else None


def _headers(rows: list[Node], last: int) -> dict[int, str]:
    """A header over several columns is joined to those below it: `population_2020`."""
    above: dict[int, list[str]] = {}
    for row in rows:
        cells = _cells(row)
        if any(node.name in CONTROLS for node in row.walk()) and row is not rows[0]:
            continue  # A row of filters.
        text = ""
        for column in range(1, min(max(last, *cells), _MAX_COLUMNS) + 1):
            text = snake_case(_header_text(cells[column])) if column in cells else text
            if text and text not in above.setdefault(column, []):
                above[column].append(text)
    return {column: "_".join(texts) for column, texts in above.items() if texts}


def _header_text(cell: Node) -> str:
    titles = (node.attributes.get("title") or node.attributes.get("alt") for node in cell.walk())
    return cell.text or next((cell.tape.text(span) for span in titles if span), "")


def _cells(row: Node) -> dict[int, Node]:
    return {int(cell.feature(":")[1:]): cell for cell in row.children if cell.name in CELLS}


def _in(row: Node, section: str) -> bool:
    return row.parent is not None and row.parent.name == section


def _is_marked_header(row: Node) -> bool:
    return _in(row, "thead") or all(cell.name == "th" for cell in row.elements if cell.size)


def _looks_like_header(row: Node, below: list[Node]) -> bool:
    """Short words with no figures, in markup that the rows below do not have."""
    cells = [cell for cell in _cells(row).values() if cell.size]
    if not below or len(cells) < 2 or any(cell.size > _MAX_HEADER for cell in cells):
        return False
    texts = [cell.text for cell in cells]
    if sum(bool(re.search(r"\d|:$", text)) for text in texts) * 3 > len(texts):
        return False
    others = [_cells(one) for one in below[:10]]
    marks = set.intersection(*(_marks(cell) for cell in cells)) | _marks(row, deep=False)
    for other in below[:10]:
        marks -= _marks(other, deep=False)
        marks -= set.intersection(*(_marks(cell) for cell in other.elements if cell.size))
    figures = any(
        all(column in other and re.search(r"\d", other[column].text) for other in others)
        for column, cell in _cells(row).items()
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


def _is_action(column: Column, inner: set[str]) -> bool:
    if not column.values:
        return not inner.isdisjoint(CONTROLS)
    pressed = "a" in inner or "button" in inner
    return pressed and all(changes_a_record(one) or opens_a_record(one) for one in column.texts)
