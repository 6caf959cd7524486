"""Example records from a CSV file, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter

from smartcrawler_extractors.errors import ExampleError

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[^\w\r\n]*[\r\n]+', re.IGNORECASE)


def read_rows(text: str, name: str) -> list[dict[str, list[str]]]:
    """The rows under the header. Columns with the same name hold several values of one field."""
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        separators, text = declared[1], text[declared.end() :]
    try:
        rows = max((_split(text, separator) for separator in separators), key=_regularity)
    except csv.Error as error:
        raise ExampleError(f"{name} is not a CSV file: {error}") from error
    # A title or a note above the header fills fewer cells than the table does.
    widths = [sum(map(bool, cells)) for _, cells in rows]
    usual = min(2, max(widths, default=0))
    top = next((n for n, width in enumerate(widths) if width >= usual and _heads(rows, n)), None)
    if top is None:
        raise ExampleError(f"{name} needs a row of field names, with example rows under it")
    header = rows[top][1]
    return [
        _record(header, cells, f"{name}, line {line}")
        for line, cells in rows[top + 1 :]
        if cells != header
    ]


def _split(text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _regularity(rows: list[tuple[int, list[str]]]) -> tuple[int, int]:
    """The right separator cuts most rows, the header among them, into as many cells."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    if len(rows) > 1 and len(rows[0][1]) == 1 and count < 2:
        return 0, 0
    return count, width


def _heads(rows: list[tuple[int, list[str]]], index: int) -> bool:
    """There are rows under it, and it names every column that the next one fills."""
    if index + 1 == len(rows):
        return False
    header, below = rows[index][1], rows[index + 1][1]
    return all(n < len(header) and header[n] for n, cell in enumerate(below) if cell)


def _record(header: list[str], cells: list[str], where: str) -> dict[str, list[str]]:
    record: dict[str, list[str]] = {}
    for column, cell in enumerate(cells):
        if cell and (column >= len(header) or not header[column]):
            raise ExampleError(
                f"{where}: {cell!r:.60} is in a column with no name; "
                "name the column, or quote a value that holds the separator"
            )
        if cell:
            record.setdefault(header[column], []).append(cell)
    return record
