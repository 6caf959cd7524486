"""Every set of like elements, and every way to part a row of siblings, that could be records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from smartcrawler_extractors.discovery.fields import Cut, Path
from smartcrawler_extractors.discovery.markup import (
    EMPHASIS,
    HEADINGS,
    holds_a_list,
    lasting_features,
    names_a_record,
    names_an_item,
)
from smartcrawler_extractors.discovery.nodes import TEXT, Block, Node
from smartcrawler_extractors.patterns import OWN_END, Selector, content, siblings, start_tag
from smartcrawler_extractors.tape import ANCESTORS
from smartcrawler_extractors.transducer import Delimiters
from smartcrawler_extractors.tree import Step

_NEVER_RECORDS = EMPHASIS | {TEXT, "html", "body", "thead", "tfoot", "th", "dd", "label", "pre"}
_RUN_STARTERS = HEADINGS | {"dt", "a", "b", "strong", "img"}
_OPENERS = HEADINGS | {"dt"}
_MAX_FEATURES = 4
_MAX_RUN = 40


@dataclass(eq=False)
class Region:
    """Candidate records. `cuts` lead from the page to each one, and `path` is its own."""

    records: list[Block]
    cuts: tuple[Cut, ...]
    path: Path
    preference: float = 1.0


class _Site(NamedTuple):
    """Where an element stands, in terms that last from page to page: its step and those above."""

    steps: tuple[Step, ...]
    depth: int


def candidate_regions(pages: Sequence[Node]) -> Iterator[Region]:
    placed: dict[_Site, list[Node]] = defaultdict(list)
    classed: dict[Step, list[Node]] = defaultdict(list)
    for page in pages:
        for node in page.walk():
            if node.size and node.name != TEXT:
                placed[site_of(node)].append(node)
                for feature in _classes(node):
                    classed[Step(node.name, (feature,))].append(node)
    parents: dict[_Site, list[Node]] = defaultdict(list)
    for site, nodes in placed.items():
        yield from _elements_at(site, nodes)
        for node in nodes:
            if len(node.children) >= 4:
                parents[site_of(node, own=True)].append(node)
    for step, nodes in classed.items():
        yield from _elements_anywhere(step, nodes)
    for site, nodes in parents.items():
        yield from _started_runs(site, nodes)
        yield from _separated_runs(site, nodes)


def sparse_regions(pages: Sequence[Node]) -> Iterator[Region]:
    """Markup that is made for the items of a list, where a page has no more than two."""
    found: dict[tuple[Step, _Site], list[Node]] = defaultdict(list)
    for node in (node for page in pages for node in page.walk()):
        if node.size and node.parent and node.name != TEXT and (step := _item_step(node)):
            found[step, site_of(node.parent, own=True)].append(node)
    for (step, site), nodes in found.items():
        if max(Counter(node.tape for node in nodes).values()) > 2:
            continue
        selector = Selector((step, *site.steps), depth=site.depth + 1)
        if step.name in _OPENERS:
            parents = dict.fromkeys(node.parent for node in nodes if node.parent)
            records = [run for parent in parents for run in _runs_from(step, parent)]
            path = Path(site.steps[:1], site.depth, counted=True)
            yield Region(records, (Cut(siblings(selector), repeated=True),), path)
        else:
            yield _elements(nodes, selector, 1.0)


def _item_step(node: Node) -> Step | None:
    if node.name in _NEVER_RECORDS:
        return None
    if features := [one for one in lasting_features(node) if one[0] != "#" and names_an_item(one)]:
        return Step(node.name, (min(features, key=len),))
    listed = node.parent is not None and holds_a_list(node.parent) and not holds_a_list(node)
    if node.name in ("li", "article", "tr", "dt") or (
        listed and node.name in ("div", "p", "a", "table", "dl")
    ):
        return Step(node.name)
    linked = node.name in HEADINGS and any(one.is_link for one in node.walk())
    return Step(node.name) if listed and linked else None


def site_of(node: Node, *, own: bool = False) -> _Site:
    """Tag names all the way, and one class or id: the nearest above it or, with `own`, its own."""
    steps: list[Step] = []
    anchored = False
    for one in node.lineage():
        features: tuple[str, ...] = ()
        if not anchored and (own or steps) and one.name not in ("body", "html"):
            lasting = sorted(lasting_features(one), key=lambda f: (f[0] != "#", len(f)))
            features, anchored = tuple(lasting[:1]), bool(lasting)
        steps.append(Step(one.name, features))
        if len(steps) == ANCESTORS:
            break
    return _Site(tuple(steps), node.depth)


def _classes(node: Node) -> list[str]:
    features = [one for one in lasting_features(node) if one[0] != "#"]
    return sorted(features, key=lambda one: (not names_a_record(one), len(one)))[:_MAX_FEATURES]


def _elements_at(site: _Site, nodes: list[Node]) -> Iterator[Region]:
    step = site.steps[0]
    if step.name in _NEVER_RECORDS:
        return
    if _recur(nodes, step):
        yield _elements(nodes, Selector(site.steps, depth=site.depth), 1.0)
    by_class: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        for feature in _classes(node):
            by_class[feature].append(node)
    seen = set()
    for feature, members in by_class.items():
        classed = Step(step.name, (feature,))
        if tuple(members) not in seen and _recur(members, classed):
            seen.add(tuple(members))
            selector = Selector((classed, *site.steps[1:]), depth=site.depth)
            yield _elements(members, selector, _class_preference(classed))


def _elements_anywhere(step: Step, nodes: list[Node]) -> Iterator[Region]:
    """The elements of one class, wherever they stand: this outlasts changes to what is around."""
    if step.name not in _NEVER_RECORDS and _recur(nodes := _outermost(nodes), step):
        yield _elements(nodes, Selector((step,)), _class_preference(step) + 0.01)


def _class_preference(step: Step) -> float:
    """A class that all the rows of a sample share may still be one that follows their values."""
    if any(map(names_a_record, step.features)):
        return 1.04
    return 0.97 if step.name in ("tr", "li") else 1.02


def _recur(nodes: list[Node], step: Step) -> bool:
    """Twice on a page, or once a page in markup that is made for lists."""
    listed = step.name in ("li", "article") or any(map(names_a_record, step.features))
    return len(nodes) > (1 if listed else len({id(node.tape) for node in nodes}))


def _outermost(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        if not kept or node.tape is not kept[-1].tape or node.outer.start >= kept[-1].outer.end:
            kept.append(node)
    return kept


def _elements(nodes: list[Node], selector: Selector, preference: float) -> Region:
    cut = Cut(content(selector), repeated=True)
    path = Path(selector.steps[:1], selector.depth)
    if nodes[0].flows and all(child.flows for child in nodes[0].children):
        preference *= 0.6  # More likely one part of a record than all of it.
    return Region([Block.inside(node) for node in nodes], (cut,), path, preference)


def _started_runs(site: _Site, parents: list[Node]) -> Iterator[Region]:
    """Records of several siblings, the first of which is of a kind of its own: `dt`, `h3`."""
    counts: Counter[Step] = Counter()
    for node in (node for parent in parents for node in parent.elements):
        # The bare name comes first and wins a tie, as a class may follow the record's values.
        counts[Step(node.name)] += 1
        counts.update(Step(node.name, (feature,)) for feature in _classes(node)[:1])
    for step, count in counts.most_common(8):
        if count <= len(parents) or step.name in ("br", "hr", "td", "th", "dd"):
            continue
        records = [run for parent in parents for run in _runs_from(step, parent)]
        if sum(sum(bool(n.size) for n in one.nodes) > 1 for one in records) * 2 > len(records):
            first = Selector((step, *site.steps), depth=site.depth + 1)
            path = Path(site.steps[:1], site.depth, counted=True)
            preference = 0.97 if step.name in _RUN_STARTERS else 0.9
            if _out_of_step(records):
                preference *= 0.6
            yield Region(records, (Cut(siblings(first), repeated=True),), path, preference)


def _out_of_step(runs: list[Block]) -> bool:
    """Whether the runs start in the middle of the records, and end in the next one."""

    def outline(nodes: list[Node]) -> list[str]:
        return [node.name for node in nodes if node.size or node.name != TEXT]

    first = runs[0]
    last = next(run for run in reversed(runs) if run.parent is first.parent)
    names = outline(first.nodes)
    if re.search(r"(br br|hr) (?!br|hr)", " ".join(outline(runs[len(runs) // 2].nodes))):
        return True
    before = outline(first.parent.children[: first.nodes[0].index])
    return before[-1:] == names[-1:] and len(outline(last.nodes)) < len(names)


def _runs_from(step: Step, parent: Node) -> Iterator[Block]:
    starts = [
        node.index
        for node in parent.children
        if node.name == step.name and all(one in node.features for one in step.features)
    ]
    for start, end in zip(starts, [*starts[1:], len(parent.children)], strict=False):
        yield Block.run(parent, parent.children[start : min(end, start + _MAX_RUN)])


def _separated_runs(site: _Site, parents: list[Node]) -> Iterator[Region]:
    """Records between rules, between blank lines, or one to a line."""
    breaks = Counter(node.name for parent in parents for node in parent.children)
    rule, line = (
        start_tag(Selector((Step(name), site.steps[0]), depth=site.depth + 1)) + "</[^>]*> ?"
        for name in ("hr", "br")
    )
    separators = {
        0: f"{rule}(?:{line})*",
        2: f"(?:{rule}|{line}{line})(?:{line}|{rule})*",
        1: f"(?:{line}|{rule})+",
    }
    for lines, separator in separators.items():
        if breaks["br" if lines else "hr"] < 2:
            continue
        records = [run for parent in parents for run in _runs_between(parent, lines)]
        if len(records) >= 3 * len(parents):
            whole = Cut(content(Selector(site.steps, depth=site.depth)), repeated=True)
            each = Cut(Delimiters(f"^(?:{separator})?|{separator}", f"{separator}|{OWN_END}"), True)
            yield Region(
                records, (whole, each), Path(site.steps[:1], site.depth, counted=True), 0.9
            )


def _runs_between(parent: Node, lines: int) -> Iterator[Block]:
    """Parts the children at each rule and, unless `lines` is 0, at that many line breaks."""
    run: list[Node] = []
    gap: list[Node] = []
    for node in parent.children:
        if node.name in ("br", "hr") or (node.name == TEXT and not node.size):
            gap.append(node)
            continue
        names = [one.name for one in gap]
        if run and ("hr" in names or 0 < lines <= names.count("br")):
            yield Block.run(parent, run)
            run = []
        run += [*gap, node] if run else [node]
        gap = []
    if run:
        yield Block.run(parent, run)
