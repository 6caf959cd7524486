"""A page as a reader sees it: a tree of elements and texts.

Scripts, styles and the options of menus are gone, and so are hidden sort keys. A cell with a
`rowspan` is in every row that it covers. "3 days ago" is the date that its markup holds.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import TypeVar

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.drawn import as_tables
from smartcrawler_extractors.layout.tags import MAX_COLUMNS, Tag, tag_of
from smartcrawler_extractors.layout.tags import TEXT as TEXT
from smartcrawler_extractors.layout.words import AGO
from smartcrawler_extractors.parsing import MAX_DEPTH, too_deep
from smartcrawler_extractors.tags import VOID, unescape

CELLS = frozenset({"td", "th"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "sub", "sup", "wbr", "code", "tt"})

_UNSEEN = re.compile(
    r'<!--(?![^\s>]{0,40}="").*?(?:-->|$)'
    r"|<(script|style|title|template|iframe|noembed|noframes|datalist)[ >].*?(?:</\1>|$)"
    r"|(<(select|textarea|svg)(?: [^>]*)?)>(.*?)(?:</\3>|$)",
    re.S,
)
_DRAWING_NAME = re.compile(r'<title[^>]*>([^<"]*)<|href="[^"#]*#([^"]*)"')
_WRAPPERS = ("a", "span", "font", "b", "strong", "div", "p", "nobr")
_PLAIN_CELL = re.compile(
    rf"<(td[^>]*+)> ?(?:<((?:{'|'.join(_WRAPPERS)})(?: [^>]*+)?)>(?= ?[^ <]))?([^<]*+)"
)
_PLAIN_ROW = re.compile(
    r"<(tr(?: [^>]*+)?)> ?((?:<td[^>]*+>(?:[^<]*+| ?"
    rf"<(?:{'|'.join(_WRAPPERS)})(?: [^>]*+)?> ?[^ <][^<:：]*+</[a-z]++> ?)</td> ?){{3,}}+)</tr>"
)
_MAY_BE_FOLDED = re.compile(rf"/td$|(?:^|/td)/(?:{'|'.join(_WRAPPERS)})$")
_MAX_ASIDE = 40
"""Characters. Longer hidden text is content that a click would show."""
_MAX_REPEATED = 500
"""A larger cell that spans rows is page layout."""
_MAX_COPIES = 500_000
_Item = TypeVar("_Item")
_TEXT_TAG = Tag(TEXT)


class Node:
    """An element or a text. Its text is `page.chunks[start:end]`, and has `size` characters.

    It `flows` if it stays on the line that it starts on. `path` is its tag names from the root.
    """

    __slots__ = (
        "children", "end", "flows", "name", "page", "parent", "path", "size", "start", "tag"
    )  # fmt: skip

    def __init__(self, tag: Tag, parent: "Node | None", page: "Page", start: int) -> None:
        self.tag = tag
        self.name = tag.name
        self.parent = parent
        self.page = page
        self.start = start
        self.end = start + 1
        self.children: list[Node] = []
        self.size = 0
        self.flows = True
        self.path = ""

    @property
    def words(self) -> str:
        """Its text with the spaces around it."""
        return "".join(self.page.chunks[self.start : self.end])

    @property
    def text(self) -> str:
        if self.end - self.start == 1:
            return self.page.chunks[self.start].strip()
        return " ".join("".join(self.page.chunks[self.start : self.end]).split())

    @property
    def features(self) -> tuple[str, ...]:
        return self.tag.features

    @property
    def is_link(self) -> bool:
        return self.name == "a" and "href" in self.tag.attributes

    @property
    def elements(self) -> list["Node"]:
        return [child for child in self.children if child.name != TEXT]

    @property
    def filled(self) -> list["Node"]:
        return [child for child in self.children if child.size]

    def get(self, attribute: str) -> str:
        return self.tag.attributes.get(attribute, "").strip()

    def holds(self, other: "Node") -> bool:
        return self.page is other.page and self.start <= other.start and other.end <= self.end

    def walk(self) -> Iterator["Node"]:
        return walk([self])

    def lineage(self) -> Iterator["Node"]:
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent


class PlainRow(Node):
    """A table's row in which each cell is one text, perhaps within a link or the like.

    Most rows of most tables are such. Their cells become nodes only when they are asked for.
    """

    __slots__ = ("_cells", "texts", "wrappers")

    def __init__(self, source: "_RowSource", parent: Node, page: "Page") -> None:
        tag, self._cells, self.wrappers, texts = source
        super().__init__(tag, parent, page, len(page.chunks))
        del self.children
        self.texts = texts
        chunks = [" ", " ", ""] * len(texts) + [" "]
        chunks[2::3] = texts
        page.chunks += chunks
        self.end, self.size, self.flows = len(page.chunks), len("".join(texts)), False

    def __getattr__(self, name: str) -> list[Node]:
        if name != "children":
            raise AttributeError(name)
        self.children = [self.cell(number) for number in range(len(self.texts))]
        return self.children

    def cell(self, number: int) -> Node:
        start, size, wrapper = (
            self.start + 3 * number,
            len(self.texts[number]),
            self.wrappers[number],
        )
        holder = cell = Node(tag_of(self._cells[number]), self, self.page, start)
        cell.end, cell.size, cell.flows, cell.path = start + 3, size, False, f"{self.path}/td"
        if wrapper:
            holder = Node(tag_of(wrapper), cell, self.page, start + 1)
            holder.end, holder.size, holder.flows = start + 3, size, holder.tag.flows
            holder.path = f"{cell.path}/{holder.name}"
            cell.children.append(holder)
        if size:
            holder.children.append(text := Node(_TEXT_TAG, holder, self.page, start + 2))
            text.size = size
        return cell


_RowSource = tuple[Tag, tuple[str, ...], tuple[str, ...], list[str]]
"""The row's tag and, for each cell, its start tag, that of its text's wrapper, and the text."""
Row = Sequence[Node]
"""The markup of one record: an element, or a run of siblings."""
_Pairs = list[tuple[Node, Node]]


class Page:
    """Made from the parser's own spelling of a document, which is far quicker than its nodes.

    `by_path` lacks what is within the rows in `folded`, until they are unfolded.
    """

    def __init__(self, source: str) -> None:
        self.chunks: list[str] = []
        self.by_path: dict[str, list[Node]] = {}
        self.root = Node(tag_of("#page"), None, self, 0)
        self.folded: list[PlainRow] = []
        source = " ".join(_UNSEEN.sub(_emptied, as_tables(source)).replace("&nbsp;", " ").split())
        rows: list[_RowSource] = []
        if " rowspan=" not in source:
            source = _PLAIN_ROW.sub(partial(_fold, rows), source)
        unusual, neighbours = self._build(source.split(">"), iter(rows))
        for node in unusual:
            _show_as_seen(node)
        for before, after in neighbours:
            _keep_apart(before, after)
        spanning = (node.parent for node in unusual if node.tag.span("rowspan") > 1)
        for section in dict.fromkeys(row.parent for row in spanning if row and row.name == "tr"):
            _repeat_spanning_cells(section.elements if section else [])

    def unfold(self, rows: Sequence[PlainRow]) -> None:
        inside = [node for row in rows for node in walk(row.children) if node.name != TEXT]
        for node in inside:
            self.by_path.setdefault(node.path, []).append(node)
        for path in {node.path for node in inside}:
            self.by_path[path].sort(key=lambda node: node.start)
        done = set(rows)
        self.folded = [row for row in self.folded if row not in done]

    def named(self, tail: str) -> list[Node]:
        """The elements whose path ends like this, such as `/ul/li`, in page order."""
        if self.folded and _MAY_BE_FOLDED.search(tail):
            self.unfold(self.folded)
        found = [nodes for path, nodes in self.by_path.items() if path.endswith(tail)]
        if len(found) == 1:
            return found[0]
        return sorted((node for nodes in found for node in nodes), key=lambda node: node.start)

    @cached_property
    def base(self) -> str:
        return next((node.get("href") for node in self.named("/base") if node.get("href")), "")

    @cached_property
    def titles(self) -> list[Node]:
        return [node for node in self.named("/h1") if node.size][:3]

    @cached_property
    def text(self) -> str:
        return self.root.text

    def _build(  # noqa: C901
        self, pieces: list[str], rows: Iterator[_RowSource]
    ) -> tuple[list[Node], _Pairs]:
        """Each piece is `text<tag`. Most of reading's time is spent here, so it is one loop."""
        chunks, by_path, node, depth = self.chunks, self.by_path, self.root, 0
        paths: dict[tuple[str, str], str] = {}
        unusual: list[Node] = []
        neighbours: _Pairs = []
        for piece in pieces:
            text, _, source = piece.partition("<")
            if text and (text != " " or (node.children and node.children[-1].flows) or node.flows):
                child = Node(_TEXT_TAG, node, self, len(chunks))
                chunks.append(unescape(text) if "&" in text else text)
                child.size = size = len(text.strip())
                node.size += size
                if node.children and text[0] != " " and node.children[-1].tag.features:
                    neighbours.append((node.children[-1], child))
                node.children.append(child)
            if source[:1] == "/":
                if source[1:] == node.name and (parent := node.parent):
                    if not node.flows:
                        chunks.append(" ")
                        parent.flows = False
                    node.end = len(chunks)
                    parent.size += node.size
                    node, depth = parent, depth - 1
            elif source and source[0] != "!":
                tag = tag_of(source)
                name = tag.name
                child = Node(tag, node, self, len(chunks))
                if (path := paths.get((node.path, name))) is None:
                    path = paths[node.path, name] = f"{node.path}/{name}"
                    by_path.setdefault(path, [])
                child.path = path
                by_path[path].append(child)
                child.flows = flows = tag.flows
                chunks.append("" if flows and name != "br" else " ")
                if flows and not text and node.children and node.children[-1].size:
                    neighbours.append((node.children[-1], child))
                if not tag.is_plain:
                    unusual.append(child)
                node.children.append(child)
                if name not in VOID:
                    node, depth = child, depth + 1
                    if depth > MAX_DEPTH:
                        raise too_deep()
            elif source == "!":
                row = PlainRow(next(rows), node, self)
                row.path = paths.setdefault((node.path, "tr"), f"{node.path}/tr")
                by_path.setdefault(row.path, []).append(row)
                node.children.append(row)
                node.size += row.size
                self.folded.append(row)
        self.root.end = len(chunks)
        return unusual, neighbours


def walk(nodes: Row) -> Iterator[Node]:
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        yield node
        if node.children:
            stack += node.children[::-1]


def text_of(nodes: Row) -> str:
    return " ".join("".join(node.words for node in nodes).split())


def size_of(nodes: Row) -> int:
    return sum(node.size for node in nodes)


def first_text(nodes: Row) -> Node | None:
    node = next((node for node in nodes if node.size), None)
    while node is not None and node.name != TEXT:
        node = next((child for child in node.children if child.size), None)
    return node


def spread(items: Sequence[_Item], limit: int) -> list[_Item]:
    """At most `limit` items from all over a sequence, in adjacent pairs so that stripes show."""
    if len(items) <= limit:
        return list(items)
    pairs = limit // 2
    starts = (pair * (len(items) - 2) // (pairs - 1) for pair in range(pairs))
    return [item for start in starts for item in items[start : start + 2]]


def _fold(rows: list[_RowSource], row: re.Match[str]) -> str:
    """Puts a plain row aside, and leaves a mark in its place."""
    tag, inner = tag_of(row[1]), row[2].rstrip().replace("</td> <td>", "</td><td>")
    bare = inner[4:-5].split("</td><td>")
    if tag.is_plain and inner.count("<") == 2 * len(bare) and inner[3] == ">":
        shown = map(unescape, bare) if "&" in inner else bare
        rows.append((tag, ("td",) * len(bare), ("",) * len(bare), list(map(str.strip, shown))))
        return "<!>"
    cells, wrappers, texts = zip(*_PLAIN_CELL.findall(row[2]), strict=True)
    if not (tag.is_plain and _are_plain(cells)) or any(
        one and not tag_of(one).is_plain for one in wrappers
    ):
        return row[0]
    shown = map(unescape, texts) if "&" in row[2] else texts
    rows.append((tag, cells, wrappers, list(map(str.strip, shown))))
    return "<!>"


@lru_cache(maxsize=256)
def _are_plain(cells: tuple[str, ...]) -> bool:
    return all(
        tag.name == "td"
        and tag.is_plain
        and tag.width == 1
        and not tag.leads_somewhere
        and tag.attributes.keys().isdisjoint(("title", "alt", "aria-label"))
        for tag in map(tag_of, cells)
    )


def _emptied(element: re.Match[str]) -> str:
    """Controls and drawings stay, empty. A drawing keeps its title, or its symbol's name."""
    start, name, content = element.group(2, 3, 4)
    if name == "textarea" and re.search(' (?:readonly|disabled)="', start):
        return f"<span>{content}</span>"
    if name == "svg" and (named := _DRAWING_NAME.search(content)):
        start += f' title="{named[1]}"' if named[1] else f' src="{named[2] or ""}"'
    return f"{start}></{name}>" if name else ""


def _show_as_seen(node: Node) -> None:
    tag, parent = node.tag, node.parent
    if tag.shows and parent and _is_all_of_a_cell(node):
        _replace_text(node, f" {tag.shows} ")
    if parent is None or not 0 < node.size <= _MAX_ASIDE:
        return
    if tag.date and AGO.search(node.text):
        _replace_text(node, f" {tag.date} ")
    elif (tag.hidden or tag.spoken) and (node.flows or parent.name in CELLS):
        beside = parent.size > node.size or (tag.hidden and len(parent.elements) > 1)
        if beside and not node.text.endswith(":"):
            _replace_text(node, "")


def _is_all_of_a_cell(node: Node) -> bool:
    cell = next((one for one in islice(node.lineage(), 4) if one.name == "td"), None)
    return cell is not None and not cell.size


def _replace_text(node: Node, text: str) -> None:
    chunks, change = node.page.chunks, len(text.strip()) - node.size
    chunks[node.start : node.end] = [text, *[""] * (node.end - node.start - 1)]
    child = Node(_TEXT_TAG, node, node.page, node.start)
    child.size = len(text.strip())
    node.children = [child]
    for one in node.lineage():
        one.size += change


def _keep_apart(before: Node, after: Node) -> None:
    """Elements that touch are parted by their style sheet, unless they are pieces of one word."""
    first = first_text([after])
    if first is None or not before.flows or {before.name, after.name} & {"sub", "sup"}:
        return
    chunks = after.page.chunks
    left, right = before.words[-1:], chunks[first.start][:1]
    if not (right.isalnum() and (left.isalnum() or left in ".,;:!?)…")):
        return
    if after is first and (left.isupper() or left.isdigit()):
        return  # A highlight may end in the middle of a word.
    twins = after.is_link or (after.features and before.tag is after.tag)
    if twins or right.isupper() or (right.isdigit() and left not in ".,:0123456789"):
        chunks[first.start] = f" {chunks[first.start]}"


def _repeat_spanning_cells(rows: list[Node]) -> None:
    hanging: dict[int, tuple[Node, int]] = {}
    copies = 0
    for row in rows:
        own, cells, column = row.elements[::-1], [], 1
        while (own or any(at >= column for at in hanging)) and column <= MAX_COLUMNS:
            if column in hanging:
                cell, left = hanging.pop(column)
                is_layout = cell.size > _MAX_REPEATED
                cells.append(
                    Node(cell.tag, cell.parent, row.page, row.start) if is_layout else cell
                )
                copies += 1
            else:
                cell = own.pop() if own else Node(tag_of("td"), None, row.page, row.start)
                left = cell.tag.span("rowspan")
                cells.append(cell)
            if left > 1:
                hanging[column] = (cell, left - 1)
            column += cell.tag.width
        row.children = cells + own[::-1]
        if copies > _MAX_COPIES:
            return
