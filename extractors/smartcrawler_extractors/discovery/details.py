"""A page about one thing: its heading, and every value that has a label."""

from collections import defaultdict
from collections.abc import Sequence

from smartcrawler_extractors.discovery.columns import Column, useful_columns
from smartcrawler_extractors.discovery.fields import Cut, Field, Kind
from smartcrawler_extractors.discovery.labels import Sighting, commonest, labelled_field, sightings
from smartcrawler_extractors.discovery.nodes import Block, Node
from smartcrawler_extractors.discovery.ranking import surroundings
from smartcrawler_extractors.patterns import Selector, content
from smartcrawler_extractors.tree import Step

_MAX_USES = 2


def detail_columns(pages: Sequence[Node]) -> list[Column]:
    records = [Block.inside(page) for page in pages]
    found: dict[str, list[Sighting]] = defaultdict(list)
    for record in records:
        own: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in sightings(record):
            own[sighting.label.text].append(sighting)
        for text, seen in own.items():
            # A label that comes again and again belongs to the records of a list.
            if len(seen) <= _MAX_USES and surroundings(seen[0].node) >= 0.5:
                found[text].append(seen[0])
    recurring = [
        seen
        for seen in found.values()
        if len(seen) > max(1, len(pages) / 2) or (seen[0].marked and len(seen) >= len(pages) / 4)
    ]
    labels = commonest(recurring)
    fields = [Field((Cut(content(Selector((Step("h1"),)))),), hint="title")]
    for label in labels:
        field = labelled_field(label, labels)
        fields += [field, field.links()]
    return useful_columns(fields, records)


def evidence(columns: Sequence[Column]) -> float:
    """The labelled values that a page has, counting little those that every page shares."""
    labelled = [one for one in columns if one.field.label and one.field.kind is Kind.TEXT]
    return sum(0.25 if column.constant else 1 for column in labelled)
