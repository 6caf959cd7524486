"""Skeletons: the states and transitions that annotated pages show, still without conditions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from smartcrawler_extractors.annotation.model import (
    Annotation,
    MarkedRecord,
    field_names,
    hull,
    link_field_names,
    places_of,
)
from smartcrawler_extractors.paper.tokens import END, START, Fragment, fragment
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import (
    FINAL,
    INITIAL,
    Condition,
    Disambiguation,
    State,
    Transducer,
    Transition,
)
from smartcrawler_extractors.wrapper import Wrapper

# Takes the source state's values, the separating texts and the target state's values.
ConditionLearner = Callable[[list[Fragment], list[Fragment], list[Fragment]], Condition]


class Labelled(NamedTuple):
    span: Span
    label: str


@dataclass
class Skeleton:
    """The paper's (T, μ, ι): `separators` is μ, by transition, and `values` is ι, by state."""

    labels: list[str] = field(default_factory=list)
    separators: dict[tuple[int, int], list[Fragment]] = field(default_factory=dict)
    values: dict[int, list[Fragment]] = field(default_factory=dict)

    def observe(self, tape: Tape, region: Span, slots: Iterable[Labelled]) -> None:
        state, offset = INITIAL, region.start
        for span, label in sorted(slots):
            if span.start < offset:
                continue  # One transducer cannot emit slots that overlap.
            if label not in self.labels:
                self.labels.append(label)
            target = self.labels.index(label)
            self._separate(tape, Span(offset, span.start), state, target)
            self.values.setdefault(target, []).append(fragment(tape, span))
            state, offset = target, span.end
        self._separate(tape, Span(offset, region.end), state, FINAL)

    def transitions(self, learn_condition: ConditionLearner) -> tuple[Transition, ...]:
        transitions = []
        for (source, target), texts in self.separators.items():
            learnt = learn_condition(
                self.values.get(source, []), texts, self.values.get(target, [])
            )
            leave = ("^", "") if source == INITIAL else (learnt.l1, learnt.r1)
            enter = ("", "$") if target == FINAL else (learnt.l2, learnt.r2)
            transitions.append(Transition(source, Condition(*leave, *enter), target, len(texts)))
        return tuple(transitions)

    def _separate(self, tape: Tape, span: Span, source: int, target: int) -> None:
        before = (START,) if source == INITIAL else ()
        after = (END,) if target == FINAL else ()
        self.separators.setdefault((source, target), []).append(fragment(tape, span, before, after))


def build_skeletons(annotations: list[Annotation]) -> tuple[Skeleton, Skeleton]:
    """One skeleton for the records of a page, and one for the attributes of a record."""
    records, attributes = Skeleton(), Skeleton()
    for annotation in annotations:
        page, spans = annotation.page, _record_spans(annotation)
        records.observe(page.tape, page.whole, (Labelled(span, "record") for span in spans))
        for record, span in zip(annotation.records, spans, strict=True):
            attributes.observe(page.tape, span, _attribute_slots(record))
    return records, attributes


def learn_from_skeletons(
    annotations: list[Annotation], learn_condition: ConditionLearner, heuristic: Disambiguation
) -> Wrapper:
    records, attributes = build_skeletons(annotations)
    states = tuple(map(State, attributes.labels))
    inner = Transducer(states, attributes.transitions(learn_condition), heuristic)
    record = State("record", (inner,), record=True)
    outer = Transducer((record,), records.transitions(learn_condition), heuristic)
    return Wrapper((outer,), field_names(annotations), link_field_names(annotations))


def _record_spans(annotation: Annotation) -> list[Span]:
    """A record is the element around its values, unless other records share that element."""
    hulls = [hull(places_of(record)) for record in annotation.records]
    elements = map(annotation.page.tree.enclosing, hulls)
    return [
        element.outer if sum(map(element.holds, hulls)) == 1 else span
        for span, element in zip(hulls, elements, strict=True)
    ]


def _attribute_slots(record: MarkedRecord) -> list[Labelled]:
    return [Labelled(mark.place.span, name) for name, marks in record.items() for mark in marks]
