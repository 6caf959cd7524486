"""Aligns records level by level, and proposes a field for each place that holds a value."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from smartcrawler_extractors.discovery.fields import LINE_END, Cut, Field, Kind, Path
from smartcrawler_extractors.discovery.labels import (
    Label,
    any_label,
    labelled_fields,
    shared_labels,
)
from smartcrawler_extractors.discovery.markup import CELLS, HEADINGS, is_title, lasting_features
from smartcrawler_extractors.discovery.naming import hint_for
from smartcrawler_extractors.discovery.nodes import Block, Node
from smartcrawler_extractors.discovery.siblings import Group, corresponding, is_prose, stands_apart
from smartcrawler_extractors.transducer import Delimiters
from smartcrawler_extractors.tree import Step

_MAX_PROPOSALS = 200
_MAX_LEVELS = 24
_MAX_LINES = 12
_RARE = 0.04
_SELF_DESCRIBING = HEADINGS | {"cite", "time", "address", "p"}

Wanted = Callable[[list[Node]], bool]


def propose(records: Sequence[Block], path: Path) -> list[Field]:
    """Labelled values first, then every place in the records. Some will prove empty or constant."""
    labels = shared_labels(records)
    return labelled_fields(labels) + placed_fields(records, path, labels, lambda _: True)


def placed_fields(
    records: Sequence[Block], path: Path, labels: list[Label], wanted: Wanted
) -> list[Field]:
    """`wanted` says which sets of corresponding elements are worth entering."""
    aligner = _Aligner(records, labels, wanted)
    if path.counted:
        return aligner.inside(records, path)[:_MAX_PROPOSALS]
    return aligner.element([record.parent for record in records], path)[:_MAX_PROPOSALS]


class _Aligner:
    def __init__(self, records: Sequence[Block], labels: list[Label], wanted: Wanted) -> None:
        self._label_stops = any_label(labels)
        self._support = max(1, round(len(records) * _RARE))
        self._landmarks = _landmarks(records)
        self._claimed: set[Node] = set()
        self._wanted = wanted

    def element(self, elements: list[Node], path: Path) -> list[Field]:
        name = elements[0].name
        if name == "img":
            lazy = any("data-src" in one.attributes for one in elements)
            return [Field(path.attribute("data-src" if lazy else "src"), Kind.IMAGE, role="img")]
        fields = self.inside([Block.inside(one) for one in elements], path)
        texts = [field for field in fields if field.kind is Kind.TEXT]
        if (hint := hint_for(elements)) and len(path.steps) + path.pending > 1:
            for field in texts:
                field.hint = field.hint or (hint if len(texts) == 1 else "")
                field.context = field.context or hint
        if name == "dt" or name in HEADINGS or (is_title(elements[0]) and path.pending):
            for field in texts:
                field.heading = True
        if any(one.is_link for one in elements):
            owner = next((one for one in texts if one.heading), texts[0] if texts else None)
            fields.append(Field(path.attribute("href"), Kind.LINK, role=_role(path), owner=owner))
        return fields

    def inside(self, blocks: Sequence[Block], path: Path) -> list[Field]:
        groups = corresponding(blocks) if len(path.steps) < _MAX_LEVELS else []
        if not path.counted and is_prose(blocks, groups):
            return [Field(path.content, role=_role(path))]
        parts = {
            group: _path_to(group, path) for group in groups if stands_apart(group, len(blocks))
        }
        fields = list(self._own_texts(blocks, parts, path))
        for group, part in parts.items():
            members = group.members
            if not self._claimed.isdisjoint(members):
                continue
            for step in (Step(group.step.name), group.step):
                if step in self._landmarks:
                    members, part = self._landmarks[step], Path((step,), None, pending=True)
                    self._claimed.update(members)
                    break
            if len(members) >= self._support and self._wanted(members):
                fields += self.element(members, part)
        return fields

    def _own_texts(
        self, blocks: Sequence[Block], parts: dict[Group, Path], path: Path
    ) -> Iterator[Field]:
        """The texts between a block's parts and line breaks, each known by what comes before it."""
        starts = _text_starts(blocks, parts)
        line_break = path.child(Step("br")).tag
        broken = any(node.name == "br" for block in blocks for node in block.nodes)
        if not parts and not broken:
            if starts:
                cuts = path.content
                if self._label_stops:
                    cuts += (Cut(Delimiters("", f"${self._label_stops}")),)
                yield Field(cuts, role=_role(path))
            return
        inline = [part for group, part in parts.items() if group.members[0].flows]
        blocks_here = {group.step.name for group in parts if not group.members[0].flows}
        stops = [LINE_END, "$", *(f"<{name} " for name in sorted(blocks_here))]
        stops += sorted({_tag_of(part, path) for part in inline if part.steps[0].name != "img"})
        for (line, group), support in starts.items():
            if support < self._support or line > _MAX_LINES:
                continue
            if group:
                tag = _tag_of(parts[group], path)
                depth = r"\d+" if path.depth is None else path.depth + 1
                count = group.number if group.number and not parts[group].pending else 1
                skip = ".*" if group.repeated else ".*?"
                before = f"^(?:{skip}{tag}){{{count}}}.*?</{depth} {group.step.name}>"
            else:
                before = f"^(?:.*?{line_break}){{{line}}}</[^>]*>" if line else ""
            cut = Cut(Delimiters(before, "|".join(stops) + self._label_stops))
            yield Field((*path.content, cut), role=f"{_role(path)} {line}")


def _landmarks(records: Sequence[Block]) -> dict[Step, list[Node]]:
    """Kinds of element that no record has twice. They are found whatever is wrapped around them."""
    found: dict[Step, list[Node]] = defaultdict(list)
    recurring: set[Step] = set()
    for record in records:
        own: set[Step] = set()
        for node in record.walk():
            steps = [Step(node.name, (feature,)) for feature in lasting_features(node)]
            for step in [*steps, Step(node.name)] if node.name in _SELF_DESCRIBING else steps:
                (recurring if step in own else own).add(step)
                found[step].append(node)
    return {step: nodes for step, nodes in found.items() if step not in recurring}


def _text_starts(
    blocks: Sequence[Block], parts: dict[Group, Path]
) -> dict[tuple[int, Group | None], int]:
    """How many texts start after each line break, or after each part."""
    group_of = {member: group for group in parts for member in group.members}
    starts: dict[tuple[int, Group | None], int] = {}
    line_of: dict[Group, int] = {}
    for block in blocks:
        line = 0
        start: tuple[int, Group | None] | None = (0, None)
        for node in block.nodes:
            if node.name == "br":
                line += 1
                start = (line, None)
            elif (group := group_of.get(node)) and node.name != "img":
                start = (line_of.setdefault(group, line), group)
            elif start and node.flows and any(map(str.isalnum, node.text)):
                starts[start] = starts.get(start, 0) + 1
                start = None
    return starts


def _path_to(group: Group, path: Path) -> Path:
    step = group.step
    if not group.number or step.name in CELLS:
        return path.child(step, repeated=group.repeated)
    if path.counted or step.features:
        return path.nth_child(step, group.number)
    return path.child(Step(step.name, (f":{group.number}",)))


def _tag_of(part: Path, parent: Path) -> str:
    return replace(part, depth=None if parent.depth is None else parent.depth + 1).tag


def _role(path: Path) -> str:
    """The element's own step or, when that says little, its parent's too."""
    telling = any(feature[0] != ":" for feature in path.steps[0].features)
    own = telling or path.steps[0].name not in ("a", "span", "div", "td", "b", "strong")
    return repr(path.steps[: 1 if own else 2])
