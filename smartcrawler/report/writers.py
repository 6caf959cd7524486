"""A sheet as CSV, TSV, Parquet, XLSX or SQLite, in constant memory."""

import csv
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TextIO

from smartcrawler.errors import InputError, MissingExtraError
from smartcrawler.report.sheet import Sheet
from smartcrawler.report.text import cell_text, inert

XLSX_ROWS = 1_048_576
XLSX_COLUMNS = 16_384
_PARQUET_GROUP = 10_000

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_HARMLESS = re.compile(r"[+-]?[\d.,]*(?:\d[eE][+-]?\d+)?%?")


def write_separated(sheet: Sheet, stream: TextIO, separator: str) -> None:
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_never_a_formula, sheet.columns))
    writer.writerows(map(_never_a_formula, row) for row in sheet.rows)


def _never_a_formula(value: object) -> str:
    """A leading apostrophe makes a spreadsheet read text. A signed number needs none."""
    text = inert(cell_text(value))
    return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text


def _scalar_rows(sheet: Sheet) -> Iterator[list[object]]:
    for row in sheet.rows:
        yield [cell_text(cell) if isinstance(cell, list | dict) else cell for cell in row]


def write_parquet(sheet: Sheet, file: Path) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise MissingExtraError("Parquet", "parquet") from None
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema(zip(sheet.columns, (types[kind] for kind in sheet.types), strict=True))
    rows = _scalar_rows(sheet)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _PARQUET_GROUP)):
            writer.write_batch(pa.record_batch(list(zip(*group, strict=True)), schema=schema))


def write_xlsx(sheet: Sheet, file: Path) -> None:
    try:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell
    except ImportError:
        raise MissingExtraError("XLSX", "xlsx") from None
    if len(sheet.columns) > XLSX_COLUMNS:
        raise InputError(f"XLSX holds {XLSX_COLUMNS:,} columns at most: choose sites with --site")
    book = Workbook(write_only=True)

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = inert(value)
        if not text.startswith(("=", "#")):  # which would be taken for a formula or an error
            return text or None
        kept_as_text = WriteOnlyCell(book.worksheets[-1], text)
        kept_as_text.data_type = "s"
        return kept_as_text

    def start_page() -> None:
        number = len(book.worksheets) + 1
        page = book.create_sheet(sheet.name if number == 1 else f"{sheet.name} {number}")
        page.freeze_panes = "A2"
        page.append([cell(column) for column in sheet.columns])

    start_page()
    for count, row in enumerate(_scalar_rows(sheet)):
        if count and count % (XLSX_ROWS - 1) == 0:
            start_page()
        book.worksheets[-1].append([cell(value) for value in row])
    book.save(file)


def write_sqlite(sheet: Sheet, file: Path) -> None:
    types = {str: "TEXT", int: "INTEGER", float: "REAL", bool: "BOOLEAN"}
    columns = ", ".join(
        '"{}" {}'.format(column.replace('"', '""'), types[kind])
        for column, kind in zip(sheet.columns, sheet.types, strict=True)
    )
    marks = ", ".join("?" * len(sheet.columns))
    try:
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(f"CREATE TABLE {sheet.name} ({columns})")
            database.executemany(f"INSERT INTO {sheet.name} VALUES ({marks})", _scalar_rows(sheet))
    except sqlite3.Error as error:
        raise InputError(f"cannot write the SQLite file: {error}") from None
