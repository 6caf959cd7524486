"""Finding the controls that bound a date or a number. A date in three controls is one date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Literal

from smartcrawler.page import words
from smartcrawler.page.forms.form import Control
from smartcrawler.sources.html_form.hints import caption, hints, own_name, real_choices, says
from smartcrawler.sources.inputs import ISO, YEARS_AHEAD, Piece, Range

EARLIEST = date(1900, 1, 1)
"""Many databases refuse an earlier date. The years before it are asked for on their own."""
COMMON_FORMATS = (ISO, "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y")
_SPELT_FORMAT = re.compile(r"(?:([dtjgmyar])\1{1,3}[-./]){2}([dtjgmyar])\2{1,3}")
_PICKER = re.compile("date|datum|calendar|flatpickr", re.I)
_LARGEST_NUMBER = 10**9
_UNITS: tuple[Literal["day", "month", "year"], ...] = ("day", "month", "year")


@dataclass(frozen=True, slots=True)
class _End:
    """The controls of one date or number."""

    controls: tuple[Control, ...]
    pieces: tuple[Piece, ...]

    @property
    def first(self) -> Control:
        return self.controls[0]

    @property
    def hints(self) -> str:
        return " ".join(map(hints, self.controls))

    @property
    def units(self) -> set[str]:
        return {piece.holds for piece in self.pieces}


def find_ranges(controls: Sequence[Control], today: date) -> Iterator[Range]:
    """`controls` are a form's boxes and menus, in page order."""
    taken = None
    for low, high in pairwise(_ends(controls)):
        if low is not taken and _are_bounds(low, high):
            taken = high
            yield _range(low, high, today)


def is_date(control: Control) -> bool:
    has_picker = bool(_PICKER.search(control.markup))
    is_named = control.kind != "number" and (has_picker or says(control, "date"))
    return control.kind in ("date", "month") or bool(_stated_format(control)) or is_named


def is_year(control: Control) -> bool:
    return control.kind != "date" and _unit(control) == "year"


def _ends(controls: Sequence[Control]) -> Iterator[_End]:
    at = 0
    while at < len(controls):
        end = _in_pieces(controls[at : at + 3], _UNITS) or _in_pieces(
            controls[at : at + 2], _UNITS[1:]
        )
        end = end or _End(
            (controls[at],), (Piece(controls[at].name, "all", _numbers(controls[at])),)
        )
        at += len(end.controls)
        yield end


def _in_pieces(controls: Sequence[Control], units: Sequence[str]) -> _End | None:
    found = [_unit(control) for control in controls]
    if len(found) != len(units) or set(found) != set(units):
        return None
    pieces = (
        Piece(control.name, unit, _numbers(control, are_months=unit == "month"))
        for control, unit in zip(controls, found, strict=True)
        if unit
    )
    return _End(tuple(controls), tuple(pieces))


def _unit(control: Control) -> Literal["day", "month", "year"] | None:
    """A menu is told by its choices, in any language."""
    if control.kind == "select":
        numbers = _numbers(control)
        if numbers and all(1000 <= number <= 2200 for number in numbers):
            return "year"
        if sorted(numbers) == list(range(1, 32)):
            return "day"
        is_twelve = len(real_choices(control)) == 12
        return "month" if is_twelve and (len(numbers) == 12 or says(control, "month")) else None
    if control.kind in ("date", "month") or _stated_format(control):
        return None
    # A legend may name all three, so the control's own name has the first say.
    for said in (own_name(control), control.placeholder.lower(), hints(control)):
        named = [unit for unit in _UNITS if words.find(f"input_{unit}", said)]
        if len(named) == 1:
            return named[0]
    return None


def _numbers(menu: Control, *, are_months: bool = False) -> dict[int, str]:
    choices = real_choices(menu)
    if are_months:  # their values may be names, or count from 0
        return dict(enumerate(choices, 1))
    for numbers in (list(choices.values()), list(choices)):
        if all(number.strip().isdecimal() for number in numbers):
            return dict(zip(map(int, numbers), choices, strict=True))
    return {}


def _are_bounds(low: _End, high: _End) -> bool:
    first, second = low.first, high.first
    if low.units != high.units or first.name == second.name:
        return False
    if len(low.pieces) > 1:
        return True
    if "select" in (first.kind, second.kind):
        return _are_bounding_menus(low, high)
    if says(first, "place") or says(second, "place"):
        return False
    is_measured = is_date(first) or is_year(first) or first.kind == "number"
    if _say_from_and_to(low, high):
        return is_measured or set(low.hints.split()) != {"from"}
    is_alike = first.kind == second.kind == "date" or (
        _stated_format(first) and _stated_format(first) == _stated_format(second)
    )
    return is_measured and (_are_twins(first, second) or bool(is_alike))


def _are_bounding_menus(low: _End, high: _End) -> bool:
    """Equal values are not enough: two menus may number their choices, or count bedrooms and baths.

    A range that is missed costs more requests. One that is imagined asks for a corner of the table.
    """
    numbers, shown = low.pieces[0].options.keys(), real_choices(low.first).values()
    is_alike = bool(numbers) and numbers == high.pieces[0].options.keys()
    is_measured = all(any(map(str.isdigit, text)) for text in shown)
    is_one_caption = high.first.label.strip(" -–/") in ("", low.first.label)
    is_said = _say_from_and_to(low, high) or _are_twins(low.first, high.first) or is_one_caption
    return is_alike and is_measured and is_said


def _say_from_and_to(low: _End, high: _End) -> bool:
    return bool(words.find("input_low", low.hints) and words.find("input_high", high.hints))


def _are_twins(first: Control, second: Control) -> bool:
    return re.sub(r"\d", "", first.name) == re.sub(r"\d", "", second.name)


def _range(low: _End, high: _End, today: date) -> Range:
    first = low.first
    found = Range(caption(first), low.pieces, high.pieces, "number", (0, _LARGEST_NUMBER))
    if len(low.pieces) > 1:
        found = replace(found, step="day" if len(low.pieces) == 3 else "month")
    elif is_year(first):
        found = replace(found, step="year")
    elif first.kind == "month":
        found = replace(found, step="month", formats=("%Y-%m",))
    elif first.kind != "select" and (is_date(first) or not _is_amount(low, high)):
        stated = ISO if first.kind == "date" else _stated_format(first)
        found = replace(found, step="day", formats=(stated,) if stated else _likely(low, high))
    if found.is_time:
        ends = (EARLIEST, date(today.year + YEARS_AHEAD, 12, 31))
        found = replace(found, widest=(found.step_of(ends[0]), found.step_of(ends[1])))
    return _within_the_forms_limits(found, low, high)


def _is_amount(low: _End, high: _End) -> bool:
    """A bare "From" and "To" are mostly dates. If they are not, the site will refuse dates."""
    said = f"{low.hints} {high.hints} {low.first.label}"
    is_named = words.pattern("input_measure", "input_amount").search(said)
    is_named = is_named or re.search(r"[$€£]|\bm(in|ax)", said)
    return low.first.kind != "text" or bool(is_named) or low.first.value.isdecimal()


def _within_the_forms_limits(found: Range, low: _End, high: _End) -> Range:
    (lowest, highest), is_bounded = found.widest, False
    for piece in (piece for piece in low.pieces if piece.holds in ("all", "year")):
        if piece.options:
            lowest, highest, is_bounded = min(piece.options), max(piece.options), True
            if piece.holds == "year":
                lowest = found.step_of(date(lowest, 1, 1))
                highest = found.step_of(date(highest, 12, 31))
    if len(low.pieces) == 1 and low.first.kind in ("date", "number"):
        least, most = _limit(found, low.first.minimum), _limit(found, high.first.maximum)
        lowest, highest = lowest if least is None else least, most or highest
        is_bounded = least is not None
    return replace(found, widest=(lowest, highest), is_bounded=is_bounded)


def _limit(found: Range, text: str) -> int | None:
    try:
        return date.fromisoformat(text).toordinal() if found.step == "day" else int(float(text))
    except (ValueError, OverflowError):
        return None


def _likely(low: _End, high: _End) -> tuple[str, ...]:
    """A date that the form starts with shows the separator and where the year goes."""
    shown = re.sub(r"\d", "0", low.first.value or high.first.value or low.first.placeholder)
    return tuple(
        sorted(
            COMMON_FORMATS, key=lambda form: re.sub(r"\d", "0", EARLIEST.strftime(form)) != shown
        )
    )


def _stated_format(control: Control) -> str:
    """From a hint such as `MM/DD/YYYY`, `TT.MM.JJJJ` or `jj/mm/aaaa`."""
    said = f"{control.placeholder} {control.label} {control.value} {control.markup}".lower()
    if not (spelt := _SPELT_FORMAT.search(said)):
        return ""

    def code(run: re.Match[str]) -> str:
        if len(run[0]) == 4:
            return "%Y"
        return {"m": "%b" if len(run[0]) == 3 else "%m", "y": "%y", "a": "%y"}.get(run[1], "%d")

    return re.sub(r"([a-z])\1+", code, spelt[0])
