"""Tells the results from the rest of a page.

Results are alike, have several parts whose texts differ from record to record, stand outside the
page's furniture, and are not on the site's other pages.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from statistics import fmean

from smartcrawler_extractors.discovery.labels import states_a_fact
from smartcrawler_extractors.discovery.markup import (
    CELLS,
    EMPHASIS,
    HEADINGS,
    is_furniture,
    is_highlight,
    is_title,
    lasting_features,
    names_a_record,
    speaks_of_results,
)
from smartcrawler_extractors.discovery.nodes import CONTROLS, TEXT, Block, Node, spread
from smartcrawler_extractors.discovery.regions import Region
from smartcrawler_extractors.discovery.template import Template

SAMPLE = 80
_SCORED_RECORDS = 24
_SCORED_REGIONS = 150
_RIVALS = 12
_MAX_NODES = 600
_LONG_TEXT = 160
_IN_LINK = "(link)"
_IN_HEADING = "(heading)"

Shape = dict[str, list[str]]


@dataclass
class Verdict:
    """`core` holds the places that most of a region's records fill."""

    region: Region
    score: float
    core: frozenset[str]

    def fits(self, record: Block) -> bool:
        return _fits(shape(record), self.core)


def best_regions(regions: Iterable[Region], template: Template) -> list[Verdict]:
    """The regions that could be results, the likeliest first."""
    # Many selectors lead to the same records. The preferred one speaks for them all.
    distinct: dict[object, Region] = {}
    for region in sorted(regions, key=lambda region: -region.preference):
        distinct.setdefault(tuple((one.parent.tape, one.span) for one in region.records), region)
    promising = sorted(distinct.values(), key=_promise, reverse=True)[:_SCORED_REGIONS]
    verdicts = (_judge(region, template) for region in promising)
    ranked = sorted((one for one in verdicts if one.score), key=lambda one: -one.score)
    for whole in ranked[1:_RIVALS]:
        if whole.score > 0.3 * ranked[0].score and _are_parts_of(ranked[0].region, whole.region):
            whole.score = ranked[0].score + 1
            return sorted(ranked, key=lambda one: -one.score)
    return ranked


def _are_parts_of(parts: Region, items: Region) -> bool:
    """An item's few links or paragraphs outnumber the items, but the markup says which is which."""
    first = items.records[0]
    name = first.nodes[0].name if items.path.counted else first.parent.name
    if name not in ("li", "dt", "article") or not 1 < len(parts.records) / len(items.records) <= 3:
        return False
    if parts.records[0].parent.name in ("li", "article") and not parts.path.counted:
        return False
    inside = {node for record in items.records for node in record.walk()}
    return all(record.nodes[0] in inside for record in spread(parts.records, 12))


def weight(count: float, lengths: Iterable[float]) -> float:
    """What `count` records a page are worth, given the usual length of each of their parts."""
    return float(count**0.8) * sum(sqrt(min(length, _LONG_TEXT)) for length in lengths)


def surroundings(node: Node) -> float:
    """Below 1 in the page's furniture, above 1 where the markup speaks of results."""
    page = node.page.size
    factor = 1.0
    for one in node.lineage():
        # Themes put classes such as `with-sidebar` on elements that wrap the whole page.
        if is_furniture(one) and (one.size < 0.6 * page or one.name == "nav"):
            return 0.1
        if one.name == "main" or speaks_of_results(one):
            factor = 1.5
    return factor


def shape(record: Block) -> Shape:
    """A record's texts by their place in it.

    A place is told by the two nearest elements, so that an optional wrapper does not change it.
    Emphasis is no place, as it may be a highlight.
    """
    places: Shape = defaultdict(list)
    budget = _MAX_NODES

    def visit(nodes: list[Node], marks: str, above: str, own: str) -> None:
        nonlocal budget
        place = f"{marks}{above}/{own}"
        line = 0
        open_text = False
        counts: Counter[str] = Counter()
        for node in nodes:
            budget -= 1
            if budget < 0:
                return
            if node.name == "br":
                line, open_text = min(line + 1, 5), False
            elif node.name in CONTROLS:
                places[f"{place}/control"].append("")
            elif node.size and _is_words(node):
                texts = places[f"{place}:{line}"]
                texts.append((texts.pop() if open_text else "") + node.text)
                open_text = True
            elif node.size:
                counts[node.name] += 1
                visit(node.children, _marked(marks, node), own, _place(node, counts[node.name]))

    visit(record.nodes, _marked("", record.parent), "", "")
    return places


def _marked(marks: str, node: Node) -> str:
    """Adds what matters about an element to all the places inside it."""
    if node.name in CELLS and not _is_a_tile(node):
        return f"{marks}{node.feature(':')} "
    if node.is_link:
        return marks + _IN_LINK
    return marks + _IN_HEADING if node.name in HEADINGS or is_title(node) else marks


def _is_a_tile(cell: Node) -> bool:
    """Whether a cell is laid out like its neighbour, with several parts: a record in a grid."""
    other = cell.beside(1) or cell.beside(-1)
    if other is None or len(cell.children) + len(other.children) < 2:
        return False
    own, others = (
        [one.name for one in islice(node.walk(), 30) if one.name not in EMPHASIS and one.size]
        for node in (cell, other)
    )
    return own == others and own.count(TEXT) > 1 and len(set(own)) > 2


def _is_words(node: Node) -> bool:
    emphasis = node.name in EMPHASIS or is_highlight(node)
    return node.name == TEXT or (emphasis and all(one.name == TEXT for one in node.children))


def _place(node: Node, number: int) -> str:
    if node.name in CELLS:
        return node.name if _is_a_tile(node) else node.name + node.feature(":")
    if node.name != "a" and (features := lasting_features(node)):
        return node.name + min(features, key=len)
    numbered = node.name in ("div", "span", "p", "dd", "tr") and number <= 4
    return f"{node.name}{number}" if numbered else node.name


def _judge(region: Region, template: Template) -> Verdict:
    sample = spread(region.records, _SCORED_RECORDS)
    shapes = [shape(record) for record in sample]
    support = Counter(place for one in shapes for place in one)
    core = frozenset(place for place, count in support.items() if count * 2 > len(sample))
    fitting = [n for n, one in enumerate(shapes) if _fits(one, core)]
    if len(fitting) < 2:
        return Verdict(region, 0, core)
    records, shapes = [sample[n] for n in fitting], [shapes[n] for n in fitting]
    lengths = _varying(shapes, core)
    pages = len({id(record.parent.tape) for record in region.records})
    count = len(region.records) * len(records) / len(sample) / pages
    # A list of lists is alike too, but most of its text is in repeats of the same places.
    first_texts = sum(len(one[place][0]) for one in shapes for place in core if place in one)
    covered = min(1.0, first_texts / sum(record.size for record in records) + 0.2)
    setting = fmean(surroundings(record.parent) for record in spread(records, 6))
    novelty = template.novelty(records)
    score = weight(count, lengths.values()) * covered * setting * region.preference
    score *= (len(records) / len(sample)) ** 0.5 * (0.15 + 0.85 * novelty)
    score *= pages / template.pages
    if len(lengths) == 1:
        score *= 0.2
    if any(_IN_LINK in place and _IN_HEADING in place for place in lengths):
        score *= 1.5
    # A page may say "no results" of just one of its lists, or where its style sheet hides it.
    ample = count >= (5 if setting > 1 else 15) and len(lengths) > 1
    if not ample and template.denies(region.records):
        score = 0
    if (region.path.counted and len(records) < min(3, len(sample))) or _are_sections(sample):
        score = 0
    if not _plausible(records, lengths, count, setting, novelty):
        score = 0
    return Verdict(region, score, core)


def _are_sections(records: list[Block]) -> bool:
    """The parts of a page go by names of their own, and records by one that they share."""
    names = [set(lasting_features(record.parent)) for record in records]
    own = {frozenset(one) for one in names if one}
    few = len(records) < 8 * len({record.parent.tape for record in records})
    return few and len(own) > 1 and not set.intersection(*map(set, own))


def _varying(shapes: list[Shape], core: frozenset[str]) -> dict[str, float]:
    """The mean length of the text in each place that does not say the same in most records."""
    lengths = {}
    for place in core:
        # Of several texts in one place, the first may be a caption.
        for number in range(3):
            texts = [one[place][number] for one in shapes if len(one.get(place, ())) > number]
            if len(set(texts)) != 1:
                break
        distinct = {text for text in texts if any(map(str.isalnum, text))}
        if len(distinct) > 1:
            variety = min(1.0, 2 * len(distinct) / len(texts))
            lengths[place] = sum(map(len, texts)) / len(shapes) * variety
    return lengths


def _plausible(
    records: list[Block], lengths: dict[str, float], count: float, setting: float, novelty: float
) -> bool:
    """Menus, facets, forms, prose and label-and-value tables repeat too."""
    first = records[0].parent
    linked = [place for place in lengths if _IN_LINK in place]
    announced = any(map(speaks_of_results, first.lineage())) or any(
        map(names_a_record, first.features)
    )
    worded = [length for length in lengths.values() if length > 4]
    if setting < 0.5:
        # Furniture is told by its names alone, and those can mislead.
        page = first.page.size
        bulk = count * fmean(one.size for one in records) > 0.25 * page
        return bulk and count >= 8 and len(worded) > 2 and bool(linked) and novelty > 0.7
    if not worded or _share(records, _is_form_row) > 0.5:
        return False
    if _share(records, _is_labelled_value) > 0.6:
        return False
    if novelty < 0.3:
        return len(worded) > 1 and count >= 5 and (bool(linked) or len(lengths) > 2)
    if count < 3 and not announced and (first.flows or len(worded) < 2):
        return False
    if len(lengths) == 1 or (len(worded) == 1 and linked):
        if not linked:
            return announced and count >= 3 and first.name in ("li", "tr")
        return announced or (count >= 3 and worded[0] > 14 and not _is_above_the_title(first))
    if count <= 20 and not linked and _share(records, _is_a_short_definition) > 0.6:
        return False
    parts = len({place.rpartition(":")[0] for place in lengths})
    return bool(linked) or announced or (count >= 3 and (parts > 1 or len(lengths) > 2))


def _is_above_the_title(node: Node) -> bool:
    page = node.page
    title = next((one for one in page.walk() if one.name == "h1"), None)
    return title is not None and node.outer.end <= title.outer.start


def _share(records: list[Block], test: Callable[[Block], bool]) -> float:
    return fmean(map(test, records))


def _is_form_row(record: Block) -> bool:
    names = {node.name for node in record.walk()}
    return not names.isdisjoint(CONTROLS) and "a" not in names and record.size < 40


def _is_labelled_value(record: Block) -> bool:
    if states_a_fact(record.parent):
        return True
    texts = [node for node in record.walk() if node.name == TEXT and node.size]
    heading = [node.name for node in record.nodes if node.name in CELLS] == ["th", "td"]
    colon = bool(texts) and texts[0].words.rstrip().endswith(":")
    return (heading or (colon and not any(map(str.isdigit, texts[0].words)))) and len(texts) <= 4


def _is_a_short_definition(record: Block) -> bool:
    names = [node.name for node in record.nodes if node.size]
    return names == ["dt", "dd"] and record.size < 60


def _fits(record: Shape, core: frozenset[str]) -> bool:
    return len(core & record.keys()) * 2 > len(core)


def _promise(region: Region) -> float:
    """A cheap bound on the score, which spares the close look at most regions."""
    sample = spread(region.records, 8)
    return weight(len(region.records), [fmean(one.size for one in sample)]) * (
        1 + min(3.0, fmean(one.size for one in sample) / 60)
    )
