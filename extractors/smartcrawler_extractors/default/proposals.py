"""All the rules that could account for one example value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from smartcrawler_extractors.annotation.model import (
    MarkedRecord,
    Page,
    Place,
    contains,
    hull,
)
from smartcrawler_extractors.default.labels import Label, label_before
from smartcrawler_extractors.default.rule import Rule, cheapest_first
from smartcrawler_extractors.default.selectors import features, resembles, selectors
from smartcrawler_extractors.default.trims import Trimmer, splitter
from smartcrawler_extractors.patterns import (
    ATTRIBUTES,
    EVERYTHING,
    GAP,
    LINE_BREAK,
    OWN_END,
    TEXT_START,
    Selector,
    attribute,
    content,
    literal,
    start_tag,
)
from smartcrawler_extractors.runtime import run
from smartcrawler_extractors.tape import LINK_ATTRIBUTES, Span
from smartcrawler_extractors.transducer import Delimiters, State
from smartcrawler_extractors.tree import Element, Step

_PLACES_TRIED = 6
_HOSTS_TRIED = 4
_KEPT_PER_STAGE = 12
_MAX_COUNTED = 20
_PAST_BULLET = f"^{GAP}(?:[•·▪◦‣●]{GAP})?"


@dataclass(frozen=True, eq=False)
class Region:
    """The slot of one record, with its example values if it has any.

    If the examples cover only a `window` of it, values found elsewhere are not held against a rule.
    """

    page: Page
    span: Span
    record: MarkedRecord
    window: Span | None = None


def propose(region: Region, field: str, *, is_link: bool) -> list[Rule]:
    marks = region.record[field]
    places = [place for place in marks[0].places if contains(region.span, place.span)]
    if is_link:
        places = [place for place in places if place.attribute in LINK_ATTRIBUTES]
    places.sort(key=lambda place: (place != marks[0].place, not place.whole))
    proposer = _Proposer(region, field)
    rules: list[Rule] = []
    claimed = {one[0].place.span for name, one in region.record.items() if name != field}
    for place in places[:_PLACES_TRIED]:
        extra = 1.5 * (place.attribute in LINK_ATTRIBUTES and not is_link)
        # Two fields that happen to be equal in this row are still in two places.
        extra += 2.5 * (place.span in claimed and place != marks[0].place)
        found = [rule.dearer(extra) for rule in proposer.for_place(place)]
        rules += (
            found if len(marks) == 1 and not region.window else [rule.repeating() for rule in found]
        )
    if len(marks) > 1 and contains(region.span, hull([mark.place for mark in marks])):
        rules += proposer.for_list([mark.place for mark in marks])
    return rules


class _Proposer:
    def __init__(self, region: Region, field: str) -> None:
        self._page, self._span, self._field = region.page, region.span, field
        self._root = region.page.tree.enclosing(region.span)
        self._known = [mark.text for marks in region.record.values() for mark in marks]

    def for_place(self, place: Place) -> Iterator[Rule]:
        if place.attribute:
            extra = {"href": 0, "src": 0, "data-src": 0.1, "content": 0.6}.get(place.attribute, 1.2)
            hosts = self._attribute(place.element, place.attribute)
            hosts = [rule.dearer(extra) for rule in hosts]
            yield from hosts if place.whole else self._trimmed(hosts, place)
            return
        filled = takewhile(lambda one: self._page.fills(place.span, one), self._lineage(place))
        elements = list(islice(filled, _HOSTS_TRIED))
        extra = 0.0
        for inner, element in zip([None, *elements], elements, strict=False):
            # What wraps a value that has its own class may hold more in other records.
            extra += 0.5 * bool(inner and features(inner, ".@") and element.name != "td")
            named = any(resembles(_last_word(one), self._field) for one in features(element, ".@"))
            yield from (rule.dearer(0 if named else extra) for rule in self._content(element))
        if not place.whole:
            yield from self._inside_text(place)
        elif (parent := elements[-1].parent) and elements[-1] is not self._root:
            # The element may be a highlight, or a link that other records lack.
            rules = self._inside_text(Place(place.span, parent, None, False), anywhere_only=True)
            yield from (rule.dearer(0.7) for rule in rules)

    def for_list(self, places: list[Place]) -> Iterator[Rule]:
        """Rules that find what holds all of a field's values, and then each value in it."""
        first, around = places[0], self._page.place(hull(places))
        if not first.attribute and (split := splitter(self._page, [one.span for one in places])):
            for outer in self._working(list(self.for_place(around))):
                yield outer.then(split)
        for height, holder in enumerate(islice(self._lineage(around), 2)):
            region = Region(self._page, holder.inner, {})
            inner = _Proposer(region, self._field)
            items = [
                replace(rule.repeating(), cost=0.15 * rule.cost + 0.7 * height)
                for rule in inner._working(list(inner.for_place(first)))
            ]
            bare = content(Selector((Step(_child_towards(holder, first).name), Step(holder.name))))
            items.append(Rule.of(0.1 + 0.7 * height, bare).repeating())
            items += [rule.dearer(0.7 * height) for rule in _plain_items(holder, first)]
            outers = self._working(self._content(holder)) + list(self._section(first))
            for outer in outers:
                yield from (outer.repeating().then(item) for item in items)

    def _lineage(self, place: Place) -> Iterator[Element]:
        for element in place.element.lineage():
            yield element
            if element is self._root:
                return

    def _inside_text(self, place: Place, *, anywhere_only: bool = False) -> Iterator[Rule]:
        yield from self._trimmer(place).anywhere()
        if not anywhere_only:
            yield from self._trimmed(self._content(place.element), place)

    def _trimmed(self, hosts: list[Rule], place: Place) -> Iterator[Rule]:
        trims = list(self._trimmer(place).inside_host())
        for host in self._working(hosts, place.span):
            yield from (host.then(trim) for trim in trims)

    def _trimmer(self, place: Place) -> Trimmer:
        return Trimmer(self._page, place, self._span, self._field, self._known)

    def _working(self, rules: list[Rule], holding: Span | None = None) -> list[Rule]:
        """The cheapest rules that find anything here, or that find a given span."""

        def works(rule: Rule) -> bool:
            tried = rule.repeating() if len(self._known) > len(set(self._known)) else rule
            slots = run(tried.transducer(State("")), self._page.tape, self._span)
            return any(holding is None or contains(slot.span, holding) for slot in slots)

        return list(islice(filter(works, cheapest_first(rules)), _KEPT_PER_STAGE))

    def _content(self, element: Element) -> list[Rule]:
        if element is self._root:
            return [Rule.of(0.5, EVERYTHING)]
        return [
            Rule.of(cost, content(selector), anchor)
            for cost, selector, anchor in selectors(element, self._root, self._field)
        ] + [
            Rule.of(cost, Delimiters(pattern, OWN_END), label)
            for cost, pattern, label in (*self._labelled(element), *self._counted(element))
        ]

    def _attribute(self, element: Element, name: str) -> list[Rule]:
        if element is self._root:
            return [Rule.of(0.5, attribute(None, name))]
        rules = [
            Rule.of(cost, attribute(selector, name), anchor)
            for cost, selector, anchor in selectors(element, self._root, self._field)
        ] + [
            Rule.of(cost + 0.3, Delimiters(f"{pattern}{ATTRIBUTES}<@{name}>", "<@>"), label)
            for cost, pattern, label in (*self._labelled(element), *self._counted(element))
        ]
        last = attribute(Selector((Step(element.name),)), name)
        rules.append(Rule.of(2.95, last._replace(before=f"^.*{last.before}")))
        # A link is often known by what it says, as "PDF" or "Website" is.
        text = self._page.tape.text(element.inner)
        if text and len(text) < 30 and text not in self._known:
            plain = attribute(Selector((Step(element.name),)), name)
            says = Delimiters(plain.before, plain.after, f"[^<]*<@>{GAP}{literal(text)} ?<")
            rules.append(Rule.of(2.4 - resembles(text, self._field), says, text))
        return rules

    def _counted(self, element: Element) -> Iterator[tuple[float, str, None]]:
        """In a record of several siblings, count from its start and not from their parent's."""
        if self._span != self._root.inner and self._span != self._page.whole:
            tag = start_tag(Selector((Step(element.name),)))
            data, start = self._page.tape.data, self._span.start
            number = data.count(f"<{element.name} ".encode(), start, element.outer.end)
            if 1 < number <= _MAX_COUNTED:
                yield 3.0, f"^(?:.*?{tag}){{{number}}}", None

    def _labelled(self, element: Element) -> Iterator[tuple[float, str, str | None]]:
        """Patterns that run from a label to the end of the element's start tag."""
        names = [Step(one.name) for one in islice(element.lineage(), 2)]
        for skip in range(3):
            label = label_before(self._page, element.outer.start, skip)
            if not label or label.source.span.start < self._span.start:
                continue
            # An element that does not stand beside its label may be absent while the label stays.
            extra = 0.3 * bool(element.parent and not element.parent.holds(label.source.span))
            passed = ""
            if skip:
                extra += 0.2 * skip + (0.5 if label.heading else 1.6)
                passed = (
                    f"(?:{GAP}[^<]+){{0,{skip + 1}}}?"
                    if label.heading
                    else f"(?:{GAP}[^<]+){{{skip}}}?"
                )
            for cost, pattern in self._wordings(label):
                opening = f"{pattern}{passed}{GAP}?"
                anchor = label.text if label.heading or (label.certain and not skip) else None
                yield cost + extra, opening + start_tag(Selector((names[0],))), anchor
                yield cost + extra + 0.2, opening + start_tag(Selector(tuple(names))), anchor

    def _section(self, first: Place) -> Iterator[Rule]:
        """From a heading or label to the next of its kind."""
        label = label_before(self._page, first.span.start)
        if label and label.source.span.start >= self._span.start:
            kind = start_tag(Selector((Step((label.heading or label.source.parent).name),)))
            for cost, pattern in self._wordings(label):
                yield Rule.of(cost + 0.8, Delimiters(pattern, f"{kind}|$"), label.text)

    def _wordings(self, label: Label) -> Iterator[tuple[float, str]]:
        """The whole label and, as a long heading often goes on to name the subject, its start."""
        words = label.text.split()
        opening = start_tag(Selector((Step(label.source.parent.name),))) + GAP
        if label.heading and len(words) > 2:
            for count in (1, 2):
                start = " ".join(words[:count])
                cost = 1.7 + 0.1 * count - resembles(start, self._field)
                yield cost, f"{opening}{_wording(start)}[^<]*"
        cost = 0.6 if label.certain else 1.4 + 0.15 * len(words) - 0.3 * bool(label.heading)
        cost += 1.2 * bool(re.search(r"\d", label.text)) - 0.7 * resembles(label.text, self._field)
        cost += 3 * any(value in label.text for value in self._known if len(value) > 2)
        yield cost, f"{TEXT_START} ?{_wording(label.text)} ?"


def _plain_items(holder: Element, first: Place) -> Iterator[Rule]:
    """Every list item or paragraph, or every child; whole, or without a note on a second line."""
    kinds = [(0.25, Step())]
    for element in takewhile(lambda one: one is not holder, first.element.lineage()):
        if element.name in ("li", "p", "dd", "tr"):
            kinds.append((0.5 if element.name == "p" else 0.05, Step(element.name)))
    for cost, step in kinds:
        each = Rule.of(cost, content(Selector((step,)))).repeating()
        yield each.dearer(0.02)
        yield each.then(Rule.of(0, Delimiters(_PAST_BULLET, "$")))
        yield each.then(Rule.of(0.4, Delimiters(_PAST_BULLET, f"{LINE_BREAK}|$")))


def _last_word(feature: str) -> str:
    """It says what an element is: a `card-title` is a title, and a `title-wrapper` is not."""
    return re.split("[-_=]", feature)[-1]


def _child_towards(holder: Element, place: Place) -> Element:
    return next((one for one in holder.children if one.holds(place.span)), holder)


def _wording(text: str) -> str:
    return rf"{GAP}\d+{GAP}".join(map(literal, re.split(r"\d+", text)))
