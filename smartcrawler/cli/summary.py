"""What a crawl prints when it ends."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import islice
from urllib.parse import urlsplit

from rich.console import Console
from rich.text import Text

from smartcrawler.crawl.harvest.wishes import wanted_of
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.domain import Json
from smartcrawler.harvest.planner.openings import first_queries
from smartcrawler.harvest.planner.site import Site
from smartcrawler.harvest.state import State
from smartcrawler.page.forms.submission import submit
from smartcrawler.report.summary import print_summary
from smartcrawler.report.tables import console_on
from smartcrawler.report.text import json_line, one_line
from smartcrawler.settings import Settings
from smartcrawler.sources.html_form.controls import read_inputs
from smartcrawler.sources.making import PANEL
from smartcrawler.store.passwords import without_passwords
from smartcrawler.store.snapshot import Snapshot, open_snapshot
from smartcrawler.store.views.advice import Step
from smartcrawler.store.views.forms import waiting_forms
from smartcrawler.urls import Scope

MOST_QUERIES_SHOWN = 5


def print_closing(settings: Settings, told: Instructions, again: Sequence[str] = ()) -> Json:
    """`again` are the flags that the next run needs too, and that the crawl does not keep."""
    console = console_on(sys.stderr)
    with open_snapshot(settings) as snapshot:
        if settings.dry_run:
            _print_submissions(snapshot, told)
        console.print()
        status = print_summary(console, snapshot)
    print_steps(console, _next_steps(settings, status, again))
    return status


def print_steps(console: Console, steps: Sequence[tuple[str, str]]) -> None:
    """Commands to copy, each after what it is for. They are never cut or wrapped."""
    width = max(len(label) for label, _ in steps)
    console.print()
    for label, command in steps:
        line = Text.assemble(label.ljust(width + 1), (one_line(command), "bold"))
        console.print(line, soft_wrap=True)


def _print_submissions(snapshot: Snapshot, told: Instructions) -> None:
    for site, form in waiting_forms(snapshot):
        if form.source or not form.action:
            is_list = form.source and form.source["kind"] == "list"
            doing = "page through" if is_list else "learn and repeat the call for the records of"
            print(one_line(f"{site}: would {doing} {form.page}"))
            continue
        panel, today = PANEL.validate_python(form.panel), date.today()
        print(one_line(f"{site}: would submit the form at {panel.form.page_url}, starting with"))
        planned = Site(State(), read_inputs(panel, today), today, wanted_of(form, told))
        for query in islice(first_queries(planned), MOST_QUERIES_SHOWN):
            request = submit(panel.form, query.values, panel.button)
            values = {name: value for name, value in query.values.items() if value}
            filled = "" if request.method == "GET" else json_line(values) if values else "as it is"
            print(one_line(f"  {request.method} {request.url} {filled}").rstrip())
    sys.stdout.flush()


def _next_steps(settings: Settings, status: Json, again: Sequence[str]) -> list[tuple[str, str]]:
    place = ["--dir", str(settings.dir)] if settings.files or not settings.is_shared else []
    place += ["--db", without_passwords(settings.db)] if settings.db else []

    def command(name: str, *flags: str) -> str:
        return shlex.join(
            ["smartcrawler", name, *(place[-2:] if name == "stop" else place), *flags]
        )

    if most := settings.max_pages:
        again = [*again, "--max-pages", str(max(most, 2 * status["requests"]))]
    steps = []
    if status["workers"] and not status["stop_reason"]:
        steps.append(("Stop the other workers:", command("stop")))
    elif status["sites_waiting"]:
        mode = ["--dry-run"] if settings.dry_run else [] if settings.harvest else ["--no-harvest"]
        steps.append(("Carry on:", command("crawl", *again, *mode)))
    elif status["stops"].get("budget") and settings.submits:
        limits = ["--max-requests-per-site", str(2 * settings.max_requests_per_site)]
        if per_domain := settings.max_requests_per_domain:
            limits += ["--max-requests-per-domain", str(2 * per_domain)]
        steps.append(("Carry on:", command("crawl", *again, *limits)))
    if not settings.submits and status["forms"]:
        steps.append(("Harvest the forms:", command("crawl", *again)))
    steps += _steps_for_needs(status["needs_you"], command, again)
    steps += _steps_for_causes(status["why_no_records"], settings, command, again)
    if status["new"] or status["changed"] or status["gone"]:
        steps.append(("See the changes:", command("records", "--changes")))
    short = [one["id"][:8] for one in status["databases"] if one["completeness"] == "partial"]
    if short and status["records"] and not status["sites_waiting"]:
        steps.append(("See what was asked:", command("queries", "--form", short[0])))
    if not status["records"]:
        return [*steps, ("See the forms:", command("forms"))]
    return [*steps, ("See the records:", command("records"))]


def _steps_for_causes(
    causes: list[Json], settings: Settings, command: Callable[..., str], again: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Those that the state of the crawl and its needs have not given already."""
    first = {cause["step"]: cause for cause in reversed(causes)}
    if cause := first.get(Step.MARK_RELEVANT):
        marking = command("correct", "--relevant", cause["site"])
        yield "Mark it as relevant:", f"{marking} && {command('crawl', *again)}"
    if cause := first.get(Step.ADD_LINKED_SITE):
        is_inside = Scope(settings.scope).allows(cause["url"])
        hosts = [] if is_inside else [*settings.scope, urlsplit(cause["url"]).netloc]
        scope = [f"--scope={host}" for host in hosts]
        yield "Add that site:", command("crawl", cause["url"], *again, *scope)
    elif settings.seeds_only and any(c["step"] == Step.WIDEN and not c["site"] for c in causes):
        yield "Go to more sites:", command("crawl", *again, "--no-seeds-only")
    if Step.ALLOW_SCRIPTS in first and not settings.render:
        yield "Run JavaScript:", command("crawl", *again, "--render")
    if Step.GET_ACCESS in first and not settings.cookies:
        yield "If you have an account:", command("crawl", *again, "--cookies", "cookies.txt")
    if Step.TRY_AGAIN in first:
        yield "Try again:", command("crawl", *again)
    if (cause := first.get(Step.SEE_QUERIES)) and cause["form"]:
        yield "See what was asked:", command("queries", "--form", cause["form"][:8])
    if Step.SEE_SITES in first:
        yield "See the sites:", command("sites")


def _steps_for_needs(
    needs: list[Json], command: Callable[..., str], again: Sequence[str]
) -> Iterator[tuple[str, str]]:
    if waiting := [need["form"] for need in needs if need["awaits_approval"]]:
        yield "If it only searches:", command("approve", waiting[0])
    if walled := [need["site"] for need in needs if need["terms"]]:
        yield "If you accept the terms:", command("crawl", *again, "--accept-terms", walled[0])
