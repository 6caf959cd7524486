"""The report: one HTML file that loads nothing and runs no script."""

import time
from itertools import islice
from pathlib import Path

import jinja2

from smartcrawler.domain import Json
from smartcrawler.errors import InputError
from smartcrawler.report.charts import step_chart
from smartcrawler.report.exports.sheet import field_names
from smartcrawler.report.keywords import keyword_counts
from smartcrawler.report.output import is_stdout, text_output
from smartcrawler.report.text import cell_text, coverage_text, one_line, site_note
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.charts import requests_before_each_form
from smartcrawler.store.views.forms import databases
from smartcrawler.store.views.records import Selection, table_records
from smartcrawler.store.views.sites import ranked_sites
from smartcrawler.store.views.status import crawl_status
from smartcrawler.store.views.tables import stored_tables
from smartcrawler.version import __version__

MOST_ROWS = 200
MOST_KEYWORDS = 20
MOST_SAMPLES = 30
RECORDS_PER_SAMPLE = 5
_LONGEST_CELL = 200


def write_report(snapshot: Snapshot, file: Path) -> None:
    if not is_stdout(file) and file.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"the report is a web page, so name it {file.with_suffix('.html')}")
    html = report_html(snapshot)
    with text_output(file) as stream:
        stream.write(html)


def report_html(snapshot: Snapshot) -> str:
    status = crawl_status(snapshot)
    found = sorted(databases(snapshot), key=lambda form: -form["records"])
    counts = keyword_counts(snapshot) if status["topic"] else None
    keywords = sorted(status["topic"], key=lambda word: -counts.total[word]) if counts else []
    return _template().render(
        status=status,
        sites=list(islice(ranked_sites(snapshot), MOST_ROWS)),
        databases=found,
        growth=step_chart(requests_before_each_form(snapshot), status["requests"]),
        samples=_samples(snapshot),
        keywords=keywords[:MOST_KEYWORDS],
        counts=counts,
        most_rows=MOST_ROWS,
        written_at=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        version=__version__,
    )


def _samples(snapshot: Snapshot) -> list[Json]:
    samples = []
    largest = sorted(stored_tables(snapshot), key=lambda table: -table.form["records"])
    for table in largest[:MOST_SAMPLES]:
        if records := list(islice(table_records(snapshot, table, Selection()), RECORDS_PER_SAMPLE)):
            form = table.form | {"title": table.name, "count": table.form["records"]}
            headings = table.description.headings | table.views.rename
            shown = table.views.shown(field_names(records))
            columns = {field: headings.get(field) or name for field, name in shown.items()}
            samples.append(form | {"columns": columns, "records": records})
    return samples


def _cell(value: object) -> str:
    text = one_line(cell_text(value))
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("smartcrawler.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        cell=_cell,
        number="{:,}".format,
        coverage=coverage_text,
        site_note=site_note,
    )
    return templates.get_template("report.html")
