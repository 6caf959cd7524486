"""What a user tells the harvester: `--values`, `--key` and `--wrapper`."""

import csv
from collections.abc import Sequence
from pathlib import Path

from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.seeds import _read
from smartcrawler.errors import InputError
from smartcrawler.urls import site_of, typed_url
from smartcrawler_extractors import ExtractionError, Wrapper

MAX_VALUES_BYTES = 10_000_000
_HEADER_WITHIN = 10


def read_instructions(
    values: Sequence[str] = (),
    keys: Sequence[str] = (),
    wrappers: Sequence[str] = (),
    *,
    refresh: bool = False,
) -> Instructions:
    by_field: dict[str, list[str]] = {}
    for text in values:
        field, given = _pair("--values", text, "FIELD=a,b,c or FIELD=@file")
        found = _values_in(Path(given[1:]).expanduser(), field) if given[0] == "@" else _list(given)
        if not found:
            raise InputError(f"--values: {given} has no value for {field}")
        by_field[field] = list(dict.fromkeys([*by_field.get(field, ()), *found]))
    files = (_pair("--wrapper", text, "SITE=FILE") for text in wrappers)
    return Instructions(
        refresh=refresh,
        values=by_field,
        keys=dict(map(_key, keys)),
        wrappers={_site(site): _wrapper(file) for site, file in files},
    )


def _pair(flag: str, text: str, shape: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise InputError(f"{flag}: expected {shape}, not {text!r}")
    return name, value


def _key(text: str) -> tuple[str, list[str]]:
    site, _, names = text.rpartition("=")
    if not (fields := _list(names)):
        raise InputError(f"--key: expected [SITE=]FIELD,FIELD, not {text!r}")
    return _site(site) if site else "", fields


def _wrapper(file: str) -> Wrapper:
    try:
        return Wrapper.load(Path(file).expanduser())
    except ExtractionError as error:
        raise InputError(str(error)) from None


def _site(text: str) -> str:
    return site_of(typed_url(text))


def _list(text: str) -> list[str]:
    return list(filter(None, _cells(text, ",")))


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"cannot read {line[:40]!r} as a list of values: {error}") from None
    return [cell.strip() for cell in cells]


def _values_in(file: Path, field: str) -> list[str]:
    """One value a line, or the column of a table that is headed with the field's name."""
    text = _read(file, MAX_VALUES_BYTES)
    lines = [line for line in text.splitlines() if line.strip(' \t\xa0,;|"\x1a')]
    for at, line in enumerate(lines[:_HEADER_WITHIN]):
        separator = max("\t,;|", key=line.count)
        header = [_as_name(cell) for cell in _cells(line, separator)]
        if _as_name(field) in header:
            column = header.index(_as_name(field))
            rows = (_cells(row, separator)[column : column + 1] for row in lines[at + 1 :])
            return [cell for row in rows for cell in row if cell]
    return [cell for line in lines if (cell := _cells(line.strip(), "\t")[0].rstrip(",;"))]


def _as_name(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
