"""What a lesson does to a table: the records and values that it gains, changes and loses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from smartcrawler.domain import Fields

_SAMPLES = 3


@dataclass(slots=True)
class FieldEffect:
    field: str
    gained: int = 0
    changed: int = 0
    lost: int = 0
    blank: int = 0
    """The records that are left without it."""
    blank_on: int | None = None
    """A page of one of those."""
    samples: tuple[tuple[list[str], list[str]], ...] = ()
    """Some changed values, old and new."""


@dataclass(frozen=True, slots=True)
class Effect:
    records: int
    records_gained: int
    records_lost: int
    fields: list[FieldEffect]
    """Those that were taught, and any other that differs."""


def effect_of(
    before: Mapping[int, Fields],
    after: Mapping[int, Fields],
    taught: Iterable[str],
    pages: Mapping[int, int],
) -> Effect:
    """All three are by the record's id."""
    fields = {name: FieldEffect(name) for name in taught}
    for key in {**after, **before}:
        old, new = before.get(key, {}), after.get(key, {})
        for name in (name for name in new | old if old.get(name) != new.get(name)):
            one = fields.setdefault(name, FieldEffect(name))
            one.gained += name not in old
            one.lost += name not in new
            if name in old and name in new:
                one.changed += 1
                one.samples += ((old[name], new[name]),) * (one.changed <= _SAMPLES)
    held = Counter(name for row in after.values() for name in row)
    for name, one in fields.items():
        one.blank = len(after) - held[name]
        one.blank_on = next(
            (pages[k] for k, row in after.items() if name not in row and k in pages), None
        )
    gained, lost = len(after.keys() - before.keys()), len(before.keys() - after.keys())
    return Effect(len(after), gained, lost, list(fields.values()))
