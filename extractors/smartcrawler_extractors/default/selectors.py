"""Selectors for an element, from the general to the exact, each with its cost."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from smartcrawler_extractors.patterns import ANY_HEADER, Selector
from smartcrawler_extractors.tape import ANCESTORS
from smartcrawler_extractors.tree import Element, Step

# Tags that say what their content is, and tags that may only highlight a query's words.
_TELLING = {"h1": 0.9, "time": 1.8, "cite": 1.8, "address": 1.8, "title": 2.6, "img": 2.2}
_TELLING |= dict.fromkeys(("h2", "h3", "h4", "h5", "h6", "dt", "dd"), 2.0)
EMPHASIS = frozenset({"b", "strong", "em", "mark", "i", "u", "font"})
_FEATURE_COSTS = {"@": 1.0, "#": 1.2, "~": 1.3, ".": 1.5}
_GENERATED = re.compile(r"\d|[A-Z]{2}[a-z]|[a-z][A-Z]{2}")
_PASSING = re.compile(
    r"(?:^.|[-_])(?:odd|even|alt\w*|first|last|active|selected|current|highlight\w*)(?:$|[-_])"
)
_STYLING = re.compile(
    r"\.(?:[mp][trblxyse]?|[whd]|col|row|span\d+|left|right|center|top|bottom|bold|small|large|flex"
    r"|grid|clear\w*|float|pull|text|font|color|bg|border|align|justify|items|gap|hidden|nowrap"
    r"|block|inline|container|wrapper|inner|sm|md|lg|xl)(?:$|[-_])"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_PLACE_COST = 1.1
_MAX_WORDS_IN_ID = 4
_FEATURES_TRIED = 4


class Choice(NamedTuple):
    cost: float
    selector: Selector
    anchor: str | None


def selectors(element: Element, root: Element | None, field: str) -> Iterator[Choice]:
    """`root` is the element whose content is searched; nothing from it upward is relied on."""
    path = list(islice(takewhile(lambda one: one is not root, element.lineage()), ANCESTORS + 1))
    bare = [Step(one.name) for one in path]
    plain = _TELLING.get(element.name, 3.4 if element.name in EMPHASIS else 2.8)
    own = _steps(element, field)
    # Under any ancestor, a bare div or span may be another field when this one is missing.
    telling = element.name not in ("div", "span", "td", *EMPHASIS)
    yield Choice(plain, Selector((bare[0],)), element.name if element.name in _TELLING else None)
    for cost, step, anchor in own:
        yield Choice(cost, Selector((step,)), anchor)
    if len(classes := features(element, ".")) > 1:
        yield Choice(2.2, Selector((Step(element.name, classes),)), classes[0])
    for height, ancestor in enumerate(path[1:], 1):
        for cost, step, anchor in _steps(ancestor, field, with_name=True)[:3]:
            cost += 0.1 * height + 0.3 * (element.name in EMPHASIS)
            yield Choice(cost + 0.3, Selector((*bare[:height], step)), anchor if telling else None)
            if height > 1:
                yield Choice(
                    cost + 0.35, Selector((bare[0],), within=step), anchor if telling else None
                )
            for own_cost, own_step, own_anchor in own[:2]:
                both = Selector((own_step,), within=step)
                yield Choice(max(cost, own_cost) + 0.25, both, anchor and own_anchor)
            for extra, steps in _placed(path[:height]):
                yield Choice(cost + 0.4 + extra, Selector((*steps, step)), None)
    top = (Step(root.name),) if root and len(path) <= ANCESTORS else ()
    yield Choice(2.7 + 0.05 * len(path), Selector((*bare, *top)), None)
    for extra, steps in _placed(path):
        yield Choice(2.2 + extra, Selector((*steps, *top)), None)
    if root:
        exact = tuple(Step(one.name, features(one, ":")) for one in path)
        yield Choice(4 + len(path), Selector(exact, depth=element.depth), None)


def features(element: Element, sigils: str) -> tuple[str, ...]:
    return tuple(feature for feature in element.step.features if feature[0] in sigils)


def feature_cost(feature: str, field: str = "") -> float:
    cost = _FEATURE_COSTS[feature[0]] - 0.7 * resembles(feature, field)
    if _GENERATED.search(feature):
        cost += 2.5 if feature[0] == "#" else 0.5
    if feature[0] == "#" and len(_WORD.findall(feature)) > _MAX_WORDS_IN_ID:
        cost += 2  # It is probably made from a heading.
    cost += 0.8 * bool(_STYLING.match(feature))
    return cost + 2.5 * bool(_PASSING.search(feature.lower()))


def resembles(text: str, field: str) -> bool:
    """Whether a class or label shares a word with the name that the user gave the field."""
    ours, theirs = ({word.lower()[:5] for word in _WORD.findall(one)} for one in (field, text))
    return any(len(word) > 2 for word in ours & theirs)


def heading_row(cell: Element) -> Element | None:
    """The row above a cell that heads its column, if that row does not look like more data."""
    row = cell.parent
    table = next((one for one in cell.lineage() if one.name == "table"), None)
    if not (row and table and features(cell, "^")):
        return None
    rows = (one for section in table.children for one in section.children)
    first = next((one for one in rows if one.name == "tr" and len(one.children) > 1), row)
    if first.parent is not row.parent or all(one.name == "th" for one in first.children):
        return first
    styled = set(features(first, ".")) | set(features(first.children[0], "."))
    if any(re.search("head|label|title", name, re.IGNORECASE) for name in styled):
        below = set(features(row, ".")) | set(features(row.children[0], "."))
        return first if styled - below else None
    return first if _all_bold(first) and not _all_bold(row) else None


def _all_bold(row: Element) -> bool:
    def bold(element: Element) -> bool:
        return element.name in ("b", "strong") or any(map(bold, element.children[:1]))

    return sum(map(bold, row.children)) >= max(2, len(row.children) - 1)


def _steps(
    element: Element, field: str, *, with_name: bool = False
) -> list[tuple[float, Step, str | None]]:
    name = element.name
    steps: list[tuple[float, Step, str | None]] = [
        (feature_cost(feature, field), Step(name, (feature,)), feature)
        for feature in features(element, "@#~.")
    ]
    if name in ("td", "th"):
        column = features(element, ":")
        steps.append((1.7, Step(name, column), None))
        if heading_row(element):
            (header,) = features(element, "^")
            steps.append((1.6, Step(name, (*column, ANY_HEADER)), None))
            steps.append((1.9 if re.search(r"\d", header) else 0.7, Step(name, (header,)), header))
    elif with_name and name in _TELLING:
        steps.append((_TELLING[name] - 0.2, Step(name), name))
    return sorted(steps, key=lambda step: step[0])[:_FEATURES_TRIED]


def _placed(path: list[Element]) -> Iterator[tuple[float, tuple[Step, ...]]]:
    """The path with the place of one element, and with every place."""
    exact = [Step(one.name, features(one, ":")) for one in path]
    bare = [Step(one.name) for one in path]
    counted = [index for index, step in enumerate(exact) if step.features != (":1",)]
    for index in counted or [0]:
        yield _PLACE_COST, (*bare[:index], exact[index], *bare[index + 1 :])
    yield _PLACE_COST * max(1, len(counted)) + 0.2, tuple(exact)
