"""An annotated page: its records, as marks on its tape."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from smartcrawler_extractors.tape import LINK_ATTRIBUTES, Span, Tape
from smartcrawler_extractors.tree import Element, Text, Tree


class Place(NamedTuple):
    """Where a value stands. It is `whole` if it is all of its element's text, or attribute."""

    span: Span
    element: Element
    attribute: str | None
    whole: bool


class Mark(NamedTuple):
    """A value as the page spells it, its likeliest place, and all its places in page order."""

    text: str
    place: Place
    places: tuple[Place, ...]


MarkedRecord = dict[str, list[Mark]]


class Page:
    """A tape, its tree, and the texts on it that are not blank."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.tree = Tree(tape)
        self.whole = Span(0, len(tape.data))
        self.texts = [text for text in self.tree.texts if self.source(text.span).strip()]
        self._ends = [text.span.end for text in self.texts]

    def source(self, span: Span) -> str:
        return self.tape.data[span.start : span.end].decode()

    def texts_before(self, offset: int) -> Iterator[Text]:
        """The texts that end by an offset, nearest first."""
        return (self.texts[index] for index in reversed(range(bisect_left(self._ends, offset + 1))))

    def is_blank(self, start: int, end: int) -> bool:
        index = bisect_left(self._ends, start + 1)
        return not any(
            self.tape.data[max(start, text.span.start) : min(end, text.span.end)].strip()
            for text in self.texts[index : index + 2]
        )

    def visible(self, span: Span) -> Span:
        """From the first text in a span to the last, if it has any."""
        first, past = (bisect_left(self._ends, offset + 1) for offset in span)
        if first >= past:
            return span
        return Span(max(span.start, self.texts[first].span.start), self.texts[past - 1].span.end)

    def fills(self, span: Span, element: Element) -> bool:
        inner = element.inner
        return self.is_blank(inner.start, span.start) and self.is_blank(span.end, inner.end)

    def place(self, span: Span) -> Place:
        element = self.tree.enclosing(span)
        for name, value in element.attributes.items():
            if contains(value, span):
                return Place(span, element, name, span == value)
        return Place(span, element, None, self.fills(span, element))

    def mark(self, span: Span) -> Mark:
        place = self.place(span)
        return Mark(self.tape.text(span), place, (place,))


@dataclass
class Annotation:
    """`name` is what messages call the page. `plural` fields may hold several values."""

    name: str
    page: Page
    records: list[MarkedRecord]
    plural: set[str] = field(default_factory=set)

    def values(self) -> list[dict[str, list[str]]]:
        return [
            {name: [mark.text for mark in marks] for name, marks in record.items()}
            for record in self.records
        ]


def field_names(annotations: Iterable[Annotation]) -> tuple[str, ...]:
    names = (name for one in annotations for record in one.records for name in record)
    return tuple(dict.fromkeys(names))


def link_field_names(annotations: list[Annotation]) -> tuple[str, ...]:
    records = [record for one in annotations for record in one.records]

    def is_link(name: str) -> bool:
        places = [mark.place for record in records for mark in record.get(name, ())]
        return 2 * sum(one.whole and one.attribute in LINK_ATTRIBUTES for one in places) > len(
            places
        )

    return tuple(filter(is_link, field_names(annotations)))


def places_of(record: MarkedRecord) -> list[Place]:
    """In page order."""
    places = (mark.place for marks in record.values() for mark in marks)
    return sorted(places, key=lambda place: place.span)


def hull(places: list[Place]) -> Span:
    return Span(min(one.span.start for one in places), max(one.span.end for one in places))


def contains(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
