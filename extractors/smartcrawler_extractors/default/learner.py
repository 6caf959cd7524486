"""Puts record and field rules together into a wrapper."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from typing import Literal

from smartcrawler_extractors.annotation.model import (
    Annotation,
    MarkedRecord,
    field_names,
    hull,
    link_field_names,
    places_of,
)
from smartcrawler_extractors.default.fields import FieldLearner, Samples
from smartcrawler_extractors.default.peers import Pattern
from smartcrawler_extractors.default.proposals import Region
from smartcrawler_extractors.default.records import (
    WHOLE_PAGE,
    Listing,
    record_rules,
    record_slots,
)
from smartcrawler_extractors.default.rule import Rule, first_of
from smartcrawler_extractors.errors import LearningError
from smartcrawler_extractors.runtime import find_slots
from smartcrawler_extractors.transducer import State, Transducer
from smartcrawler_extractors.wrapper import Wrapper

PageKind = Literal["list", "detail"]


def learn_default(annotations: list[Annotation], kind: PageKind | None = None) -> Wrapper:
    fields, links = field_names(annotations), link_field_names(annotations)
    # The result must not depend on the order in which the pages were given.
    annotations = sorted(annotations, key=lambda one: one.page.tape.data)
    headings = [name for name in fields if _is_heading(name, annotations)]
    rows = [replace(one, records=_without(headings, one.records)) for one in annotations]
    listings = [Listing.of(one) for one in rows]
    is_list = kind == "list" if kind else _is_list(rows, listings)
    rules = record_rules(listings) if is_list else [WHOLE_PAGE]
    if not rules:
        raise LearningError("found no markup that parts the example records from each other")
    examples, peers, strays = samples = _regions(rules[0], rows, listings if is_list else None)
    plural = {name for one in annotations for name in one.plural}
    readers = {
        name: _learn_field(name, samples, name in links, name in plural)
        for name in fields
        if name not in headings
    }
    record = State("record", tuple(readers.values()), record=True)
    above = tuple(_learn_heading(name, annotations, name in links) for name in headings)
    wrapper = Wrapper((first_of(_with_fallback(rules), record), *above), fields, links)
    kept = [_present(readers, region) for region in examples + peers]
    fewest = min(map(len, kept))
    return replace(
        wrapper,
        required=_required(kept, [_present(readers, region) for region in strays], fields),
        min_fields=max(1, (fewest + 1) // 2 if is_list else min(2, fewest - 1)),
    )


def _is_list(annotations: list[Annotation], listings: list[Listing]) -> bool:
    if any(len(one.records) > 1 for one in annotations):
        return True
    return all(
        listing.peers or Pattern(one.page, one.records[0]).row()
        for one, listing in zip(annotations, listings, strict=True)
        if one.records
    )


def _is_heading(field: str, annotations: list[Annotation]) -> bool:
    """Several records share each of its values, which stands above them."""
    shared = total = 0
    for annotation in annotations:
        records = [one for one in annotation.records if field in one and len(one) > 1]
        uses = Counter(record[field][0].place.span for record in records)
        total += len(records)
        shared += sum(
            uses[span := record[field][0].place.span] > 1 and span == places_of(record)[0].span
            for record in records
        )
    return 2 * shared > total


def _without(fields: list[str], records: list[MarkedRecord]) -> list[MarkedRecord]:
    kept = ({name: one[name] for name in one if name not in fields} for one in records)
    return sorted(filter(None, kept), key=lambda record: hull(places_of(record)))


def _regions(rule: Rule, annotations: list[Annotation], listings: list[Listing] | None) -> Samples:
    examples, peers, strays = [], [], []
    for number, annotation in enumerate(annotations):
        page, slots = annotation.page, record_slots(rule, annotation.page)
        starts = [slot.start for slot in slots]
        given = {
            bisect_right(starts, hull(places_of(record)).start) - 1: record
            for record in annotation.records
        }
        others = listings[number].peers if listings else []
        like = {bisect_right(starts, span.start) - 1 for span in others}
        for index, slot in enumerate(slots):
            if index in given and hull(places_of(given[index])).start < slot.end:
                examples.append(Region(page, slot, given[index]))
            elif index in like:
                peers.append(Region(page, slot, {}))
            elif not like or index < min(*like, *given):
                # Among rows that were not given, one that looks different may be a record too.
                strays.append(Region(page, slot, {}))
    return Samples(examples, peers, strays)


def _learn_field(name: str, samples: Samples, is_link: bool, plural: bool) -> Transducer:
    transducer = FieldLearner(name, samples, is_link=is_link, plural=plural).learn()
    if transducer is None:
        raise LearningError(
            f"could not learn the field {name!r}: no condition finds its example values "
            "without finding more wrong ones"
        )
    return transducer


def _learn_heading(name: str, annotations: list[Annotation], is_link: bool) -> Transducer:
    regions = []
    for annotation in annotations:
        marks = {one[name][0].place.span: one[name][0] for one in annotation.records if name in one}
        if marks:
            page = annotation.page
            window = hull([place for one in annotation.records for place in places_of(one)])
            record = {name: [marks[span] for span in sorted(marks)]}
            regions.append(Region(page, page.whole, record, window))
    return _learn_field(name, Samples(regions, [], []), is_link, plural=True)


def _with_fallback(rules: list[Rule]) -> list[Rule]:
    """The best rule and, for pages where it finds nothing, the simplest one nearly as good."""
    near = [rule for rule in rules if rule.cost <= rules[0].cost + 1]
    simplest = min(near, key=lambda rule: len(repr(rule.stages)))
    return list(dict.fromkeys([rules[0], simplest]))


def _present(readers: dict[str, Transducer], region: Region) -> set[str]:
    tape = region.page.tape
    slots = find_slots(readers.values(), tape, region.span)
    return {slot.state.label for slot in slots if tape.text(slot.span)}


def _required(
    records: list[set[str]], strays: list[set[str]], fields: tuple[str, ...]
) -> tuple[str, ...]:
    """The fields that every record has, as far as requiring them keeps other slots out."""
    required = []
    strays = [stray for stray in strays if stray]
    for name in fields:
        if all(name in record for record in records) and any(name not in one for one in strays):
            required.append(name)
            strays = [stray for stray in strays if name in stray]
    return tuple(required)
