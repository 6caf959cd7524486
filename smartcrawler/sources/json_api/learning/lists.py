"""Which list of which answer holds the records, and what its columns are called."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from smartcrawler.page import words
from smartcrawler.page.document import Document
from smartcrawler.page.forms.names import words_of
from smartcrawler.page.parse import PageError
from smartcrawler.sources.json_api.answers import Answer, fragment, holder_of_cells
from smartcrawler.sources.json_api.calls import below, leaves
from smartcrawler.sources.json_api.judging import html_rows
from smartcrawler.urls import origin_of, path_of
from smartcrawler_extractors.discovery.json_lists import json_rule
from smartcrawler_extractors.json_records import unwrapped

_ROWS_COMPARED = 200
_MAX_DEPTH = 9
_SMALL = 6
"""The members of a list that may be a batch of answers, or groups of rows."""
_FEWEST_PLACES = 15
_SHARE_OF_A_TABLE = 0.2
_LATITUDE = words.pattern("api_latitude")
_TAG = re.compile(r"<[^<>]*>")
_HAS_ROWS = re.compile(r"<(?:tr|li|div|article)\b.*</(?:tr|li|div|article)>", re.S | re.I)

Grid = Sequence[Sequence[str]]
"""A table that a page shows: its headers, and then its first rows."""


@dataclass(frozen=True, slots=True)
class Listing:
    answer: Answer
    pointer: str
    format: Literal["json", "html"] = "json"
    shown: int = 0
    """How many characters of its values the page shows."""
    share: float = 1.0
    """Of the page's text."""

    @property
    def rows(self) -> list[Any]:
        return self.answer.rows(self.pointer) or [] if self.format == "json" else []

    @property
    def count(self) -> int:
        if self.format == "html":
            return html_rows(fragment(self.answer, self.pointer))
        return len(self.rows)

    @property
    def fills_its_page(self) -> bool:
        """A file that takes no query may be the whole table, or a glossary beside the hits."""
        return self.format == "json" and self.share >= _SHARE_OF_A_TABLE

    def begins_like(self, other: "Listing") -> bool:
        """One of them may have further fields, or further rows."""
        if self.format == "html":
            return fragment(self.answer, self.pointer) == fragment(other.answer, other.pointer)
        ours, theirs = (set(leaves(one.rows[:1])) for one in (self, other))
        return ours <= theirs or theirs <= ours

    def in_(self, other: Answer) -> "Listing | None":
        """The same list in the answer to another call, if that asks the same database."""
        own, call = self.answer.call, other.call
        if (call.method, origin_of(call.url)) != (own.method, origin_of(own.url)):
            return None
        same = Listing(other, self.pointer, self.format)
        is_same_path = re.sub(r"\d+", "", path_of(call.url)) == re.sub(r"\d+", "", path_of(own.url))
        if self.format == "html":
            return same if is_same_path and (not self.pointer or other.find(self.pointer)) else None
        if other.rows(self.pointer) is None:
            return None
        ours, theirs = _fields(self.rows), _fields(same.rows)
        is_alike = len(ours & theirs) * 2 > len(ours)
        is_near = is_same_path or path_of(call.url).startswith(path_of(own.url))
        return same if is_alike or (is_near and not theirs) else None


def _fields(rows: list[Any]) -> set[str]:
    return {re.sub(r"(?<=.)/\d+", "", name) for row in rows[:10] for name, _ in leaves(row)}


def squeezed(text: str) -> str:
    return "".join(html.unescape(_TAG.sub("", text)).lower().split())


def shown_list(answers: Sequence[Answer], page_text: str) -> Listing | None:
    """The list whose values fill most of the page. Of equal ones, the first."""
    text = "".join(page_text.lower().split())
    found = [one for answer in answers for one in _listings(answer, text) if one.shown]
    best = max(found, key=lambda listing: listing.shown, default=None)
    if best is None:
        places = (one for answer in answers if answer.is_called for one in _places(answer))
        return max(places, key=lambda listing: listing.count, default=None)
    # What came with the page is mostly just the first part of what a call gives.
    called = (one for one in found if one.answer.is_called and one.shown * 2 > best.shown)
    best = best if best.answer.is_called else next(called, best)
    return replace(best, share=best.shown / len(text))


def _places(answer: Answer) -> Iterator[Listing]:
    """A map shows its records as points, and none of their values."""
    for listing in (Listing(answer, pointer) for pointer in _lists(answer.own_json, "")):
        if listing.count >= _FEWEST_PLACES:
            values = dict(leaves(listing.rows[0]))
            names = (words_of(pointer.rpartition("/")[2]) for pointer in values)
            if values.get("/geometry/type") == "Point" or any(map(_LATITUDE.fullmatch, names)):
                yield listing


def _listings(answer: Answer, text: str) -> Iterator[Listing]:
    for pointer in _lists(answer.json, ""):
        rows = answer.rows(pointer) or []
        # Bare arrays in a file of scripts are more often a search's index than its records.
        if answer.is_called or answer.response.is_html or any(isinstance(r, dict) for r in rows):
            yield Listing(answer, pointer, "json", _shown(rows, text))
    if answer.own_json is not None:
        pieces = (p for p, value in answer.beside("/\0").items() if _HAS_ROWS.search(str(value)))
        pointers = [pointer for pointer in pieces if not re.search(r"/\d+(?:/|$)", pointer)]
    else:
        pointers = [""] * (answer.is_called and answer.response.is_html)
    for pointer in pointers:
        piece = Listing(answer, pointer, "html")
        if piece.count >= 3:
            yield Listing(answer, pointer, "html", _shown_of_html(fragment(answer, pointer), text))


def _lists(value: Any, pointer: str) -> Iterator[str]:
    value = unwrapped(value)
    if not isinstance(value, dict | list) or pointer.count("/") > _MAX_DEPTH:
        return
    members = list(value.items() if isinstance(value, dict) else enumerate(value))
    first = [member for _, member in members[:10]]
    if isinstance(value, list):
        is_list = any(isinstance(unwrapped(member), dict | list) for member in first)
    else:  # rows under their ids
        shapes = {tuple(member) if isinstance(member, dict) else () for member in first}
        is_list = len(members) > _SMALL and len(shapes) == 1 and shapes != {()}
    if is_list:
        yield pointer
    if not is_list or len(members) <= _SMALL:
        for step, member in members[:200]:
            yield from _lists(member, below(pointer, step))
    if is_list and len(members) > 1:  # groups of rows
        yield from (f"{pointer}/*{inner}" for inner in _lists(first[0], "") if "*" not in inner)


def _own_values(row: Any, depth: int = 0) -> Iterator[str]:
    """Without those of the records in a list within it, or a batch would pass for its hits."""
    if isinstance(row, str):
        yield row
    elif isinstance(row, dict | list) and depth < _MAX_DEPTH:
        for value in row.values() if isinstance(row, dict) else row:
            if not (
                depth and isinstance(row, list) and isinstance(value, dict | list) and len(row) > 2
            ):
                yield from _own_values(value, depth + 1)


def _shown(rows: list[Any], text: str) -> int:
    """A menu or a facet has one value in a row that is worth showing, and a record has several."""
    values = [
        {squeezed(str(value))[:60] for value in _own_values(row)} for row in rows[:_ROWS_COMPARED]
    ]
    seen = [{value for value in row if len(value) > 1 and value in text} for row in values]
    times = Counter(value for row in values for value in row)
    telling = [
        row
        for row in seen
        if len(row) > 1 and any(times[v] == 1 and len(v) > 2 and not v.isdecimal() for v in row)
    ]
    if len(telling) < min(3, len(rows)) or not rows:
        wide = [row for row, all_ in zip(seen, values, strict=True) if len(all_) > 3]
        telling = [row for row in wide if any(times[v] == 1 and len(v) > 3 for v in row)]
        return sum(map(len, set().union(*telling))) // 2 if len(telling) >= 5 else 0
    return sum(map(len, set().union(*telling)))


def _shown_of_html(markup: str, text: str) -> int:
    try:
        body = Document(markup, "http://fragment.invalid/").tree.body
    except PageError:
        return 0
    pieces = (
        {squeezed(piece)[:60] for piece in body.text(separator="\0").split("\0")} if body else ()
    )
    return sum(len(piece) for piece in pieces if len(piece) > 1 and piece in text)


def likeliest_list(answer: Answer) -> Listing | None:
    """With no page to compare it with."""
    rule = json_rule([answer.json]) if answer.json else None
    if rule is None:
        return None
    pointer = ""
    for step in rule.path[:-1]:
        pointer = below(pointer, step)
    return Listing(answer, pointer)


def column_names(listing: Listing, grids: Sequence[Grid]) -> list[str]:
    """For bare arrays: the headers above their values, or else the names that the answer gives."""
    if listing.format == "html":
        text = squeezed(fragment(listing.answer, listing.pointer))
        showing = (g for g in grids if any(row and squeezed("".join(row)) in text for row in g[1:]))
        return list(next(showing, [()])[0])
    rows = [_cells(row) for row in listing.rows[:_ROWS_COMPARED]]
    if not rows or not rows[0]:
        return []
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for headers, *shown in grids:
        for cells in (
            [squeezed(cell) for cell in row] for row in shown if len(row) == len(headers)
        ):
            row = max(rows, key=lambda row: len(set(row) & set(cells) - {""}))
            for place, value in enumerate(row):
                # Of two columns with one value, the header in the same place is the likelier.
                for at, header in enumerate(headers):
                    votes[place][header] += (value == cells[at] != "") * (2 + (at == place))
    names = [max(+votes[at], key=votes[at].__getitem__, default="") for at in range(len(rows[0]))]
    if not any(names):
        wide = (list(grid[0]) for grid in grids if len(grid[0]) == len(rows[0]))
        names = next(wide, []) or _own_names(listing, len(rows[0]))
    return [name if name not in names[:at] else "" for at, name in enumerate(names)]


def _cells(row: Any) -> list[str]:
    if isinstance(row, dict):
        numbered = [value for name, value in row.items() if name.isdecimal()]
        row = row.get(holder_of_cells(row), numbered)
    return [squeezed(str(value or "")) for value in row] if isinstance(row, list) else []


def _own_names(listing: Listing, width: int) -> list[str]:
    rule = json_rule([listing.answer.json])
    names = dict(rule.names) if rule else {}
    found = [names.get(f"column {number}", "") for number in range(1, width + 1)]
    return ["" if name.startswith("column_") else name for name in found]
