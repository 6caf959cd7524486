"""What a source can be asked: text, choices and ranges."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Values = dict[str, str]
"""By control name. The other controls keep their defaults. A blank clears a tick."""
Span = tuple[int, int]
"""Both ends included, in a range's steps: days, months or units."""

ISO = "%Y-%m-%d"
YEARS_AHEAD = 2
"""Where a range of dates ends at first. Later ones are asked for on their own."""


@dataclass(frozen=True, slots=True)
class Box:
    name: str
    label: str = ""
    min_length: int = 1
    max_length: int = 200
    wants_name: bool = False


@dataclass(frozen=True, slots=True)
class Menu:
    name: str
    label: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    """The label of each value. "All" is not among them."""
    default: str | None = None
    """The choice that applies unless another is made, if the menu cannot be left open."""
    is_tick: bool = False
    is_required: bool = False
    """By its markup, which the server may or may not share."""


@dataclass(frozen=True, slots=True)
class Piece:
    """A control that holds one end of a range, or the day, month or year of it."""

    name: str
    holds: Literal["all", "day", "month", "year"] = "all"
    options: dict[int, str] = field(default_factory=dict)
    """If it is a menu, the value that stands for each number."""

    def spell(self, number: int) -> str:
        return self.options.get(number) or str(number)


@dataclass(frozen=True, slots=True)
class Range:
    label: str
    low: tuple[Piece, ...]
    high: tuple[Piece, ...]
    step: Literal["day", "month", "year", "number"]
    widest: Span
    formats: tuple[str, ...] = ("",)
    """The ways that it may want a date spelt, likeliest first."""
    is_bounded: bool = False
    """The form itself allows nothing beyond `widest`."""

    @property
    def name(self) -> str:
        return self.low[0].name

    @property
    def is_time(self) -> bool:
        return self.step != "number"

    def spell(self, span: Span, form: str) -> Values:
        return {
            piece.name: self._spell(piece, end, form)
            for pieces, end in zip((self.low, self.high), span, strict=True)
            for piece in pieces
        }

    def _spell(self, piece: Piece, step: int, form: str) -> str:
        if self.step in ("year", "number"):
            return piece.spell(step)
        day = self.day_of(step)
        if piece.holds == "all":
            return day.strftime(form.replace("%Y", f"{day.year:04}"))
        return piece.spell(getattr(day, piece.holds))

    def day_of(self, step: int) -> date:
        """The first day of a step."""
        if self.step == "day":
            return date.fromordinal(step)
        year, month = divmod(step, 12) if self.step == "month" else (step, 0)
        return date(year, month + 1, 1)

    def step_of(self, day: date) -> int:
        if self.step == "day":
            return day.toordinal()
        return day.year * 12 + day.month - 1 if self.step == "month" else day.year

    def describe(self, span: Span) -> str:
        low, high = (self._describe(end) for end in span)
        return low if low == high else f"{low} to {high}"

    def _describe(self, step: int) -> str:
        if self.step in ("year", "number"):
            return str(step)
        day = self.day_of(step)
        return f"{day.day} {day:%B %Y}" if self.step == "day" else f"{day:%B %Y}"


@dataclass(frozen=True, slots=True)
class Inputs:
    base: Values = field(default_factory=dict)
    """What every query sets: "all" wherever that is not the default, and no prompts."""
    boxes: tuple[Box, ...] = ()
    """The likeliest to matter first."""
    menus: tuple[Menu, ...] = ()
    ranges: tuple[Range, ...] = ()
    orders: tuple[Menu, ...] = ()
    """They sort the hits, and so choose which of too many are shown."""
    needs_text: bool = False
    fixed: tuple[str, ...] = ()
    """The labels of filters that are set from the start, and cannot be changed."""

    @property
    def names(self) -> list[str]:
        every: tuple[Box | Menu | Range, ...] = (*self.boxes, *self.menus, *self.ranges)
        return [one.name for one in every]

    def label(self, name: str) -> str:
        every: tuple[Box | Menu | Range, ...] = (*self.boxes, *self.menus, *self.ranges)
        return next((one.label for one in every if one.name == name), name)

    def menu(self, name: str) -> Menu:
        return next(menu for menu in (*self.menus, *self.orders) if menu.name == name)

    def range(self, name: str) -> Range:
        return next(bounds for bounds in self.ranges if bounds.name == name)
