"""What a crawl prints when it ends."""

import shlex
import sys
from itertools import islice

from smartcrawler.crawl.form_finding import PANEL
from smartcrawler.domain import Json
from smartcrawler.page.submission import submit
from smartcrawler.report.summary import print_summary
from smartcrawler.report.tables import console_on, plain
from smartcrawler.report.text import json_line, one_line
from smartcrawler.settings import Settings
from smartcrawler.store.listing_forms import waiting_panels
from smartcrawler.store.snapshot import Snapshot, open_snapshot

MOST_QUERIES_SHOWN = 5


def print_closing(settings: Settings) -> None:
    console = console_on(sys.stderr)
    with open_snapshot(settings) as snapshot:
        if settings.dry_run:
            _print_submissions(snapshot)
        console.print()
        status = print_summary(console, snapshot)
    console.print()
    for label, command in _next_steps(settings, status):
        console.print(plain(f"{label:<18}") + plain(command, "bold"), soft_wrap=True)


def _print_submissions(snapshot: Snapshot) -> None:
    from smartcrawler.harvest.planner import opening_queries

    for site, stored in waiting_panels(snapshot):
        panel = PANEL.validate_python(stored)
        print(one_line(f"{site}: would submit the form at {panel.form.page_url}, starting with"))
        for values in islice(opening_queries(panel), MOST_QUERIES_SHOWN):
            request = submit(panel.form, values, panel.button)
            filled = "" if request.method == "GET" else json_line(values) if values else "as it is"
            print(one_line(f"  {request.method} {request.url} {filled}").rstrip())
    sys.stdout.flush()


def _next_steps(settings: Settings, status: Json) -> list[tuple[str, str]]:
    place = ["--dir", str(settings.dir), *(["--db", settings.db] if settings.db else [])]

    def command(name: str, *flags: str) -> str:
        return shlex.join(["smartcrawler", name, *place, *flags])

    steps = []
    if not settings.submits and status["forms"]:
        steps.append(("Harvest the forms:", command("crawl")))
    elif status["sites_waiting"]:
        has_no_requests_left = settings.max_pages and status["requests"] >= settings.max_pages
        limit = ["--max-pages", str(2 * status["requests"])] if has_no_requests_left else []
        steps.append(("Carry on:", command("crawl", *limit)))
    elif status["stops"].get("budget"):
        limit = ["--max-requests-per-site", str(2 * settings.max_requests_per_site)]
        steps.append(("Carry on:", command("crawl", *limit)))
    if status["new"] or status["changed"] or status["gone"]:
        steps.append(("See the changes:", command("records", "--changes")))
    if not status["records"]:
        steps.append(("See the forms:", command("forms")))
    return [
        (f"{label} ", text) for label, text in [*steps, ("See the records:", command("records"))]
    ]
