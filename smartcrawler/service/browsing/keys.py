"""What a column's values are sorted by, and what a filter on it lets through."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from smartcrawler.errors import InputError
from smartcrawler.records.types.column_type import MOMENTS, NUMBERS, ColumnType, Kind
from smartcrawler.store.views.searching import folded

Key = float | str | None
"""None for a blank, and for a value that is not of its column's type."""

_SORTED_CHARACTERS = 100
_DIGITS = re.compile(r"[0-9]+")
_COMPARISON = re.compile(r"(<=|>=|<|>|=)\s*(.*)", re.S)
_START_OF_A_MOMENT = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?)?|\d\d:\d\d(:\d\d)?")


def sort_keys(held: ColumnType, cells: Sequence[str]) -> list[Key]:
    if held.kind in NUMBERS:
        return [_number(plain) for plain in held.convert(cells).plain]
    if held.kind in MOMENTS:
        moments = held.convert(cells).plain
        return [
            (_in_utc(plain) if held.is_zoned else plain) if plain else None for plain in moments
        ]
    known = {cell: _in_natural_order(cell) for cell in set(cells)}
    return [known[cell] for cell in cells]


def _number(plain: str) -> float | None:
    try:
        return number if math.isfinite(number := float(plain)) else None
    except ValueError:
        return None


def _in_utc(plain: str) -> str:
    moment = datetime.fromisoformat(plain)
    return (
        (moment.replace(tzinfo=None) - offset).isoformat()
        if (offset := moment.utcoffset())
        else plain[:19]
    )


def _in_natural_order(text: str) -> str | None:
    """So that P-9 comes before P-10."""
    return _DIGITS.sub(lambda run: run[0].zfill(20), folded(text[:_SORTED_CHARACTERS])) or None


class Condition(NamedTuple):
    """In SQL, with `{key}` for the column's key and `{text}` for its searchable text."""

    sql: str
    values: tuple[Key, ...]


def condition(name: str, held: ColumnType, typed: str) -> Condition:
    """A part of the value, `=` and all of it, or in numbers and dates `>`, `<` and `from..to`."""
    typed = typed.strip().replace("\u2264", "<=").replace("\u2265", ">=")
    sign, value = found.groups() if (found := _COMPARISON.fullmatch(typed)) else ("", typed)
    if sign == "=" and not value:
        return Condition("coalesce({text}, '') = ''", ())
    if held.kind in NUMBERS | MOMENTS and (sign or ".." in value):
        start, _, end = value.partition("..") if not sign else (value, "", value)
        bounds = [(">=", start), ("<=", end)] if sign in ("", "=") else [(sign, value)]
        limits = [(s, _limit(name, held, s, said.strip())) for s, said in bounds if said.strip()]
        sql = " AND ".join(f"{{key}} {s} ?" for s, _ in limits) or "{key} IS NOT NULL"
        return Condition(sql, tuple(limit for _, limit in limits))
    if sign == "=":
        return Condition("instr({text} || char(10), ?) = 1", (folded(value) + "\n",))
    if held.kind in MOMENTS:
        return Condition("(instr({text}, ?) OR instr({key}, ?) = 1)", (folded(typed), typed))
    return Condition("instr({text}, ?)", (folded(typed),))


def _limit(name: str, held: ColumnType, sign: str, said: str) -> Key:
    """A year or a month stands for all of it."""
    limit: Key
    if held.kind in NUMBERS:
        limit = _number(held.plain(said) or said)
    else:
        is_plain = _START_OF_A_MOMENT.fullmatch(said)
        limit = said.replace(" ", "T") if is_plain else held.plain(said).removesuffix("T00:00:00")
        limit = (limit + "~" * (sign in ("<=", ">"))) if limit else None
    if limit is None:
        example = (
            "1500" if held.kind in NUMBERS else "14:30" if held.kind is Kind.TIME else "2024-01-31"
        )
        raise InputError(
            f"filter: {name} cannot be compared with {said!r}: write it as in {example}"
        )
    return limit
