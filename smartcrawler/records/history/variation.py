"""Which columns differ without any change in the record, judged by how they behave.

A score or an excerpt differs when two queries of one round show the same record. A row's number
counts up on every page. A column that does neither is data, whatever it is called.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from smartcrawler.domain import Fields

_ENOUGH_RECORDS = 3
"""Fewer may have been edited while the round was running."""
_LEAST_SHARE = 0.02
_ORDINAL = re.compile(r"\W*(\d{1,9})\W*")


class Difference(NamedTuple):
    field: str
    old: list[str]
    new: list[str]


@dataclass(slots=True)
class Variation:
    repeats: int = 0
    """How often a record was shown again, by another query of its round."""
    times: dict[str, int] = field(default_factory=dict)
    """How often each field then differed."""
    records: dict[str, list[int]] = field(default_factory=dict)
    """In which, up to a few."""
    counters: list[str] | None = None
    """The fields that have counted up on every page. None before the first."""

    def copy(self) -> "Variation":
        records = {name: [*ids] for name, ids in self.records.items()}
        return Variation(self.repeats, {**self.times}, records, self.counters)

    def note_page(self, rows: Sequence[Fields]) -> None:
        if len(rows) > 2 and self.counters is None:
            self.counters = [name for name in rows[0] if _first_of_count(name, rows) in (0, 1)]
        elif len(rows) > 1 and self.counters:
            self.counters = [n for n in self.counters if _first_of_count(n, rows) is not None]

    def note_repeat(self, record_id: int, first: Fields, again: Fields) -> None:
        self.repeats += 1
        for name, _, _ in differences(first, again) if first != again else ():
            self.times[name] = self.times.get(name, 0) + 1
            known = self.records.setdefault(name, [])
            if len(known) < _ENOUGH_RECORDS and record_id not in known:
                known.append(record_id)

    @property
    def varying(self) -> set[str]:
        return {*(self.counters or ())} | {
            name
            for name, times in self.times.items()
            if 2 * times > self.repeats
            or (len(self.records[name]) == _ENOUGH_RECORDS and times >= _LEAST_SHARE * self.repeats)
        }


def _first_of_count(name: str, rows: Sequence[Fields]) -> int | None:
    found = [_ORDINAL.fullmatch("".join(row.get(name, ()))) for row in rows[:50]]
    numbers = [int(one[1]) for one in found if one]
    is_count = len(numbers) == len(found) and all(b == a + 1 for a, b in pairwise(numbers))
    return numbers[0] if is_count else None


def differences(old: Fields, new: Fields, ignored: Collection[str] = ()) -> list[Difference]:
    return [
        Difference(name, old.get(name, []), new.get(name, []))
        for name in new | old
        if name not in ignored and comparable(old.get(name, ())) != comparable(new.get(name, ()))
    ]


def comparable(values: Sequence[str]) -> str:
    """Highlighting may leave spaces inside a word."""
    return "".join("".join(values).split())
