"""Parts a record into values. Every text in it comes out, under a key that says which it is.

A key is `=Label` for a labelled value, `^header` for a table's cell, and otherwise the way down to
the text, such as `/div.meta/span:2/#1`. `@href` or `@src` follows it for a link or a picture.
Discovery and reading use this same code, so what is learnt is what is read.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.grids import Entry, Grid, cells_of, grid_of
from smartcrawler_extractors.layout.labels import Labels
from smartcrawler_extractors.layout.marks import address, meaning, picture
from smartcrawler_extractors.layout.nodes import CELLS, HEADINGS, TEXT, Node, Row, first_text
from smartcrawler_extractors.layout.words import snake_case

LINK, IMAGE, ICON = "@href", "@src", "@icon"
GROUP, NOTE = "=group", "=note"
_MAX_LEVELS = 60
_Item = TypeVar("_Item")
_EDGES = re.compile(r"^(?:[\s,;:：|·•›»)\]]|[-–—/.](?= |$))+|(?:[\s,;:|·•›»(\[]|(?<= )[-–—/])+$")
_NOT_A_RECORDS_OWN = frozenset({"nav", "footer", "menu"})


class Value(NamedTuple):
    key: str
    text: str
    node: Node


@dataclass(frozen=True)
class Parting:
    """How the records of one list are parted.

    `marks` are the classes that tell elements apart, best first, as `name.class`. `landmarks` are
    found whatever is wrapped around them. Inline elements are words of the text around them,
    unless they are among `parts`. From the number in `lists` on, siblings are one field.
    """

    marks: tuple[str, ...] = ()
    landmarks: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    lists: tuple[tuple[str, int], ...] = ()
    labels: Labels = field(default_factory=Labels)

    @classmethod
    def joined(cls, partings: Collection["Parting"]) -> "Parting":
        """One for all the columns of a table."""
        labels = [one.labels for one in partings]
        return cls(
            _all(one.marks for one in partings),
            (),
            _all(one.parts for one in partings),
            _all(one.lists for one in partings),
            Labels(
                _all(one.colons for one in labels),
                _all(one.bare for one in labels),
                _all(one.before_figures for one in labels),
                _all(one.above for one in labels),
                _all(one.markup for one in labels),
            ),
        )

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {mark: rank for rank, mark in enumerate(self.marks)}

    @cached_property
    def lookups(self) -> tuple[frozenset[str], frozenset[str], dict[str, int]]:
        return frozenset(self.landmarks), frozenset(self.parts), dict(self.lists)

    def step(self, node: Node) -> str:
        if not (features := node.tag.features):
            return node.name
        ranks = self._ranks
        if len(features) == 1:
            return mark if (mark := node.name + features[0]) in ranks else node.name
        marks = [mark for one in features if (mark := node.name + one) in ranks]
        return min(marks, key=ranks.__getitem__) if marks else node.name

    def values(self, row: Row, key: str = "") -> list[Value]:
        reader = _Reader(self)
        holder = row[0].parent
        if len(row) == 1 and row[0].name != TEXT:
            reader.element(row[0], key, "", 0)
        elif holder:
            reader.block(holder, row, key, "", 0)
        return reader.found

    def cell_values(self, grid: Grid, entry: Entry, parted: frozenset[str]) -> list[Value]:
        """Each cell as a whole and, under the `parted` headers, its parts too."""
        reader = _Reader(self)
        for cells in (entry.cells, *entry.more):
            for column, cell in cells.items():
                name = grid.names.get(column) or f"column_{column}"
                if len(cell.children) == 1 and cell.children[0].name == TEXT and cell.size:
                    reader.found.append(Value(f"^{name}", cell.text, cell))
                    if cell.tag.leads_somewhere:
                        reader.addresses(cell, f"^{name}")
                else:
                    reader.cell(cell, name)
                if name in parted:
                    parts = self.values([cell], f"^{name}")
                    reader.found += (one for one in parts if "@" not in one.key[-5:])
        if entry.row.tag.leads_somewhere and (link := address(entry.row)):
            reader.found.append(Value(LINK, link, entry.row))
        for row in entry.notes:
            reader.note(row)
        if entry.group:
            reader.found.append(Value(GROUP, entry.group, entry.row))
        return reader.found


@dataclass(slots=True)
class _Words:
    """Neighbouring texts and inline elements, read as one. `links` go by offset."""

    node: Node
    text: str = ""
    links: list[tuple[int, Node]] = field(default_factory=list)


@dataclass(slots=True)
class _Line:
    """Where the reading of one element's children has got to."""

    key: str
    node: Node
    label: str = ""
    label_tag: str = ""
    goes_on: bool = False
    text: str = ""
    links: list[Node] = field(default_factory=list)
    only: str = ""
    """The step of the element that is all of the label's value so far."""
    number: int = 1
    after: str = ""
    is_cut: bool = False
    is_labelled: bool = False


class _Reader:
    def __init__(self, parting: Parting) -> None:
        self._parting = parting
        self._labels = parting.labels
        self._landmarks, self._parts, self._lists = parting.lookups
        self.found: list[Value] = []

    def element(self, node: Node, key: str, step: str, depth: int) -> None:
        if node.name == "table" and depth and self._table(node):
            return
        if node.name in _NOT_A_RECORDS_OWN and self._labels.of_a_page:
            return
        if node.name == "img" and (source := picture(node)):
            self.found.append(Value(key + IMAGE, source, node))
        if not node.size and not node.children and (shown := meaning(node)):
            self.found.append(Value(key + ICON, shown, node))
        elif depth > _MAX_LEVELS:
            self.whole(node, key)
        elif node.children:
            self.block(node, node.children, key, step, depth)
        if node.tag.leads_somewhere and (link := address(node)):
            self.found.append(Value(key + LINK, link, node))

    def block(self, holder: Node, nodes: Row, key: str, step: str, depth: int) -> None:
        if len(nodes) == 1 and nodes[0].name == TEXT and not self._labels.may_be_in(nodes[0].words):
            if text := nodes[0].text:
                self.found.append(Value(f"{key}/#:1", text, nodes[0]))
            return
        line, start = _Line(key, holder), len(self.found)
        counts: dict[str, int] = {}
        columns = {cell: at for at, cell in cells_of(holder).items()} if holder.name == "tr" else {}
        for item in self._items(nodes, step):
            if isinstance(item, _Words):
                self._words(line, item)
            elif isinstance(item, tuple):
                self._flush(line, cut=True)
                line.label, line.label_tag, line.is_labelled = item[0], item[1].name, True
            elif item.name == "br":
                owns = depth > 0 and (len(self.found) == start or self.found[start].key[0] == "=")
                self._break(line, owns)
            elif not (line.label and self._takes(line, item)):
                self._flush(line, cut=item.flows)
                self._child(line, item, counts, columns.get(item), depth)
        self._flush(line)

    def whole(self, node: Node, key: str) -> None:
        """An element as one value or, if it is a list, as one for each item."""
        inner = node
        while len(filled := inner.filled) == 1 and inner.name not in ("ul", "ol", "table"):
            inner = filled[0]
        if inner.name == "table" and self._table(inner):
            return
        for item in inner.filled if inner.name in ("ul", "ol") else [node]:
            if text := item.text or meaning(item):
                self.found.append(Value(key, text, item))
        self.addresses(node, key)

    def cell(self, cell: Node, name: str) -> None:
        key, start = f"^{name}", len(self.found)
        self.whole(cell, key)
        first = first_text([cell])
        # A table for small screens repeats the header in each cell.
        if first and first.parent is not cell and snake_case(first.text[:80]) == name:
            is_repeat = first.size < cell.size or first.text.endswith(":")
            if is_repeat and self.found[start : start + 1] == [(key, cell.text, cell)]:
                rest = cell.text[len(first.text) :].lstrip(":： ")
                self.found[start : start + 1] = [Value(key, rest, cell)] if rest else []

    def note(self, row: Node) -> None:
        own = [cell for cell in row.children if cell.parent is row]
        for value in self._parting.values(own):
            if value.key[0] != "=":
                kind = value.key[value.key.rfind("@") :] if "@" in value.key[-5:] else ""
                value = value._replace(key=NOTE + kind)
            self.found.append(value)

    def addresses(self, node: Node, key: str) -> None:
        for one in node.walk():
            if not one.tag.attributes:
                continue
            if one.tag.leads_somewhere and (link := address(one)):
                self.found.append(Value(key + LINK, link, one))
            elif one.name == "img" and (source := picture(one)):
                self.found.append(Value(key + IMAGE, source, one))

    def _table(self, table: Node) -> bool:
        """A table with headers inside a record gives a field for each of them."""
        grid = grid_of(table)
        entries = grid.entries() if grid else []
        for entry in entries:
            for value in self._parting.cell_values(grid, entry, frozenset()) if grid else ():
                self.found.append(value._replace(key=value.key.replace("^", "=", 1)))
        return bool(entries) or (grid is not None and not grid.body)

    def _items(self, nodes: Row, step: str) -> Iterator[_Words | Node | tuple[str, Node]]:
        """Words, line breaks, labels, and the elements that stand apart."""
        words: _Words | None = None
        stack = list(reversed(nodes))
        while stack:
            node = stack.pop()
            if node.name == TEXT:
                words = words or _Words(node)
                words.text += node.page.chunks[node.start]
                continue
            label = self._labels.of(node, _next_in(stack)) if node.size else ""
            is_inline = not label and node.flows and node.name != "br"
            # An icon after a label is its value, and one among words is not.
            in_words = node.size or (words and words.text.rstrip()[-1:] not in ":")
            if is_inline and in_words and f"{step}>{self._parting.step(node)}" not in self._parts:
                words = words or _Words(node)
                if node.tag.leads_somewhere:
                    words.links.append((len(words.text), node))
                stack += node.children[::-1]
                continue
            if words:
                yield words
                words = None
            yield (label, node) if label else node
        if words:
            yield words

    def _words(self, line: _Line, words: _Words) -> None:
        done, links = 0, words.links
        has_labels = self._labels.may_be_in(words.text)
        labels = self._labels.within(words.text, words.node, not line.label) if has_labels else ()
        for label, start, end in labels:
            line.text += words.text[done:start]
            line.links += (link for at, link in links if done <= at < start)
            self._flush(line, cut=True)
            line.label, line.label_tag, line.is_labelled, done = label, "", True, end
        if not line.text.strip():
            line.node = words.node
        if words.text[done:].strip():
            line.only = ""
        line.text += words.text[done:]
        if links:
            line.links += (link for at, link in links if at >= done)

    def _break(self, line: _Line, owns_the_block: bool) -> None:
        if line.label and not line.text.strip():
            if self._labels.stands_above(line.label, ""):
                return
        elif line.label and owns_the_block and line.label not in self._labels.before_figures:
            line.text, line.goes_on = f"{line.text} ", True
            return
        self._flush(line)
        line.number += not line.is_labelled
        line.after, line.is_cut, line.is_labelled = "", False, False

    def _takes(self, line: _Line, node: Node) -> bool:
        """Gives an element to the label before it, if it is that label's value."""
        is_blank = not line.text.strip(" :：")
        if node.flows:
            step = self._parting.step(node)
            if (line.only and step != line.only) or (line.goes_on and line.text.endswith(" ")):
                return False
            if node.size and self._labels.starts(node):
                return False
            line.only = step if is_blank and node.size else line.only
            line.text += node.words if node.size or not is_blank else meaning(node)
            line.links += (one for one in node.walk() if one.tag.leads_somewhere)
            return True
        if not is_blank or not self._labels.stands_above(line.label, line.label_tag):
            return False
        if node.name not in ("td", "dd") and self._labels.starts(node):
            return False
        if node.name in CELLS and node.text in (":", "："):
            return True
        self.whole(node, f"={line.label}")
        if node.name != "dd" and not (node.name == "p" and line.label_tag in HEADINGS):
            line.label = ""
        line.is_labelled = False
        return True

    def _child(
        self, line: _Line, node: Node, counts: dict[str, int], column: int | None, depth: int
    ) -> None:
        step = "td" if column else self._parting.step(node)
        number = column or counts.get(step, 0) + 1
        holder = node.parent or node
        is_a_wrapper = holder.name in HEADINGS and holder.size == node.size and not node.flows
        if is_a_wrapper:
            self.element(node, line.key, step, depth + 1)
            return
        place = step if step in self._landmarks else f"{line.key}/{step}"
        shown = min(number, self._lists.get(place, number))
        start = len(self.found)
        self.element(node, f"{place}:{shown}", step, depth + 1)
        # A labelled value may be missing, so it takes no part in the counting.
        if len(self.found) == start or any(one.key[0] != "=" for one in self.found[start:]):
            counts[step] = number
        if node.size:
            line.after, line.is_cut = step, node.flows

    def _flush(self, line: _Line, *, cut: bool = False) -> None:
        if not (line.text or line.links or line.label):
            return
        text = " ".join(line.text.split())
        if text and (cut or line.is_cut or line.label):
            text = _trimmed(text, end=cut or not line.label)
        if text or line.links:
            place = f"{line.key}/#{line.after}"
            number = min(line.number, self._lists.get(place, line.number))
            key = f"={line.label}" if line.label else f"{place}:{number}"
            if text:
                self.found.append(Value(key, text, line.node))
            for node in line.links:
                if link := address(node):
                    self.found.append(Value(key + LINK, link, node))
        line.label = line.text = line.only = ""
        line.links, line.goes_on = [], False


def _next_in(stack: list[Node]) -> Node | None:
    if len(stack) > 1 and stack[-1].name == TEXT and not stack[-1].size:
        return stack[-2]
    return stack[-1] if stack else None


def _all(groups: Iterable[tuple[_Item, ...]]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def _trimmed(text: str, *, end: bool) -> str:
    """Without the punctuation that only parted it from its neighbours."""
    if text[0].isalnum() and text[-1].isalnum():
        return text
    if len(text) > 200:
        return _trimmed(text[:100] + "x", end=False)[:-1] + text[100:].rstrip(" ,;|·•" * end)
    text = _EDGES.sub(lambda edge: edge[0] if edge.start() and not end else "", text)
    for opening, closing in ("()", "[]"):
        if text.endswith(closing) and text.rfind(opening) <= 0:
            text = text[:-1].removeprefix(opening)
    return text.strip()
