"""Rows under fixed columns, which is what every format but JSON needs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from smartcrawler.domain import Json

Rows = Callable[[], Iterator[Json]]
"""Gives the same rows at each call: one pass finds the columns, and the next fills them."""

_RECORD_SOURCE = ("url", "link", "files", "query", "fetched_at", "wrapper_version", "form", "id")
_SPELT_OUT = {"form": "form_id", "id": "record_id"}  # which leaves these names to the site's fields


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    columns: list[str]
    """No two are alike, even when case is ignored."""
    types: list[type]
    rows: Iterable[list[object]]
    """A cell of a `str` column may also hold a list or a dict. Any cell may hold None."""


def sheet_of(name: str, rows: Rows) -> Sheet:
    return _record_sheet(rows) if name == "records" else _plain_sheet(name, rows)


def _plain_sheet(name: str, rows: Rows) -> Sheet:
    kinds: dict[str, type | None] = {}
    for row in rows():
        for column, value in row.items():
            if not kinds.get(column):
                kinds[column] = None if value is None else type(value)
    columns = list(kinds) or ["site"]
    types: list[type] = [
        kind if (kind := kinds.get(c)) in (bool, int, float) else str for c in columns
    ]
    return Sheet(name, columns, types, ([row[c] for c in columns] for row in rows()))


def _record_sheet(rows: Rows) -> Sheet:
    fields: list[str] = []
    first, last = ["site"], list(_RECORD_SOURCE)
    seen: set[str] = set()
    for row in rows():
        if not seen.issuperset(row["fields"]):
            _add_in_order(fields, row["fields"])
            seen.update(fields)
        if "change" in row:
            first, last = ["change", "site"], ["before", *_RECORD_SOURCE]
    source = [_SPELT_OUT.get(name, name) for name in last]
    taken = {*first, *source}
    columns = [*first, *(unused_name(name, taken) for name in fields), *source]
    cells = (
        [*map(row.get, first), *map(row["fields"].get, fields), *map(row.get, last)]
        for row in rows()
    )
    return Sheet(
        "records", columns, [int if c == "wrapper_version" else str for c in columns], cells
    )


def field_names(records: Iterable[Json]) -> list[str]:
    names: list[str] = []
    for record in records:
        _add_in_order(names, record["fields"])
    return names


def _add_in_order(known: list[str], names: Iterable[str]) -> None:
    """A field that earlier records lacked goes before the known field that follows it here."""
    new: list[str] = []
    for name in names:
        if name not in known:
            new.append(name)
        elif new:
            at = known.index(name)
            known[at:at], new = new, []
    known += new


def unused_name(field: str, taken: set[str]) -> str:
    base = "".join(c if c.isprintable() else " " for c in field).strip() or "field"
    name, number = base, 1
    while name.lower() in taken:
        number += 1
        name = f"{base}_{number}"
    taken.add(name.lower())
    return name
