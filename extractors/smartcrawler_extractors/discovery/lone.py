"""Lists of one or two records. Repetition cannot show them, so their markup has to."""

import re
from collections.abc import Iterable, Sequence

from smartcrawler_extractors.discovery.labels import sightings
from smartcrawler_extractors.discovery.markup import is_action, speaks_of_results
from smartcrawler_extractors.discovery.nodes import TEXT, Block, Node
from smartcrawler_extractors.discovery.ranking import Verdict, shape, surroundings, weight
from smartcrawler_extractors.discovery.regions import Region
from smartcrawler_extractors.discovery.template import Template

_MAX_SIZE = 2500
_MAX_CANDIDATES = 12
_NOT_IN_A_RECORD = frozenset({"h1", "textarea", "main", "fieldset"})
_ADVICE = re.compile(r"did you mean|search instead|(?:results?|search(?:ed)?) for\b", re.I)


def lone_records(
    regions: Iterable[Region], lists: Sequence[Verdict], template: Template
) -> list[Verdict]:
    """Where such records nest, the outer one is only a frame. So is one around any of `lists`."""
    verdicts = [verdict for region in regions if (verdict := _judge(region, template))]
    verdicts = sorted(verdicts, key=lambda one: -one.score)[:_MAX_CANDIDATES]
    return [
        verdict
        for verdict in verdicts
        if not any(
            _frames(verdict.region, other.region) for other in [*verdicts, *lists[:_MAX_CANDIDATES]]
        )
    ]


def _judge(region: Region, template: Template) -> Verdict | None:
    records = region.records
    first = records[0]
    announced = any(map(speaks_of_results, first.parent.lineage()))
    if not (announced or template.compared) or max(one.size for one in records) > _MAX_SIZE:
        return None
    setting = surroundings(first.parent)
    if setting < 0.5 or template.denies(records) or not all(_is_new(r, template) for r in records):
        return None
    shapes = [shape(record) for record in records]
    core = frozenset.intersection(*map(frozenset, shapes))
    lengths = [len(shapes[0][place][0]) for place in core if template.is_new(shapes[0][place][0])]
    if len(core) * 2 <= max(map(len, shapes)):
        return None
    if not all(_reads_as_a_record(record, template, announced) for record in records):
        return None
    pages = len({record.parent.tape for record in records})
    score = weight(len(records) / pages, lengths) * setting * region.preference
    return Verdict(region, 0.8 * score * pages / template.pages, core)


def _is_new(record: Block, template: Template) -> bool:
    new = (one.size for one in record.walk() if template.is_new(one.words.strip()) and one.words)
    return sum(new) > 0.3 * record.size


def _reads_as_a_record(record: Block, template: Template, announced: bool) -> bool:
    """A link of its own with more beside it, several labelled values, or a row of cells."""
    nodes = list(record.walk())
    texts = [node for node in nodes if node.name == TEXT and any(map(str.isalnum, node.words))]
    if any(node.name in _NOT_IN_A_RECORD for node in nodes):
        return False
    if not texts or _ADVICE.search(texts[0].words):
        return False
    if sum(node.name == "th" for node in record.nodes) > 1 or _is_a_head(record.parent):
        return False
    links = [
        node for node in (record.parent, *nodes) if node.is_link and _is_a_name(node, template)
    ]
    beside = len(links) > 1 or len(shape(record)) > 1
    cells = sum(node.name == "td" and node.size > 0 for node in record.nodes)
    figures = any(character.isdigit() for text in texts for character in text.words)
    labels = sum(sighting.marked for sighting in sightings(record))
    return bool(links and (announced or beside)) or (cells > 2 and figures) or labels > 1


def _is_a_head(node: Node) -> bool:
    return node.parent is not None and node.parent.name == "thead"


def _is_a_name(link: Node, template: Template) -> bool:
    return link.size > 2 and template.is_new(link.text) and not is_action(link.text)


def _frames(outer: Region, inner: Region) -> bool:
    """Whether most of its first record is the other region's records."""
    frame = outer.records[0]
    inside = sum(
        one.size
        for one in inner.records
        if one.parent.tape is frame.parent.tape
        and one.span != frame.span
        and frame.span.start <= one.span.start
        and one.span.end <= frame.span.end
    )
    return inside > 0.6 * frame.size
