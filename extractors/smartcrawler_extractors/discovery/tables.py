"""Tables with headers: a field for each header, whatever the sample holds under it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean, median

from smartcrawler_extractors.discovery.alignment import propose
from smartcrawler_extractors.discovery.assembly import assemble
from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Cut, Field, Kind, Path
from smartcrawler_extractors.discovery.markup import (
    CELLS,
    changes_a_record,
    is_action,
    is_changing_address,
)
from smartcrawler_extractors.discovery.naming import name_from_values, snake_case
from smartcrawler_extractors.discovery.nodes import CONTROLS, Block, Node, spread
from smartcrawler_extractors.discovery.ranking import SAMPLE, surroundings, weight
from smartcrawler_extractors.discovery.regions import Region, site_of
from smartcrawler_extractors.discovery.sifting import holds_addresses, useful_columns
from smartcrawler_extractors.discovery.template import Template
from smartcrawler_extractors.discovery.tidying import unscripted
from smartcrawler_extractors.patterns import GAP, MARKUP, OWN_END, Selector, content, literal, quote
from smartcrawler_extractors.transducer import Delimiters
from smartcrawler_extractors.tree import Step
from smartcrawler_extractors.wrapper import Wrapper

MAX_COLUMNS = 200
_MAX_HEADING = 100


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
            fmean(cell.size if (cell := cells_of(row).get(column)) else 0 for row in sample)
            for column in self.headers
        ]
        filled = sum(length > 0 for length in lengths)
        novelty = template.novelty([Block.inside(row) for row in sample])
        # "No records" may stand in a row of its own, or above a table of something else.
        denied = len(self.rows) < 5 and (novelty == 0 or filled * 2 <= len(lengths))
        if denied and template.denies([]):
            return 0
        if setting < 0.5 or filled < 2 or max(lengths) <= 2:
            return 0
        pages = len({id(row.tape) for row in self.rows})
        worth = 2 * weight(len(self.rows) / pages + 2, lengths) * pages / template.pages
        return worth * setting * (0.25 + 0.75 * novelty)

    def is_part_of(self, region: Region) -> bool:
        """Whether each record has such a table, and much else: a product and its sizes."""
        rows = set(self.rows)
        shares = [
            sum(node.size for node in record.walk() if node in rows) / max(1, record.size)
            for record in spread(region.records, 12)
        ]
        return len(shares) > 2 and median(shares) > 0 and fmean(shares) < 0.5

    def wrapper(self) -> Wrapper | None:
        if not (columns := list(self._columns())):
            return None
        cell = self._path.child(Step(self._cell_name)).tag
        not_a_heading = f"{cell}.*{cell}|<(?:table|input|select|button) " if self._grouped else ""
        return assemble(
            (self._cut,),
            columns,
            demand=self._demand,
            refusal=self._refusal,
            not_a_heading=not_a_heading,
        )

    @property
    def _grouped(self) -> bool:
        """Whether rows of one cell head the rows below them, from the very first."""
        above = [
            one if (one := row.beside(-1)) and len(cells_of(one)) == 1 else None
            for row in self.rows
        ]
        headings = [one for one in above if one and 0 < one.size <= _MAX_HEADING]
        plain = not any(node.is_link for one in headings for node in one.walk())
        return plain and above[0] in headings and len({one.text for one in headings}) > 1

    @property
    def _cut(self) -> Cut:
        site = site_of(self.rows[0])
        return Cut(content(Selector(site.steps, depth=site.depth)), repeated=True)

    @property
    def _demand(self) -> str:
        """A row of data has most of the columns. A pager or "nothing found" spans them."""
        cell = self._path.child(Step(self._cell_name)).tag
        width = Counter(len(cells_of(row)) for row in self.rows).most_common(1)[0][0]
        return f"(?:{cell}.*){{{min(width // 2 + 1, 8)}}}"

    @property
    def _refusal(self) -> str:
        """The header row itself, which long tables repeat."""
        cells = [cell for cell in cells_of(self.header_row).values() if snake_case(cell.text)]
        patterns = []
        for cell in cells[-2:]:
            words = next(node.words for node in cell.walk() if snake_case(node.words))
            text = literal(re.sub(r"^\W+|\W+$", "", words))
            rest = "" if cell.name == "th" else rf"(?:[^\w<]|{MARKUP})*?</{cell.depth} "
            whole = snake_case(words) == snake_case(cell.text)
            patterns.append(rf"<{cell.name} [^>]*>(?:[^\w<]|{MARKUP})*{text}{rest * whole}")
        return ".*".join(patterns)

    def _columns(self) -> Iterator[Column]:
        rows = spread(self.rows, SAMPLE)
        records = [Block.inside(row) for row in rows]
        by_row = [cells_of(row) for row in rows]
        for number in sorted({*self.headers, *(n for row in by_row for n in row)})[:MAX_COLUMNS]:
            cells = [row[number] for row in by_row if number in row]
            label = self.headers.get(number, "")
            field = Field((self._cell(number, cells), *self._echo(number, cells)), label=label)
            whole = Column.read(field, records)
            inner = {node.name for cell in cells for node in cell.walk()}
            if (label or (whole.values and not whole.constant)) and not _is_action(whole, inner):
                yield whole
                yield from self._parts(number, cells, field, records)
            links = _links(field, cells)
            pictured = "img" in inner and (links or "a" not in inner)
            for addresses in (links, field.images() if pictured else None):
                if addresses:
                    one = unscripted(Column.read(addresses, records), records)
                    if holds_addresses(one, whole):
                        yield one

    @property
    def _path(self) -> Path:
        return Path((Step(self.rows[0].name),), self.rows[0].depth)

    @property
    def _cell_name(self) -> str:
        return "t[dh]" if self.rows[0].name == "tr" else self.rows[0].elements[0].name

    def _echo(self, number: int, cells: list[Node]) -> tuple[Cut, ...]:
        """Skips the header that a table for small screens repeats in each cell."""
        head = cells_of(self.header_row).get(number)
        header = head.text if head else ""
        firsts = [next((n.text for n in cell.walk() if n.words.strip()), "") for cell in cells]
        if header and firsts and all(first.rstrip(":： ") == header for first in firsts):
            return (Cut(Delimiters(f"^(?:{GAP}{literal(header)}(?:{GAP}(?::|：))?)?", "$")),)
        return ()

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
        return self._path.child(Step(self._cell_name, (f":{number}",))).content[0]

    def _parts(
        self, number: int, cells: list[Node], whole: Field, records: list[Block]
    ) -> list[Column]:
        """The values of a column whose cells each hold several."""
        if len(whole.cuts) > 1 or sum(len(cell.elements) > 0 for cell in cells) * 2 <= len(records):
            return []
        path = replace(self._path.child(Step(self._cell_name)), cuts=whole.cuts, pending=False)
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


def _is_action(column: Column, inner: set[str]) -> bool:
    if not column.values:
        return not inner.isdisjoint(CONTROLS)
    pressed = "a" in inner or "button" in inner
    return pressed and all(map(is_action, column.texts))


def cells_of(row: Node) -> dict[int, Node]:
    """By column number. Outside a table, the cells are the children that are like the first."""
    elements = row.elements
    names = CELLS if row.name == "tr" else {one.name for one in elements[:1]}
    return {int(cell.feature(":")[1:]): cell for cell in elements if cell.name in names}


def _links(whole: Field, cells: list[Node]) -> Field | None:
    """A cell's links or, where some edit or delete the record, the first that does not."""
    links = _first_links(cells)
    harmless = [number for number, link in enumerate(links, 1) if _only_shows(link)]
    if not harmless:
        return None
    return whole.links() if len(harmless) == len(links) else whole.links(harmless[0])


def _first_links(cells: list[Node]) -> list[Node]:
    by_cell = ([node for node in cell.walk() if node.name == "a"] for cell in cells)
    return next(filter(None, by_cell), [])


def _only_shows(link: Node) -> bool:
    def attribute(name: str) -> str:
        spans = (node.attributes.get(name) for node in link.walk())
        return next((link.tape.text(span) for span in spans if span), "")

    caption = link.text or attribute("title") or attribute("alt")
    if changes_a_record(caption) or attribute("href") in ("", "#"):
        return False
    return link.size > 1 or not is_changing_address(attribute("href"))
