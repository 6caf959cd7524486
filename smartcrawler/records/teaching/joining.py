"""A taught wrapper's rows, joined with those that the learnt one finds on the same page.

The user sees the columns that they taught. The learnt ones stay in the record under marked names,
because they tell it from its neighbours and lead to its own page.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from smartcrawler.domain import Fields
from smartcrawler.records.teaching.aligning import aligned
from smartcrawler_extractors import OTHER_TEXT

T = TypeVar("T")

MARK = "\x1f"
_ENOUGH = 0.8

Names = Mapping[str, str]
"""For each taught field, the learnt one that has the same values, or nothing."""


def visible(fields: Fields) -> Fields:
    return {name: values for name, values in fields.items() if not name.startswith(MARK)}


def as_learnt(fields: Mapping[str, T]) -> dict[str, T]:
    return {name[1:]: values for name, values in fields.items() if name.startswith(MARK)}


def shared_names(pages: Sequence[tuple[list[Fields], list[Fields]]]) -> dict[str, str] | None:
    """From each page's taught and learnt rows. None if those are not of the same list."""
    pairs = [(t[one], rows[at]) for t, rows in pages for one, at in aligned(t, rows).items()]
    if not pairs or len(pairs) < _ENOUGH * sum(len(taught) for taught, _ in pages):
        return None
    times = Counter(name for taught, _ in pairs for name in taught)
    alike = Counter(
        (name, other) for t, row in pairs for name in t for other in row if t[name] == row[other]
    )
    names = dict.fromkeys(times, "")
    for (name, other), count in reversed(alike.most_common()):
        names[name] = other if count >= _ENOUGH * times[name] else ""
    return names


def joined(taught: list[Fields], learnt: list[Fields], names: Names) -> list[Fields]:
    """A row that only one of them finds is kept."""
    places = aligned(taught, learnt)
    rows: dict[tuple[int, int], Fields] = {}
    last = -1
    for one, row in enumerate(taught):
        last = places.get(one, last)
        rows[last, one] = row | _marked(learnt[last]) if one in places else row
    # With another layout, the two may see the same rows and yet not agree on any.
    if len(places) >= _ENOUGH * len(taught):
        for at in set(range(len(learnt))).difference(places.values()):
            rows[at, -1] = as_taught(learnt[at], names)
    return [rows[place] for place in sorted(rows)]


def as_taught(row: Fields, names: Names) -> Fields:
    """If a taught field has no counterpart, the row's other columns are shown in its place."""
    shown = {name: row[other] for name, other in names.items() if other in row}
    if not (shown and all(names.values())):
        shown |= {n: v for n, v in row.items() if n not in names.values() and n not in shown}
    return shown | _marked(row)


def _marked(row: Fields) -> Fields:
    return {MARK + name: values for name, values in row.items() if name != OTHER_TEXT}
