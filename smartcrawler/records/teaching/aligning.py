"""Telling which row of one reading of a page is which of another, by the text that they share."""

from collections.abc import Iterable, Sequence

from smartcrawler.domain import Fields
from smartcrawler.records.history.variation import comparable


def aligned(
    found: Sequence[Fields], rows: Sequence[Fields], *, sure: bool = False
) -> dict[int, int]:
    """For each of `found`, the place of the row that holds its values. Both are in page order.

    Where rows look alike, their order decides. With `sure`, only if it leaves no choice.
    """
    holders = _Holders(rows)
    options = [holders.of(_values(one)) for one in found]
    forward = _in_order(options)
    if not sure:
        return forward
    backward = _in_order([[-at for at in reversed(some)] for some in reversed(options)])
    return {one: at for one, at in forward.items() if backward.get(len(found) - 1 - one) == -at}


def _values(row: Fields) -> list[str]:
    return [text for values in row.values() for value in values if (text := comparable([value]))]


class _Holders:
    def __init__(self, rows: Sequence[Fields]) -> None:
        values = list(map(_values, rows))
        self._texts = list(map("".join, values))
        self._whole: dict[str, set[int]] = {}
        self._within: dict[str, set[int]] = {}
        for at, own in enumerate(values):
            for value in own:
                self._whole.setdefault(value, set()).add(at)

    def of(self, values: list[str]) -> list[int]:
        """The other reading may have left some text out, or cut it into other fields."""
        if whole := _common(self._whole.get(value, set()) for value in values):
            return whole
        for value in set(values) - self._within.keys():
            self._within[value] = {at for at, text in enumerate(self._texts) if value in text}
        known = [self._within[value] for value in values if self._within[value]]
        return _common(known) if 2 * len(known) >= len(values) else []


def _common(sets: Iterable[set[int]]) -> list[int]:
    ordered = sorted(sets, key=len)
    return sorted(set.intersection(*ordered)) if ordered else []


def _in_order(options: list[list[int]]) -> dict[int, int]:
    certain = {some[0] for some in options if len(some) == 1}
    chosen: dict[int, int] = {}
    taken: set[int] = set()
    last = None
    for one, some in enumerate(options):
        later = (at for at in some if at not in certain and (last is None or at > last))
        at = next((at for at in (later if some[1:] else some) if at not in taken), None)
        if at is not None:
            chosen[one] = last = at
            taken.add(at)
    return chosen
