"""Every table with headers, set of like elements and run of siblings that could be the records."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.grids import Entry, Grid, grid_of
from smartcrawler_extractors.layout.nodes import (
    EMPHASIS,
    TEXT,
    Node,
    Page,
    Row,
    first_text,
    size_of,
    spread,
)
from smartcrawler_extractors.layout.rows import BLANK, BLANK_LINE, LINE, Runs, ancestor, kinds_of
from smartcrawler_extractors.layout.rules import are_alike

NEVER_RECORDS = EMPHASIS | {"html", "body", "thead", "tfoot", "th", "label", "pre", "button"}
MAX_HEIGHT = 8
_MAX_VARIANTS = 5
_MAX_PARENTS = 200
_LONG_TABLE = 3
"""Rows. What lies within a table that has so many is a part of its records."""


@dataclass(eq=False)
class Candidate:
    """`nodes` are what a rule has to find: the records, the parents of `runs`, or the tables."""

    rows: list[Row]
    nodes: list[Node]
    runs: Runs | None = None
    entries: list[tuple[Grid, Entry]] = field(default_factory=list)

    @cached_property
    def pages(self) -> int:
        return len({node.page for node in self.nodes})

    @cached_property
    def _by_page(self) -> dict[Page, list[Row]]:
        found: dict[Page, list[Row]] = defaultdict(list)
        for row in self.rows:
            found[row[0].page].append(row)
        return found

    def row_around(self, inner: Row) -> Row | None:
        rows = self._by_page.get(inner[0].page, [])
        at = bisect_right(rows, inner[0].start, key=lambda row: row[0].start)
        return rows[at - 1] if at and inner[-1].end <= rows[at - 1][-1].end else None


def candidates(pages: Sequence[Page]) -> list[Candidate]:
    tables = list(_tables(_by_path(pages)))
    settled = {grid.holder for one in tables for grid, _ in one.entries if _is_long(grid)}
    own_rows = {row for grid in {g for one in tables for g, _ in one.entries} for row in grid.body}
    for page in pages:
        page.unfold([row for row in page.folded if ancestor(row, 2) not in settled])
    free = _outside(_by_path(pages), settled, own_rows)
    found: dict[object, Candidate] = {}
    for candidate in (*_elements(free), *_classed(free), *_runs(free)):
        rows = candidate.rows
        if len(rows) == candidate.pages or _is_around_a_table(rows, settled):
            continue
        # An element and its only child are the same records. The outer one comes first.
        same = ((first_text(row), size_of(row)) for row in spread(rows, 40))
        found.setdefault((len(rows), *same), candidate)
    return tables + list(found.values())


def _by_path(pages: Sequence[Page]) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = defaultdict(list)
    for page in pages:
        for path, nodes in page.by_path.items():
            found[path] += nodes
    return found


def _is_long(grid: Grid) -> bool:
    return len(grid.body) >= _LONG_TABLE and grid.holder.name == "table"


def _is_around_a_table(rows: list[Row], tables: set[Node]) -> bool:
    """Whether they are a few parts of the page, one of which is nearly all of them: a table."""
    if len(rows) > 10 or len(tables) > 10:
        return False
    large = [table for table in tables if table.size > 0.8 * sum(map(size_of, rows))]
    return any(node.holds(table) for table in large for row in rows for node in row)


def _outside(
    by_path: dict[str, list[Node]], tables: set[Node], rows: set[Node]
) -> dict[str, list[Node]]:
    """Shorter paths come first, so that a whole subtree can be set aside at its top."""
    free: dict[str, list[Node]] = {}
    kept: set[Node | None] = set()
    for path, nodes in by_path.items():
        is_top = path.count("/") == 1
        own = [one for one in nodes if one.size and (is_top or one.parent in kept)]
        kept.update(one for one in own if one not in tables)
        if own := [one for one in own if one not in rows]:
            free[path] = own
    return free


def _tables(by_path: dict[str, list[Node]]) -> Iterator[Candidate]:
    alike: dict[tuple[str, ...], list[Grid]] = defaultdict(list)
    for nodes in by_path.values():
        if nodes[0].name in ("table", "div", "ul", "section", "ol") or "-" in nodes[0].name:
            for node in nodes:
                is_possible = node.size and (node.name == "table" or len(node.children) > 1)
                if is_possible and (grid := grid_of(node, guess=True)):
                    names = tuple(grid.names.values())
                    known = (headers for headers in islice(alike, 50) if are_alike(grid, headers))
                    alike[names if names in alike else next(known, names)].append(grid)
    for grids in alike.values():
        entries = {grid.holder: [(grid, entry) for entry in grid.entries()] for grid in grids}
        holders = [holder for holder, own in entries.items() if own]
        paths = dict.fromkeys(holder.path for holder in holders)
        placed = [[one for one in holders if one.path == path] for path in paths]
        for some in (holders, *(placed if len(placed) > 1 else _by_container(holders))):
            if own := [pair for holder in some for pair in entries[holder]]:
                yield Candidate([(entry.row,) for _, entry in own], some, entries=own)


def _elements(by_path: dict[str, list[Node]]) -> Iterator[Candidate]:
    for nodes in by_path.values():
        if len(nodes) > 1 and nodes[0].name not in NEVER_RECORDS:
            for some in (nodes, *_by_class(nodes), *_by_container(nodes)):
                if len(some) > 1:
                    yield Candidate([(node,) for node in some], some)


def _classed(by_path: dict[str, list[Node]]) -> Iterator[Candidate]:
    """The elements of one class, at whatever depth they stand."""
    found: dict[str, list[list[Node]]] = defaultdict(list)
    for nodes in by_path.values():
        if nodes[0].name not in NEVER_RECORDS:
            for feature, members in _classes(nodes).items():
                found[nodes[0].name + feature].append(members)
    for groups in (groups for groups in found.values() if len(groups) > 1):
        pages = list(dict.fromkeys(node.page for group in groups for node in group))
        nodes = [node for group in groups for node in group]
        kept: list[Node] = []
        for node in sorted(nodes, key=lambda one: (pages.index(one.page), one.start)):
            if not (kept and kept[-1].holds(node)):
                kept.append(node)
        if len(kept) > 1:
            yield Candidate([(node,) for node in kept], kept)


def _classes(nodes: Iterable[Node]) -> dict[str, list[Node]]:
    members: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        for feature in node.features:
            if feature[0] != "#":
                members[feature].append(node)
    return members


def _by_class(nodes: list[Node]) -> list[list[Node]]:
    some = (members for members in _classes(nodes).values() if len(members) < len(nodes))
    return _largest(some)


def _by_container(nodes: list[Node]) -> list[list[Node]]:
    """Lists of one path stand in different parts of a page, which their ancestors tell apart."""
    parents = list(dict.fromkeys(node.parent for node in nodes if node.parent))
    if not 1 < len(parents) <= _MAX_PARENTS:
        return []
    holders: dict[tuple[int, str], set[Node | None]] = defaultdict(set)
    for parent in parents:
        for height in range(MAX_HEIGHT):
            for feature in ancestor(parent, height).features:
                holders[height, feature].add(parent)
    groups = dict.fromkeys(frozenset(one) for one in holders.values() if len(one) < len(parents))
    sizes = {group: sum(one.size for one in group if one) for group in groups}
    largest = sorted(groups, key=lambda group: -sizes[group])[:_MAX_VARIANTS]
    found = [[node for node in nodes if node.parent in group] for group in largest]
    return found + [[node for node in nodes if node.parent not in one] for one in largest[:2]]


def _largest(groups: Iterable[list[Node]]) -> list[list[Node]]:
    distinct = {(len(group), group[0], group[-1]): group for group in groups}.values()
    return sorted(distinct, key=lambda group: -sum(node.size for node in group))[:_MAX_VARIANTS]


def _runs(by_path: dict[str, list[Node]]) -> Iterator[Candidate]:
    for nodes in by_path.values():
        parents = [node for node in nodes if len(node.children) >= 4 and node.name != "tr"]
        if parents:
            for some in (parents, *(_by_class(parents)[:2] if len(parents) < 30 else ())):
                for runs in _ways_to_part(some):
                    rows = [row for parent in some for row in runs.split(parent)]
                    several = sum(
                        len([1 for one in row if one.size]) > 1 for row in spread(rows, 12)
                    )
                    if len(rows) >= 2 * len(some) and several * 2 > min(len(rows), 12):
                        yield Candidate(rows, some, runs)


def _ways_to_part(parents: list[Node]) -> Iterator[Runs]:
    children = [node for parent in spread(parents, 8) for node in parent.children[:300]]
    filled = [node for node in children if node.size]
    starts: dict[str, list[Node]] = defaultdict(list)
    in_a_line: set[Node] = set()
    seen = [node for node in children if node.size or node.name != TEXT]
    for before, node in zip([None, *seen], seen, strict=False):
        if node.size or node.name == "img":
            for kind in kinds_of(node):
                starts[kind].append(node)
            if node.flows and before and before.flows and before.size:
                in_a_line.add(node)
    starts = {kind: own for kind, own in starts.items() if len(in_a_line & {*own}) * 2 < len(own)}
    least = 2 * min(len(parents), 8)
    useful = (kind for kind, own in starts.items() if least <= len(own) <= len(filled) * 2 / 3)
    distinct: dict[tuple[int, Node], str] = {}
    for kind in useful:
        distinct.setdefault((len(starts[kind]), starts[kind][0]), kind)
    for (_, first), kind in sorted(distinct.items(), key=lambda one: -one[0][0])[:_MAX_VARIANTS]:
        if first.name != "dd":
            yield Runs(start=kind)
    gaps = Counter(node.name for node in children if not node.size and node.name != TEXT)
    if sum(not node.size and not node.flows for node in children) >= least / 2:
        yield Runs(separator=BLANK)
    if gaps["br"] >= least:
        yield from (Runs(separator=BLANK_LINE), Runs(separator=LINE))
