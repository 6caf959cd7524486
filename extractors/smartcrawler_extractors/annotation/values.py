"""Annotation by values: the user says what to extract, and we work out where it stands.

A value may stand in many places. The right ones lie close together within a record, and in the
same kind of place from record to record.
"""

import re
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence

from smartcrawler_extractors.annotation.model import (
    Annotation,
    Mark,
    MarkedRecord,
    Page,
    Place,
    overlap,
)
from smartcrawler_extractors.annotation.search import ValueSearch, comparable
from smartcrawler_extractors.diagnosis import describe_page
from smartcrawler_extractors.errors import ExampleError, ExampleWarning
from smartcrawler_extractors.tape import Span, Tape

Scalar = str | int | float | None
ExampleRecord = Mapping[str, Scalar | Sequence[Scalar]]
_Values = dict[str, list[str]]
_Kind = tuple[str | None, ...]
_Placed = tuple[tuple[str, str], Place]

MAX_VALUES = 20_000
_TOLERATED_SHARE_NOT_FOUND = 0.2
_MAX_ANCHORS = 40
_NEIGHBOURS = 4


def from_values(html: str, records: Sequence[ExampleRecord], name: str = "the page") -> Annotation:
    if isinstance(records, Mapping):
        records = [records]
    if isinstance(records, str) or not isinstance(records, Sequence):
        raise ExampleError(f"{name}: the records must be a list of {{field: value}} objects")
    wanted = [_read_record(record, name) for record in records]
    if sum(len(values) for record in wanted for values in record.values()) > MAX_VALUES:
        raise ExampleError(
            f"{name} has more than {MAX_VALUES:,} example values; a few rows will do"
        )
    page = Page(Tape(html))
    search = ValueSearch(page)
    found = _without_absent_values(wanted, search, page, name)
    chooser = _Chooser(page, search, found)
    return Annotation(name, page, [chooser.mark(record) for record in found], _plural(records))


def _read_record(record: object, name: str) -> _Values:
    if not isinstance(record, Mapping):
        raise ExampleError(
            f"{name}: a record must be a {{field: value}} object, not {record!r:.60}"
        )
    result: _Values = {}
    for field, given in record.items():
        if not isinstance(field, str) or not field.strip():
            raise ExampleError(f"{name}: {field!r} cannot be the name of a field")
        for value in given if isinstance(given, list | tuple) else [given]:
            if not isinstance(value, Scalar):
                raise ExampleError(f"{name}: {field!r} must be text or a list of texts")
            text = "" if value is None else re.sub("[\ud800-\udfff]", "\ufffd", str(value))
            if comparable(text):
                result.setdefault(field, []).append(" ".join(text.split()))
    return result


def _plural(records: Sequence[ExampleRecord]) -> set[str]:
    """A list of one value says something only beside fields that are not written as lists."""
    given = [(field, value) for record in records for field, value in record.items()]
    lists = {field for field, value in given if isinstance(value, list | tuple)}
    return lists if any(field not in lists for field, _ in given) else set()


def _without_absent_values(
    records: list[_Values], search: ValueSearch, page: Page, name: str
) -> list[_Values]:
    """A few slips among many examples earn a warning; more than that is an error."""
    given = [(field, value) for one in records for field, values in one.items() for value in values]
    absent = [(field, value) for field, value in given if not search.places(value)]
    totals = Counter(field for field, _ in given)
    for field, count in Counter(field for field, _ in absent).items():
        value = next(value for other, value in absent if other == field)
        message = f"{name}: the {field!r} value {value[:200]!r} is not on the page"
        if count > 1:
            message += f" (nor are {count - 1} more)"
        if nearest := search.nearest(value):
            message += f"; the nearest text is {nearest[:200]!r}"
        if count <= _TOLERATED_SHARE_NOT_FOUND * totals[field]:
            warnings.warn(message, ExampleWarning, stacklevel=2)
        elif 2 * len(absent) > len(given) and (cause := describe_page(page.tape)):
            raise ExampleError(f"{message}; {cause}")
        else:
            raise ExampleError(message)
    kept = (
        {field: here for field, values in one.items() if (here := [*filter(search.places, values)])}
        for one in records
    )
    return [record for record in kept if record]


class _Chooser:
    """Picks one place for each value, record by record."""

    def __init__(self, page: Page, search: ValueSearch, records: list[_Values]) -> None:
        self._page = page
        self._search = search
        self._taken: set[Span] = set()
        self._kinds: dict[Span, _Kind] = {}
        self._support: dict[str, Counter[_Kind]] = {}
        given = ((f, value) for one in records for f, values in one.items() for value in values)
        for field, value in dict.fromkeys(given):
            kinds = {self._kind(place) for place in search.places(value)}
            self._support.setdefault(field, Counter()).update(kinds)
        self._best = {field: max(counts.values()) for field, counts in self._support.items()}

    def mark(self, record: _Values) -> MarkedRecord:
        places = self._search.places
        values = [(field, value) for field, given in record.items() for value in given]
        rarest = min(values, key=lambda one: (len(places(one[1])), -len(one[1])))
        values.remove(rarest)
        free = [place for place in places(rarest[1]) if place.span not in self._taken]
        anchors = sorted(free or places(rarest[1]), key=lambda one: self._cost(rarest[0], one))
        clusters = (self._cluster(rarest[0], anchor, values) for anchor in anchors[:_MAX_ANCHORS])
        _, chosen = min(clusters, key=lambda cluster: cluster[0])
        self._taken.update(place.span for place in chosen)
        marked: MarkedRecord = {field: [] for field in record}
        placed = list(zip([rarest, *values], chosen, strict=True))
        for (field, value), place in self._in_given_order(placed, list(record)):
            marked[field].append(Mark(self._page.tape.text(place.span), place, places(value)))
        for marks in marked.values():
            marks.sort(key=lambda mark: mark.place.span)
        return marked

    def _in_given_order(self, placed: list[_Placed], fields: list[str]) -> list[_Placed]:
        """Fields with equal values take their places in the order given, if nothing else tells."""
        by_value: dict[str, list[_Placed]] = {}
        for entry in sorted(placed, key=lambda entry: fields.index(entry[0][0])):
            by_value.setdefault(entry[0][1], []).append(entry)

        def cost(entries: list[_Placed]) -> float:
            return round(sum(self._cost(field, place) for (field, _), place in entries), 6)

        result = []
        for entries in by_value.values():
            places = sorted((place for _, place in entries), key=lambda place: place.span)
            ordered = [(given, place) for (given, _), place in zip(entries, places, strict=True)]
            result += min(ordered, entries, key=cost)
        return result

    def _cluster(
        self, field: str, anchor: Place, others: list[tuple[str, str]]
    ) -> tuple[float, list[Place]]:
        total, chosen = self._cost(field, anchor), [anchor]
        for other, value in others:
            places = self._search.places(value)
            middle = bisect_left(places, anchor.span, key=lambda place: place.span)
            near = places[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS]
            costs = [self._cost(other, place) + _apart(place, chosen) for place in near]
            total += min(costs)
            chosen.append(near[costs.index(min(costs))])
        return total, chosen

    def _cost(self, field: str, place: Place) -> float:
        support = self._support[field][self._kind(place)] / self._best[field]
        unseen = place.attribute not in (None, "href", "src")
        taken = place.span in self._taken
        return 4 * (1 - support) + 1.5 * (not place.whole) + 1.6 * unseen + 0.9 * taken

    def _kind(self, place: Place) -> _Kind:
        if place.span not in self._kinds:
            path = (
                next(one for one in element.step.features if one[0] == ":")
                if element.name == "td"
                else element.name
                for element in place.element.lineage()
            )
            self._kinds[place.span] = (place.attribute, *path)
        return self._kinds[place.span]


def _apart(place: Place, chosen: list[Place]) -> float:
    """How far a place is from a record's anchor; worse still if the record already uses it."""
    anchor = chosen[0]
    climb = next(n for n, one in enumerate(anchor.element.lineage()) if one.holds(place.span))
    distance = abs(place.span.start - anchor.span.start)
    reused = any(overlap(place.span, other.span) for other in chosen[-50:])
    return climb + distance / (distance + 2000) + 6 * reused
