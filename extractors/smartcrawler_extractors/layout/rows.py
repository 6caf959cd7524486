"""Finds the markup of each record of a list that has no headers."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import islice

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.grids import cells_of, is_total
from smartcrawler_extractors.layout.nodes import (
    CELLS,
    EMPHASIS,
    TEXT,
    Node,
    Page,
    Row,
    first_text,
    size_of,
    text_of,
)
from smartcrawler_extractors.layout.words import NOTHING, is_only_paging, is_paging, speak_of

BLANK, BLANK_LINE, LINE = "blank element", "blank line", "line"
_MAX_OUTLINED = 300
_MAX_START_TEXT = 40


@dataclass(frozen=True)
class Place:
    """Elements whose path ends with `tail` and that have the feature `mark`, if one is given.

    Their ancestor `height` levels up has the feature `within` or, if not `inside`, lacks it.
    """

    tail: str
    mark: str = ""
    within: str = ""
    height: int = 0
    inside: bool = True

    def find(self, page: Page) -> list[Node]:
        nodes = page.named(self.tail)
        if self.mark:
            nodes = [node for node in nodes if self.mark in node.tag.features]
        if self.within:
            nodes = [
                node
                for node in nodes
                if (self.within in ancestor(node, self.height).features) == self.inside
            ]
        return nodes


@dataclass(frozen=True)
class Runs:
    """Records of several siblings. Each begins with a `start`, or else follows a `separator`.

    What comes after the last record is told from it by `longest` and `members`.
    """

    start: str = ""
    separator: str = ""
    longest: int = 0
    members: tuple[str, ...] = ()

    def split(self, parent: Node) -> list[Row]:
        runs = self._started(parent) if self.start else self._separated(parent)
        if runs and self.longest:
            last, count = runs[-1], 0
            for number, node in enumerate(last):
                count += node.size > 0 and node.name != TEXT
                foreign = node.size and not node.flows and node.name not in self.members
                is_pager = node.size and not node.flows and is_paging(node.text)
                if number and (count > self.longest or foreign or is_pager):
                    runs[-1] = last[:number]
                    break
        return runs

    def _started(self, parent: Node) -> list[Row]:
        nodes = parent.children
        starts = [at for at, node in enumerate(nodes) if self.start in kinds_of(node)]
        return [nodes[at:end] for at, end in zip(starts, [*starts[1:], None], strict=False)]

    def _separated(self, parent: Node) -> list[Row]:
        runs: list[list[Node]] = [[]]
        breaks, needed = 0, {LINE: 1, BLANK_LINE: 2}.get(self.separator)
        for node in parent.children:
            if node.name == "br" or node.size:
                breaks = 0 if node.size else breaks + 1
            is_rule = node.name == "hr" or (not needed and not node.flows and not node.size)
            if is_rule or (node.name == "br" and needed and breaks >= needed):
                runs.append([])
            elif runs[-1] or node.name not in ("br", TEXT) or node.size:
                runs[-1].append(node)
        return [run for run in runs if size_of(run)]


@dataclass(frozen=True)
class Rows:
    """A record has most of the `outline`: the markup that most records of the sample had."""

    place: Place
    outline: tuple[str, ...]
    runs: Runs | None = None
    labels: tuple[str, ...] = ()
    """Those that nearly all records have. What lacks them, at a list's end, is no record."""

    @cached_property
    def _outline(self) -> frozenset[str]:
        return frozenset(self.outline)

    def _is_like(self, node: Node, shared: Set[str]) -> bool:
        """It has the records' class or, with no other class, a good part of their markup."""
        if not shared.isdisjoint(node.features):
            return True
        is_another_kind = bool(node.features) and any(one[0] in ".@" for one in self.outline)
        return len(shared) * 3 >= len(self.outline) and not is_another_kind

    def is_stray(self, row: Row) -> bool:
        if not self.labels:
            return False
        text = text_of(row)
        lacks = sum(label in text for label in self.labels) * 2 <= len(self.labels)
        return lacks and not self._outline <= outline(row)

    def find(self, page: Page) -> tuple[list[Row], list[Row]]:
        """The records, and what stands among them and is much like one."""
        nodes = self.place.find(page)
        if self.runs:
            candidates = [run for parent in nodes for run in self.runs.split(parent)]
        else:
            candidates = [(node,) for node in nodes if node.size]
        rows: list[Row] = []
        others: list[Row] = []
        for row in candidates:
            if (rows and rows[-1][0].holds(row[0])) or is_furniture_row(row):
                continue
            shared = outline(row) & self._outline
            if fits(shared, self._outline):
                rows.append(row)
            elif self._is_like(row[0], shared):
                others.append(row)
        for end in (0, -1):
            while len(rows) > 1 and self.is_stray(rows[end]):
                rows.pop(end)
        parents = {row[0].parent for row in rows}
        others = [row for row in others if row[0].parent in parents]
        seen = {row[0] for row in others}
        others += ((node,) for node in _between(rows) if node not in seen)
        return rows, list(filter(_has_parts, others))


def _between(rows: list[Row]) -> Iterator[Node]:
    """What stands between two records, and is no advert or pager, may be one of another kind."""
    starts = {row[0] for row in rows}
    members = {node for row in rows for node in row}
    for parent in dict.fromkeys(row[0].parent for row in rows):
        siblings = parent.children if parent else []
        places = [at for at, node in enumerate(siblings) if node in starts]
        for node in siblings[places[0] : places[-1]] if places else ():
            if (
                node.size > _MAX_START_TEXT
                and node not in members
                and starts.isdisjoint(node.walk())
            ):
                is_called_furniture = any(
                    speak_of(one.features, "furniture") for one in islice(node.walk(), 5)
                )
                if not (is_called_furniture or is_paging(node.text)):
                    yield node


def ancestor(node: Node, height: int) -> Node:
    for _ in range(height):
        node = node.parent or node
    return node


def kinds_of(node: Node) -> Iterator[str]:
    """The ways to tell an element that begins a record from its siblings."""
    if node.name == TEXT:
        return
    yield node.name
    yield from (node.name + feature for feature in node.features if feature[0] != "#")
    if node.name == "tr":
        yield f"tr with {sum(cell.parent is node for cell in node.elements)} cells"
    if (first := first_text([node])) and first.size <= _MAX_START_TEXT:
        yield f"{node.name} that says {first.text}"


def outline(row: Row) -> set[str]:
    """What a record's markup is made of, whatever is wrapped around its parts."""
    found: set[str] = set()
    is_whole = len(row) == 1
    if is_whole:
        found.update(one for one in row[0].features if one[0] != "#")
    stack = [(row[0].children if is_whole else row, "")]
    left = _MAX_OUTLINED
    while stack and left > 0:
        nodes, above = stack.pop()
        column = 0
        for node in nodes[:_MAX_OUTLINED]:
            left -= 1
            step = node.name
            if step == TEXT:
                if node.size:
                    found.add(f"{above}#")
                continue
            if step in EMPHASIS:
                stack.append((node.children, above))
                continue
            if step in CELLS:
                column += 1
                step = f"{step}{column}"
            found.add(f"{above}>{step}")
            if features := node.tag.features:
                found.update(node.name + one for one in features[:2] if one[0] != "#")
            if node.children:
                stack.append((node.children, step))
    return found


def fits(own: Set[str], usual: Set[str]) -> bool:
    """Whether a row has most of the usual outline.

    Where the records have a class to themselves, a row needs less with it and more without.
    """
    classes = {token for token in usual if token[0] in ".@"}
    share = len((own & usual) - classes) / max(1, len(usual) - len(classes))
    if not classes:
        return share > 1 / 2
    return share >= (3 / 4 if classes.isdisjoint(own) else 1 / 3)


def is_furniture_row(row: Row) -> bool:
    """A pager, a line of totals or a message may have the very markup of a record."""
    if row[0].name == "tr" and len(row) == 1 and is_total(cells_of(row[0])):
        return True
    if size_of(row) > 100:
        return False
    text = text_of(row)
    if not (is_only_paging(text) or NOTHING.match(text)):
        return False
    # A record may be all figures.
    return not _has_parts(row, 3) or bool(re.search(r"\b1\W+2\b|[^\W\d]", text))


def _has_parts(row: Row, fewest: int = 2) -> bool:
    chunks = row[0].page.chunks[row[0].start : row[-1].end]
    return sum(any(map(str.isalnum, chunk)) for chunk in chunks) >= fewest
