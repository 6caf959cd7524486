"""Filters that a call has from the start, and for which its page shows no control."""

import re
from collections.abc import Iterator, Sequence

from smartcrawler.sources.json_api.calls import Tree, leaves
from smartcrawler.sources.json_api.description import Input
from smartcrawler.sources.json_api.learning.paging import is_named, name_of

_DAY = re.compile(r"(?<![\d-])(?:19|20)\d\d-[01]\d-[0-3]\d(?![\d-])")
_FEWEST_ALIKE = 5


def _unvaried(tree: Tree, inputs: Sequence[Input]) -> Iterator[tuple[str, str]]:
    varied = {pointer for one in inputs if one.kind != "text" for pointer in one.set}
    for pointer, value in leaves(tree.root):
        if pointer not in varied and not pointer.startswith("/headers") and value:
            yield pointer, str(value)


def preset_dates(tree: Tree, inputs: Sequence[Input]) -> list[Input]:
    """Two days are taken for the ends of a range, such as the last month's."""
    days = sorted((day, p) for p, text in _unvaried(tree, inputs) for day in _DAY.findall(text))
    if len(days) != 2 or any(one.kind == "day" for one in inputs):
        return []
    patch = {pointer: str(tree.get(pointer)) for _, pointer in days}
    if days[0][0] == days[1][0]:
        days.sort(key=lambda day: list(dict(_unvaried(tree, inputs))).index(day[1]))
    for (day, pointer), end in zip(days, ("{{low}}", "{{high}}"), strict=True):
        patch[pointer] = patch[pointer].replace(day, end, 1)
    return [Input(name="dates", label="Dates", kind="day", set=patch)]


def narrowing_parameters(tree: Tree, inputs: Sequence[Input], rows: Sequence[object]) -> list[str]:
    """A map's view, a day, or a value that every row has. What lies beyond is not asked for."""
    shared = _shared_values(rows)
    names = (
        name_of(pointer)
        for pointer, text in _unvaried(tree, inputs)
        if is_named(name_of(pointer), "area")
        or (_DAY.search(text) and "version" not in pointer)
        or any(_filters_by(pointer, text, *pair) for pair in shared)
    )
    return list(dict.fromkeys(names))


def _shared_values(rows: Sequence[object]) -> set[tuple[str, str]]:
    if len(rows) < _FEWEST_ALIKE:
        return set()
    held = ({(name_of(at), str(value).lower()) for at, value in leaves(row)} for row in rows[:50])
    return set.intersection(*held)


def _filters_by(pointer: str, text: str, field: str, value: str) -> bool:
    """As `status=active` or `filter[status]=active` does. A parameter of the path is the table."""
    is_named_alike = bool(field) and f" {field} " in f" {name_of(pointer)} "
    return is_named_alike and text.lower() == value and not pointer.startswith("/path")
