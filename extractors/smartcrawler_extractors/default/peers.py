"""From one example row to the rows like it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from smartcrawler_extractors.annotation.model import (
    MarkedRecord,
    Page,
    Place,
    hull,
    overlap,
    places_of,
)
from smartcrawler_extractors.default.labels import label_before
from smartcrawler_extractors.default.selectors import feature_cost, features, heading_row
from smartcrawler_extractors.tape import INLINE, Span
from smartcrawler_extractors.tree import Element

_MAX_SIBLINGS_IN_RECORD = 12
_LEVELS_TRIED = 6
_FIXED = re.compile(r"[^\W\d]*[^\w\s]$")


class Pattern:
    """The shape of one example record, to be looked for elsewhere on its page."""

    def __init__(self, page: Page, record: MarkedRecord) -> None:
        self._page = page
        self._places = [marks[0].place for marks in record.values()]
        self._values = {mark.text for marks in record.values() for mark in marks}
        self.span = hull(places_of(record))
        self.core = page.tree.enclosing(self.span)

    def row(self) -> Element | None:
        """The element around the record that has a sibling like it, or that is a table's row."""
        levels = list(self.core.lineage())[:_LEVELS_TRIED]
        rows = [
            element
            for element in levels
            if element.parent
            and element.name not in ("td", "th")
            and any(self._is_like(one, element) for one in element.parent.children)
        ]
        if len(self._places) == 1:
            rows.sort(key=lambda element: element.name in INLINE)
        if not rows and self.core.name == "tr" and any(map(heading_row, self.core.children)):
            return self.core
        return rows[0] if rows else None

    def peers(self, row: Element) -> list[Element]:
        """The row's siblings and cousins that are like it."""
        return [
            element
            for element in self._page.tree.elements
            if element.depth == row.depth
            and self._is_like(element, row)
            and all(map(_hold_alike, list(element.lineage())[1:], list(row.lineage())[1:]))
        ]

    def runs(self) -> list[Span]:
        """For a record that spans several siblings: where the other records lie, or start."""
        if any(place.element is self.core for place in self._places):
            return self._same_sequences()
        return self._like_starts() or self._same_sequences()

    def _like_starts(self) -> list[Span]:
        siblings = self.core.children
        parts = [one for one in siblings if any(one.holds(p.span) for p in self._places)]
        if (
            not parts
            or siblings.index(parts[-1]) - siblings.index(parts[0]) > _MAX_SIBLINGS_IN_RECORD
        ):
            return []
        like = [[one for one in siblings if self._is_like(one, part)] for part in parts]
        starts = like[0]
        if any(parts[0].outer.start < one.outer.start < self.span.end for one in starts):
            return []
        if any(2 * len(others) < len(starts) for others in like):
            return []
        return [element.outer for element in starts]

    def _same_sequences(self) -> list[Span]:
        """Where the same kinds of tag, and the same fixed words, follow each other again."""
        page = self._page
        nodes = [(one.outer, _outline(one)) for one in self.core.children]
        nodes += [(text.span, ()) for text in page.texts if text.parent is self.core]
        nodes.sort()
        kinds = [kind for _, kind in nodes]
        own = [index for index, (span, _) in enumerate(nodes) if overlap(span, self.span)]
        if not own or len(own) > 2 * _MAX_SIBLINGS_IN_RECORD:
            return []
        wanted, size = kinds[own[0] : own[-1] + 1], len(own)
        fixed = self._fixed_words(nodes[own[0]][0].start)
        if not fixed and len(set(wanted)) == 1:
            return []
        spans = (
            Span(nodes[index][0].start, nodes[index + size - 1][0].end)
            for index in range(len(nodes) - size + 1)
            if kinds[index : index + size] == wanted
        )
        return [span for span in spans if all(word in page.tape.text(span) for word in fixed)]

    def _fixed_words(self, start: int) -> list[str]:
        """The word that opens the record, and the labels and punctuation ahead of its values."""
        spans = sorted(place.span for place in self._places)
        starts = [start, *(span.end for span in spans)]
        gaps = [self._page.tape.text(Span(a, b.start)) for a, b in zip(starts, spans, strict=False)]
        marks = (_FIXED.search(gap) for gap in gaps)
        opening = "".join(takewhile(str.isalpha, gaps[0]))
        return [word for word in (opening, *(mark[0] for mark in marks if mark)) if word]

    def _is_like(self, other: Element, element: Element) -> bool:
        if other is element or other.name != element.name:
            return False
        places = [place for place in self._places if element.holds(place.span)]
        if not _is_kin(other, element) and all(place.element is element for place in places):
            return False
        labelled = [(place, self._label(place.span.start, element)) for place in places]
        shared = sum(
            any(
                label is None
                or label == self._label(twin.inner.start, other)
                or (not place.whole and label in self._page.tape.text(twin.inner))
                for twin in self._twins(place, element, other)
            )
            for place, label in labelled
        )
        return shared > len(places) / 2 or (
            2 * shared == len(places) and _same_classes(other, element)
        )

    def _twins(self, place: Place, element: Element, other: Element) -> Iterator[Element]:
        """The elements that stand in `other` as the place's element stands in `element`."""
        twins = [other]
        for step in reversed(list(takewhile(lambda e: e is not element, place.element.lineage()))):
            if step.name in ("b", "strong", "em", "mark") and not features(step, "."):
                break  # It may only highlight the query.
            twins = [child for one in twins for child in one.children if _is_kin(child, step)]
        for twin in twins:
            if place.attribute in twin.attributes or not self._page.is_blank(*twin.inner):
                yield twin

    def _label(self, offset: int, within: Element) -> str | None:
        label = label_before(self._page, offset)
        if not (label and label.certain) or label.text in self._values:
            return None
        beside = label.source.parent.parent is within.parent and within.name == "dd"
        return label.text if beside or within.holds(label.source.span) else None


def _outline(element: Element) -> tuple[str, ...]:
    return element.name, *(child.name for child in element.children if child.name not in INLINE)


def _is_kin(one: Element, other: Element) -> bool:
    """They have the same name and column, and their lasting classes or ids do not disagree."""
    if one is other:
        return True
    if one.name != other.name:
        return False
    if one.name in ("td", "th"):
        if features(one, ":^") == features(other, ":^"):
            return True
        return features(one, ":") == features(other, ":") and not heading_row(other)
    ours, theirs = _lasting(one), _lasting(other)
    return bool(ours & theirs) or ours == theirs or (one.name == "tr")


def _hold_alike(one: Element, other: Element) -> bool:
    """The sections of a document differ in their ids, and one list may run through them all."""
    return one.name == other.name == "section" or _is_kin(one, other)


def _same_classes(one: Element, other: Element) -> bool:
    return _lasting(one) == _lasting(other) and (bool(_lasting(one)) or one.name in ("tr", "li"))


def _lasting(element: Element) -> set[str]:
    named = features(element, ".") or features(element, "#")
    return {feature for feature in named if feature_cost(feature) < 3}
