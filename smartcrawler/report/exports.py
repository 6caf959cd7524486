"""Writing sites, forms or records in a format for programs."""

from pathlib import Path
from typing import TextIO

from smartcrawler.report.output import Format, replacing, text_output
from smartcrawler.report.sheet import Rows, sheet_of
from smartcrawler.report.text import json_line
from smartcrawler.report.writers import write_parquet, write_separated, write_sqlite, write_xlsx

_FILE_WRITERS = {
    Format.PARQUET: write_parquet,
    Format.XLSX: write_xlsx,
    Format.SQLITE: write_sqlite,
}


def export(name: str, rows: Rows, kind: Format, file: Path | None) -> None:
    if kind in _FILE_WRITERS:
        with replacing(file) as draft:
            _FILE_WRITERS[kind](sheet_of(name, rows), draft)
        return
    with text_output(file) as stream:
        write_text(name, rows, kind, stream)


def write_text(name: str, rows: Rows, kind: Format, stream: TextIO) -> None:
    if kind is Format.JSONL:
        stream.writelines(f"{json_line(row)}\n" for row in rows())
    elif kind is Format.JSON:
        stream.write("[")
        stream.writelines(f"{',' * (n > 0)}\n{json_line(r)}" for n, r in enumerate(rows()))
        stream.write("\n]\n")
    else:
        write_separated(sheet_of(name, rows), stream, "\t" if kind is Format.TSV else ",")
