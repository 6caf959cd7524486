"""Sites, forms and records as tables for a terminal. Every cell is plain text, never markup."""

import os
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from smartcrawler.domain import Json
from smartcrawler.report.sheet import add_in_order
from smartcrawler.report.text import cell_text, coverage_text, one_line

_WIDTH_OF_A_FILE = 200
_LONGEST_CELL = 300
_NARROWEST_FIELD = 14
_GAP = 3


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console_on(stream: TextIO) -> Console:
    width = None if stream.isatty() or "COLUMNS" in os.environ else _WIDTH_OF_A_FILE
    return _Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def plain(value: object, style: str = "") -> Text:
    text = one_line(cell_text(value))
    return Text(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…", style)


def table_of(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Numbers stand on the right. Short columns keep to one line, and long ones wrap."""
    kept = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, name in enumerate(columns):
        cells = [row[at] for row in kept]
        is_number = all(isinstance(cell, int) for cell in cells)
        is_short = all(len(cell_text(cell)) <= 18 for cell in cells)
        justify = "right" if is_number else "left"
        table.add_column(plain(name), justify=justify, no_wrap=is_short, overflow="fold")  # type: ignore[arg-type]
    for row in kept:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    return table


def sites_table(sites: Iterable[Json]) -> Table:
    return table_of(
        ("Rank", "Site", "Kind", "Records", "Found by", "Why"),
        (
            (s["rank"], s["site"], s["kind"], coverage_text(s), s["found_by"], _why(s))
            for s in sites
        ),
    )


def _why(site: Json) -> str:
    return str(site["stop_reason"] if site["relevant"] is None and site["stop"] else site["why"])


def forms_table(forms: Iterable[Json]) -> Table:
    return table_of(
        ("Page", "Kind", "Fields", "Records", "Status"),
        (
            (f["page"], f["kind"], ", ".join(f["fields"]), coverage_text(f), form_state(f))
            for f in forms
        ),
    )


def form_state(form: Json) -> str:
    status, reason = form["status"], form["status_reason"]
    return str(reason if reason.startswith(status) else ": ".join(filter(None, (status, reason))))


def print_records(console: Console, heading: str, records: Sequence[Json]) -> None:
    """One line a record. Columns that do not fit are named under the table."""
    names: list[str] = []
    for record in records:
        add_in_order(names, record["fields"])
    columns = [(name, [plain(record["fields"].get(name)) for record in records]) for name in names]
    if records and "change" in records[0]:
        columns.insert(0, ("Change", [plain(record["change"], "bold") for record in records]))
    needs = [max(cell_len(name), *(cell.cell_len for cell in cells)) for name, cells in columns]
    widths = _fitted(needs, console.width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for (name, _), width in zip(columns, widths, strict=False):
        table.add_column(plain(name), width=width, no_wrap=True)
    for row in zip(*(cells for _, cells in columns[: len(widths)]), strict=True):
        table.add_row(*row)
    console.print(plain(heading, "bold cyan"))
    console.print(table)
    if left_out := [name for name, _ in columns[len(widths) :]]:
        console.print(plain(f"More columns: {', '.join(left_out)}", "dim"))


def _fitted(needs: list[int], room: int) -> list[int]:
    """Widths for as many leading columns as fit, taking the room from the widest."""

    def fits(count: int, cap: int) -> bool:
        return sum(min(need, cap) + _GAP for need in needs[:count]) - _GAP <= room

    count = next((n for n in range(len(needs), 0, -1) if fits(n, _NARROWEST_FIELD)), 1)
    cap = next((cap for cap in range(room, 0, -1) if fits(count, cap)), 1)
    return [min(need, cap) for need in needs[:count]]
