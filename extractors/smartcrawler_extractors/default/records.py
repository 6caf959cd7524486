"""Finds the conditions that cut a page into one slot per record."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

from smartcrawler_extractors.annotation.model import Annotation, Page, contains, overlap
from smartcrawler_extractors.default.peers import Pattern
from smartcrawler_extractors.default.rule import Rule, Stage, cheapest_first
from smartcrawler_extractors.default.selectors import feature_cost, features, selectors
from smartcrawler_extractors.patterns import (
    EVERYTHING,
    GAP,
    Selector,
    content,
    end_tag,
    literal,
    start_tag,
)
from smartcrawler_extractors.runtime import find_slots
from smartcrawler_extractors.tape import ANCESTORS, Span
from smartcrawler_extractors.transducer import Delimiters, State
from smartcrawler_extractors.tree import Element, Step

WHOLE_PAGE = Rule.of(0, EVERYTHING)

# With this many examples, making up this share of the rows like them, the user left the rest out.
_COMPLETE_COUNT = 4
_COMPLETE_SHARE = 0.6
_PATTERNS_TRIED = 3
_MAX_RULES_TRIED = 150


@dataclass
class Listing:
    """Where a page's records lie: the `examples`, and the `peers` that look like them."""

    page: Page
    examples: list[Span]
    peers: list[Span]

    @classmethod
    def of(cls, annotation: Annotation) -> "Listing":
        patterns = [Pattern(annotation.page, record) for record in annotation.records]
        patterns.sort(key=lambda pattern: pattern.span)
        examples = [pattern.span for pattern in patterns]
        peers: dict[Span, None] = {}
        spans: list[Span] = []
        for pattern in patterns[:_PATTERNS_TRIED]:
            if any(contains(span, pattern.span) for span in spans):
                continue  # It is a peer of the last example, and so has the same peers.
            shared = sum(pattern.core.holds(span) for span in examples) > 1
            row = None if shared else pattern.row()
            if row:
                spans = [one.inner for one in pattern.peers(row)]
            else:
                spans = [annotation.page.visible(one) for one in pattern.runs()]
            for span in spans:
                before = bisect_left(examples, span.end, key=lambda one: one.start) - 1
                if before < 0 or not overlap(span, examples[before]):
                    peers[span] = None
        inner = sorted(peers, key=lambda span: (span.end, -span.start))
        apart = inner[:1] + [span for before, span in pairwise(inner) if not overlap(before, span)]
        complete = len(examples) >= max(_COMPLETE_COUNT, _COMPLETE_SHARE * len(examples + apart))
        return cls(annotation.page, examples, [] if complete else apart)

    @property
    def records(self) -> list[Span]:
        return sorted(self.examples + self.peers)


def record_slots(rule: Rule, page: Page) -> list[Span]:
    slots = find_slots([rule.transducer(State("record"))], page.tape, page.whole)
    return [slot.span for slot in slots]


def record_rules(listings: list[Listing]) -> list[Rule]:
    """The rules that give most records a slot of their own, the best first."""
    scored = []
    for propose in (_element_rules, _run_rules):
        for rule in cheapest_first(list(propose(listings)))[:_MAX_RULES_TRIED]:
            missed, stray = map(sum, zip(*(_judge(rule, one) for one in listings), strict=True))
            scored.append((missed, rule.cost + 2 * stray / (stray + 2), rule))
        if any(not missed for missed, _, _ in scored):
            break
    scored.sort(key=lambda entry: entry[:2])
    return [replace(rule, cost=cost) for missed, cost, rule in scored if missed == scored[0][0]]


def _judge(rule: Rule, listing: Listing) -> tuple[int, int]:
    """How many records have no slot to themselves, and how many slots have no record."""
    slots = record_slots(rule, listing.page)
    owners: dict[Span, int] = {}
    for span in listing.records:
        index = bisect_right(slots, span.start, key=lambda slot: slot.start) - 1
        if index >= 0 and contains(slots[index], span):
            owners[span] = index
    tenants = Counter(owners.values())
    alone = {span for span, index in owners.items() if tenants[index] == 1}
    missed = 2 * len(set(listing.examples) - alone) + len(set(listing.peers) - alone)
    return missed, len(slots) - len(tenants)


def _element_rules(listings: list[Listing]) -> Iterator[Rule]:
    """Each record is one element: generalise over those that hold one record and no other."""
    chains = [chain for listing in listings for chain in _chains(listing)]
    groups: dict[tuple[str, str], dict[int, Element]] = {}
    for index, chain in enumerate(chains):
        for element in chain:
            for feature in ("", *features(element, ".@~")):
                groups.setdefault((element.name, feature), {})[index] = element
    ranked = sorted(groups.values(), key=len, reverse=True)
    for elements in dict.fromkeys(tuple(group.values()) for group in ranked[:12]):
        for cost, selector in _generalise(list(elements)):
            yield Rule.of(cost, content(selector)).repeating()
    # Records of two kinds, such as a featured result and plain ones.
    for group, other in ((a, b) for a in ranked[:6] for b in ranked):
        if (
            len(group) < len(chains) == len(group.keys() | other.keys())
            and not group.keys() & other
        ):
            pair = [
                min(_generalise(list(one.values())), key=lambda c: c[0]) for one in (group, other)
            ]
            either = "|".join(start_tag(selector) for _, selector in pair)
            delimiters = content(pair[0][1])._replace(before=either)
            yield Rule.of(pair[0][0] + pair[1][0] + 1, delimiters).repeating()


def _chains(listing: Listing) -> Iterator[list[Element]]:
    records = listing.records
    for index, span in enumerate(records):
        others = records[max(0, index - 1) : index] + records[index + 1 : index + 2]
        lineage = listing.page.tree.enclosing(span).lineage()
        yield list(islice(takewhile(lambda e: not any(map(e.holds, others)), lineage), 8))  # noqa: B023


def _generalise(elements: list[Element]) -> Iterator[tuple[float, Selector]]:
    """Selectors made of what all the elements, and then their ancestors, have in common."""
    lineages = [list(islice(element.lineage(), ANCESTORS + 1)) for element in elements]
    levels = takewhile(
        lambda level: len({one.name for one in level}) == 1, zip(*lineages, strict=False)
    )
    common = [_common(level) for level in levels]
    bare = [Step(step.name) for step in common]
    own = [(feature_cost(one), Step(bare[0].name, (one,))) for one in common[0].features]
    own = [*sorted(own)[:3], (2.2 if bare[0].name in ("tr", "li", "article") else 3, bare[0])]
    if len(common[0].features) > 1:
        own.append((2.3, common[0]))
    shared = set.intersection(
        *({Step(e.name, (f,)) for e in line[1:] for f in features(e, "#.@")} for line in lineages)
    )
    nearest = [Step(e.name, (f,)) for e in lineages[0][1:] for f in features(e, "#.@")]
    scopes = [scope for scope in dict.fromkeys(nearest) if scope in shared][:6]
    for cost, step in own:
        yield cost, Selector((step,))
        for rank, scope in enumerate(scopes):
            extra = 0.3 * feature_cost(scope.features[0]) + 0.02 * rank - 0.7
            # A class of the record's own needs no scope, unless other elements have it too.
            extra += 0.6 * bool(step.features)
            yield cost + extra + 0.05, Selector((step,), within=scope)
            height = next((n for n, one in enumerate(common) if n and _covers(one, scope)), None)
            if height:
                yield cost + extra + 0.03 * height, Selector((step, *bare[1:height], scope))
        yield cost + 0.5, Selector((step, *bare[1:]))
        if len({element.depth for element in elements}) == 1:
            yield cost + 0.9, Selector((step, *bare[1:]), depth=elements[0].depth)


def _covers(step: Step, scope: Step) -> bool:
    return step.name == scope.name and scope.features[0] in step.features


def _common(elements: tuple[Element, ...]) -> Step:
    shared = set.intersection(*(set(features(element, ".#~@")) for element in elements))
    return Step(elements[0].name, tuple(sorted(shared)))


def _run_rules(listings: list[Listing]) -> Iterator[Rule]:
    """No element holds a record: it runs from a leading tag to the next, inside their parent."""
    for listing in listings[:_PATTERNS_TRIED]:
        page, records = listing.page, listing.records
        for span in listing.examples[:2]:
            neighbour = min((one for one in records if one != span), default=span)
            parent = page.tree.enclosing(span)
            if len(records) > 1 and not any(parent.holds(one) for one in records if one != span):
                parent = page.tree.enclosing(Span(min(span, neighbour)[0], max(span, neighbour)[1]))
            holders = [
                Rule.of(0.3 * cost, content(selector)).repeating()
                for cost, selector, _ in selectors(parent, None, "")
            ]
            for cost, leader in _leaders(page, parent, span):
                between = Delimiters("", f"{leader}|$", f"^|{leader}", ".")
                for holder in cheapest_first(holders)[:3]:
                    yield holder.then(Rule(cost, (Stage(between, repeated=True),)))


def _is_placed(step: Step) -> bool:
    return step.name not in ("td", "th") and any(one[0] == ":" for one in step.features)


def _leaders(page: Page, parent: Element, record: Span) -> Iterator[tuple[float, str]]:
    """Patterns for the tags that open a record, or that part it from its neighbours."""
    first = page.tree.enclosing(Span(record.start, record.start + 1))
    leading = list(takewhile(lambda element: element is not parent, first.lineage()))
    before = [one for one in parent.children if one.outer.end <= record.start][-2:]
    after = [one for one in parent.children if one.outer.start >= record.end][:2]
    if first is parent and before:
        lead = page.tape.text(Span(before[-1].outer.end, record.start))
        if opening := "".join(takewhile(str.isalpha, lead)):
            yield 1.2, f"{end_tag(before[-1].name)} ?{literal(opening)}"
    for extra, elements in ((0.0, leading[::-1]), (0.6, before), (0.8, after)):
        for height, element in enumerate(elements):
            choices = sorted(selectors(element, parent, ""), key=lambda choice: choice.cost)
            # A tag that is known by its place stands once, and so leads no other record.
            choices = [one for one in choices if not any(map(_is_placed, one.selector.steps))]
            for cost, selector, _ in choices[:4]:
                yield extra + cost + 0.3 * height, start_tag(selector)
            tag = start_tag(Selector((Step(element.name), Step(parent.name))))
            text = next((one for one in page.texts if one.span.start > element.outer.start), None)
            if text and text.span.end <= record.start:
                yield extra + 2, tag + GAP + literal(page.tape.text(text.span)[:40])
            if element.name == "br":
                yield extra + 3, f"{tag}</\\d+ br> ?{tag}"
