"""Which children of several like elements correspond to each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean

from smartcrawler_extractors.discovery.markup import (
    CELLS,
    EMPHASIS,
    HEADINGS,
    is_highlight,
    lasting_features,
    words_of,
)
from smartcrawler_extractors.discovery.nodes import TEXT, Block, Node
from smartcrawler_extractors.tree import Step

_MAX_PLACES = 12
_PROSE_LENGTH = 150
_PROSE = EMPHASIS | {TEXT, "p", "blockquote", "ul", "ol", "pre", "font"}


@dataclass(eq=False)
class Group:
    """Corresponding children. `number` counts, within a block, the children that fit `step`."""

    step: Step
    members: list[Node]
    number: int = 0
    repeated: bool = False


def corresponding(blocks: Sequence[Block]) -> list[Group]:
    """Cells correspond by column, others by a class that tells them apart, or else by place."""
    by_name: dict[str, list[list[Node]]] = defaultdict(list)
    for block in blocks:
        own: dict[str, list[Node]] = defaultdict(list)
        for node in block.nodes:
            if node.name not in (TEXT, "br", "hr") and not is_highlight(node):
                own[node.name].append(node)
        for name, nodes in own.items():
            by_name[name].append(nodes)
    return [group for name, rows in by_name.items() for group in _of_one_name(name, rows)]


def stands_apart(group: Group, blocks: int) -> bool:
    """Whether the members are parts of their own, or only words in the text around them."""
    members = group.members
    if not members[0].flows or members[0].name == "img":
        return True
    touching = [_touches_words(one, -1) + _touches_words(one, 1) for one in members]
    regular = len(members) >= 0.7 * blocks and not group.repeated
    if any(not one.flows for member in members for one in member.walk()):
        return True
    if any(one.is_link or one.name == "img" for member in members for one in member.walk()):
        regular = regular and (len(members) > 1 or not _follows_words(members[0]))
        return regular or sum(touching) < 0.5 * len(members) or (blocks > 1 and _edge(members))
    # A highlighted query word is the same word all over its page.
    pages = len({id(one.tape) for one in members})
    distinct = len({one.text.casefold() for one in members})
    varies = distinct > max(1, min(3 * pages, len(members) * 0.6))
    if group.step.name in EMPHASIS and not group.step.features:
        alone = all(_alone_on_its_line(one) for one in members)
        return regular and varies and not alone and (_edge(members) or not any(touching))
    if sum(map(bool, touching)) < 0.5 * len(members) or (regular and group.step.features):
        return True
    return (varies and (regular or _edge(members))) or (regular and _edge(members, (1,)))


def is_prose(blocks: Sequence[Block], groups: Sequence[Group]) -> bool:
    """Long text whose paragraphs and links fall differently each time is one value."""
    if _is_a_formula(blocks):
        return True
    size = sum(block.size for block in blocks)
    running = sum(
        node.size
        for block in blocks
        for node in block.nodes
        if node.name in _PROSE or (node.name in ("div", "span") and not lasting_features(node))
    )
    if size < _PROSE_LENGTH * len(blocks) or running < 0.6 * size:
        return False
    if fmean(map(_starts_with_a_title, blocks)) >= 0.8:
        return False
    outlines = Counter(
        tuple(one.name for one in block.walk() if one.name != TEXT and one.name not in EMPHASIS)
        for block in blocks
    )
    return outlines.most_common(1)[0][1] <= max(1, 0.4 * len(blocks)) < len(blocks) and not any(
        sum(bool(one.size) for one in group.members) >= 0.8 * len(blocks) and _is_a_fixture(group)
        for group in groups
    )


def _is_a_formula(blocks: Sequence[Block]) -> bool:
    """A title such as a function's signature may have markup around every word."""
    if blocks[0].parent.name not in HEADINGS | {"dt"}:
        return False
    counts = [sum(node.name != TEXT for node in block.walk()) for block in blocks]
    return fmean(counts) > 8 and len(set(counts)) > 3


def _starts_with_a_title(block: Block) -> bool:
    first = next((node for node in block.walk() if node.name == TEXT and node.size), None)
    if first is None:
        return False
    around = list(takewhile(lambda node: node is not block.parent, first.lineage()))
    link = next((node for node in around if node.is_link), None)
    heading = any(node.name in HEADINGS for node in around)
    return link is not None and (heading or (_at_edge(link, -1) and _at_edge(link, 1)))


def _is_a_fixture(group: Group) -> bool:
    first = group.members[0]
    if group.step.name in HEADINGS or group.step.features:
        return not group.repeated
    short = sum(one.size for one in group.members) < 80 * len(group.members)
    return short and not group.repeated and (not first.flows or _edge(group.members, (-1,)))


def _of_one_name(name: str, rows: list[list[Node]]) -> Iterator[Group]:
    if name in CELLS:
        columns: dict[str, list[Node]] = defaultdict(list)
        for node in (node for row in rows for node in row):
            columns[node.feature(":")].append(node)
        yield from (Group(Step(name, (place,)), cells) for place, cells in columns.items())
        return
    taken: set[Node] = set()
    for feature in _telling_features(rows):
        fitting = [[node for node in row if feature in node.features] for row in rows]
        fitting = [row for row in fitting if row]
        if all(taken.isdisjoint(row) for row in fitting):
            yield from _by_place(Step(name, (feature,)), fitting, set())
            taken.update(node for row in fitting for node in row)
    yield from _by_place(Step(name), rows, taken)


def _telling_features(rows: list[list[Node]]) -> list[str]:
    """Best first: on one child of a block, in many blocks, and not an echo of the child's text."""
    holders: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    echoes: Counter[str] = Counter()
    for row in rows:
        features = [feature for node in row for feature in lasting_features(node)]
        uses.update(features)
        holders.update(set(features))
        for node in row:
            if node.size < 30 and (text := set(words_of(node.text))):
                echoes.update(
                    one for one in lasting_features(node) if text.issuperset(words_of(one)[-1:])
                )
    if all(len(row) == 1 for row in rows) and max(holders.values(), default=0) < len(rows):
        own_classes = sum(bool(lasting_features(row[0])) for row in rows)
        if own_classes == len(rows) and len(holders) > 2:
            return []  # One child whose class changes with its value.
    return sorted(
        (one for one in uses if echoes[one] * 2 <= uses[one] and one[0] != "#"),
        key=lambda one: (uses[one] > holders[one], -holders[one], one[0] != "@", len(one), one),
    )[: 3 * _MAX_PLACES]


def _by_place(step: Step, rows: list[list[Node]], taken: set[Node]) -> Iterator[Group]:
    counts = Counter(len(row) for row in rows)
    if max(counts) == 1:
        if members := [row[0] for row in rows if row[0] not in taken]:
            yield Group(step, members, number=1 if taken else 0)
    elif not taken and (max(counts) > _MAX_PLACES or _is_a_list(step, rows, counts)):
        yield Group(step, [node for row in rows for node in row[:_MAX_PLACES]], repeated=True)
    else:
        for index in range(min(max(counts), _MAX_PLACES)):
            if members := [r[index] for r in rows if index < len(r) and r[index] not in taken]:
                yield Group(step, members, number=index + 1)


def _is_a_list(step: Step, rows: list[list[Node]], counts: Counter[int]) -> bool:
    """Tags and authors vary in number, look alike and stand side by side."""
    if len(counts) == 1:
        return len(rows) == 1 and max(counts) > 2
    shapes = Counter(
        tuple(child.name for child in node.elements if child.name not in EMPHASIS)
        for row in rows
        for node in row
    )
    alike = shapes.most_common(1)[0][1] >= 0.9 * shapes.total()
    alike = alike or sum(node.size for row in rows for node in row) > _PROSE_LENGTH * shapes.total()
    adjacent = all(
        node.size <= 5 and node.name != "br"
        for row in rows
        if (parent := row[0].parent)
        for node in parent.children[row[0].index : row[-1].index]
        if node.name != step.name
    )
    uneven = len(counts) > 2 or bool(step.features) or step.name in ("a", "li")
    return alike and adjacent and uneven


def _touches_words(node: Node, direction: int) -> bool:
    other = node.beside(direction)
    return other is not None and other.name == TEXT and any(map(str.isalnum, other.words))


def _follows_words(node: Node) -> bool:
    """A rank, as in `1. Title`, does not count."""
    other = node.beside(-1)
    return other is not None and other.name == TEXT and any(map(str.isalpha, other.words))


def _at_edge(node: Node, direction: int) -> bool:
    other = node.beside(direction)
    return other is None or not other.flows


def _edge(members: list[Node], directions: tuple[int, ...] = (-1, 1)) -> bool:
    """Whether nearly all start their line, or nearly all end it."""
    return any(
        sum(_at_edge(one, direction) for one in members) >= 0.9 * len(members)
        for direction in directions
    )


def _alone_on_its_line(node: Node) -> bool:
    return _at_edge(node, -1) and _at_edge(node, 1)
