"""A page about one thing: its labelled values, and what differs from its fellow pages."""

from collections import defaultdict
from collections.abc import Sequence

from smartcrawler_extractors.discovery.alignment import placed_fields
from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Cut, Field, Kind, Path
from smartcrawler_extractors.discovery.labels import Sighting, commonest, labelled_fields, sightings
from smartcrawler_extractors.discovery.naming import is_a_field_name
from smartcrawler_extractors.discovery.nodes import Block, Node
from smartcrawler_extractors.discovery.ranking import surroundings
from smartcrawler_extractors.discovery.sifting import useful_columns
from smartcrawler_extractors.patterns import Selector, content
from smartcrawler_extractors.tree import Step

_MAX_USES = 2
_MAX_UNLABELLED = 15


def detail_columns(pages: Sequence[Node], listed: Sequence[Block]) -> list[Column]:
    """Labels inside the `listed` records are left out: they are not about the page."""
    left_out = {node for record in listed for node in record.walk()}
    records = [Block.inside(page) for page in pages]
    found: dict[str, list[Sighting]] = defaultdict(list)
    for record in records:
        own: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in sightings(record):
            if sighting.node not in left_out:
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
    fields = labelled_fields(labels)
    if len(pages) == 1:
        fields.append(Field((Cut(content(Selector((Step("h1"),)))),), hint="title", heading=True))
    else:
        fields += placed_fields(records, Path((Step("html"),), 1), labels, _differ)
    columns = useful_columns(fields, records)
    return _chief(
        [one for one in columns if one.labelled or len(one.values) * 2 > len(pages)], records
    )


def _chief(columns: list[Column], records: Sequence[Block]) -> list[Column]:
    """The labelled values, and a few others: what has a name first, then the longest."""
    texts = [one for one in columns if one.field.kind is Kind.TEXT and not one.labelled]
    title = next((one for one in texts if _is_the_title(one, records)), None)
    for column in texts if title else ():
        column.field.heading = column is title
        column.field.hint = "title" if column is title else column.field.hint.removeprefix("title")
    texts.sort(
        key=lambda one: (
            one is not title,
            not is_a_field_name(one.field.hint),
            -sum(map(len, one.texts)),
        )
    )
    kept = {field for one in texts[:_MAX_UNLABELLED] for field in one.fields}
    image = next((one for one in columns if one.field.kind is Kind.IMAGE), None)
    return [
        one
        for one in columns
        if one.labelled or one is image or (one.field.owner or one.field) in kept
    ]


def _is_the_title(column: Column, records: Sequence[Block]) -> bool:
    number, spans = next(iter(column.spans.items()))
    return any(
        node.name == "h1" and node.inner.start <= spans[0].start < node.inner.end
        for node in records[number].walk()
    )


def _differ(elements: list[Node]) -> bool:
    """Whether corresponding elements of several pages hold more than the template."""
    contents = {one.text or one.tape.data[slice(*one.inner)] for one in elements}
    return (len(contents) > 1 and surroundings(elements[0]) >= 0.5) or any(
        node.name == "h1" for node in elements[0].walk()
    )


def evidence(columns: Sequence[Column], pages: int) -> float:
    """The labelled values that the average page has, counting little those that every page shares.

    A heading that changes from page to page counts too.
    """
    labelled = [one for one in columns if one.field.label and one.field.kind is Kind.TEXT]
    titled = any(one.field.hint == "title" and len(set(one.texts)) > 1 for one in columns)
    values = sum(len(one.values) * (0.25 if one.constant else 1) for one in labelled)
    return values / pages + 2 * titled
