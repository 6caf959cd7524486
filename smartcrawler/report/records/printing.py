"""The first records of each table, for a terminal."""

from collections.abc import Iterator
from itertools import islice
from textwrap import shorten

from rich.console import Console

from smartcrawler.domain import Json
from smartcrawler.report.records.exporting import merged_names
from smartcrawler.report.records.merging import renamed
from smartcrawler.report.tables import plain, print_records, print_table
from smartcrawler.report.text import cell_text
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.records import Selection, selected_tables, table_records
from smartcrawler.store.views.tables import StoredTable

ROWS_PER_FORM = 20
MOST_ROWS = 200
_LONGEST_LABEL = 60


def print_record_tables(
    console: Console,
    snapshot: Snapshot,
    selection: Selection,
    *,
    merge: bool = False,
    limit: int | None = None,
    per_form: int = ROWS_PER_FORM,
) -> str:
    """Returns a note for the user, if there were no records or more than were shown."""
    tables = selected_tables(snapshot, selection)
    groups: list[tuple[str, Iterator[Json]]]
    if merge:
        rows = (
            row | {"fields": {"Site ": row["site"], **renamed(row["fields"], names)}}
            for table, names in zip(tables, merged_names(snapshot, tables), strict=True)
            for row in table_records(snapshot, table, selection)
        )
        groups = [("All sites", rows)]
    else:
        groups = [
            (f"{table.name}  {table.form['page']}", _as_viewed(snapshot, table, selection))
            for table in sorted(tables, key=lambda table: -table.form["records"])
        ]
    each = limit or per_form
    room, has_more, is_first = limit or MOST_ROWS, False, True
    for heading, found in groups:
        if shown := list(islice(found, min(each, room))):
            console.line(0 if is_first else 1)
            (print_changes if selection.changes else print_records)(console, heading, shown)
            room, is_first = room - len(shown), False
        has_more = has_more or next(found, None) is not None
    if is_first:
        if selection.changes and not selection.search:
            return "No change is known."
        return "No records." if selection == Selection() else "No record matches."
    return "There are more: use --limit, or -o records.csv" if has_more and not limit else ""


def print_changes(console: Console, heading: str, records: list[Json]) -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        for record in records:
            texts = (
                t for t in map(cell_text, record["fields"].values()) if not t.startswith("http")
            )
            which = shorten(" · ".join(islice(texts, 3)), _LONGEST_LABEL, placeholder="…")
            when = record["changed_at"][:16].replace("T", " ")
            for one in record["differences"] or [{}]:
                said = (cell_text(one.get(part)) for part in ("field", "old", "new"))
                yield record["change"], when, which, *said

    console.print(plain(heading, "bold cyan"), soft_wrap=True)
    print_table(console, ("Change", "When (UTC)", "Record", "Field", "Old", "New"), rows())


def _as_viewed(snapshot: Snapshot, table: StoredTable, selection: Selection) -> Iterator[Json]:
    for row in table_records(snapshot, table, selection):
        names = table.views.shown(row["fields"])
        row["fields"] = {name: row["fields"][field] for field, name in names.items()}
        yield row
