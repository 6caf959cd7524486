"""What a crawl found, why it stopped and what it needs, on one screen."""

import shlex
import time
from collections.abc import Iterator

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from smartcrawler.domain import Json
from smartcrawler.report.tables import plain, print_table
from smartcrawler.report.text import counted, coverage_text, one_line, site_label, unchecked_text
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.views.sites import ranked_sites
from smartcrawler.store.views.status import crawl_status

MOST_SITES = 15
MOST_NEEDS = 10
LONGEST_TERMS = 2_000
_STYLES = {"complete": "bold green", "partial": "bold red", "unknown": "bold yellow"}


def print_summary(console: Console, snapshot: Snapshot) -> Json:
    """Returns the status that it showed."""
    status = crawl_status(snapshot)
    for label, text in _headlines(status):
        console.print(plain(f"{label:<8} ", "bold") + plain(text), soft_wrap=True)
    best = list(ranked_sites(snapshot, most=MOST_SITES + 1))
    if best:
        rows = (
            (site_label(s), coverage_text(s), s["requests"], s["stop_reason"] or "not yet")
            for s in best[:MOST_SITES]
        )
        console.print()
        print_table(console, ("Site", "Records", "Requests", "Stopped"), rows)
    if len(best) > MOST_SITES:
        stops = ", ".join(f"{count:,} {stop}" for stop, count in status["stops"].items())
        of_all = f" Of all sites: {stops}." if stops else ""
        console.print(plain(f"These are the best {MOST_SITES}.{of_all}", "dim"))
    _print_databases(console, status)
    _print_needs(console, status["needs_you"])
    told = {cause["site"] for cause in status["why_no_records"]}
    _print_near_misses(console, [one for one in status["near_misses"] if one["site"] not in told])
    _print_causes(console, status["why_no_records"])
    return status


def _print_causes(console: Console, causes: list[Json]) -> None:
    if causes:
        console.print()
        console.print(plain("Why there are no records", "bold yellow"))
    for cause in causes:
        console.print(Text(one_line(f"  {cause['text']}")), soft_wrap=True)
        console.print(plain(f"    {cause['advice']}", "dim"), soft_wrap=True)


def _print_databases(console: Console, status: Json) -> None:
    if status["databases"]:
        console.print()
    for one in status["databases"]:
        name = plain(f"{one['completeness']:<9}", _STYLES[one["completeness"]])
        where = plain(f"{one['page']} ({one['id'][:8]})")
        console.print(name + where, soft_wrap=True)
        console.print(Text(one_line(f"{'':<9}{one['evidence']}.")), soft_wrap=True)
    if sum(status[kind] for kind in _STYLES) > len(status["databases"]):
        counts = ", ".join(f"{status[kind]:,} {kind}" for kind in _STYLES)
        console.print(plain(f"Of all databases: {counts}. `forms` lists them.", "dim"))


def _headlines(status: Json) -> Iterator[tuple[str, str]]:
    if status["workers"] and not status["stop_reason"]:
        yield "State", f"running on {', '.join(status['workers'])}"
    else:
        yield "State", _state(status["stop_reason"])
    if status["topic"]:
        yield "Topic", ", ".join(status["topic"])
    sites = (
        f"{status['sites_found']:,} found, {status['sites_visited']:,} visited, "
        f"{status['sites_relevant']:,} relevant, {status['sites_deep']:,} deep"
    )
    waiting, barred = status["sites_waiting"], status["stops"].get("not allowed")
    sites += f", {waiting:,} waiting" if waiting else ""
    sites += f", {barred:,} outside --scope or --allow-net" if barred else ""
    if left_out := status["sites_left_out"]:
        sites += f"; {left_out:,} more left out by --scope or --seeds-only"
    yield "Sites", sites
    yield (
        "Found",
        f"{counted(status['records'], 'record')} and {counted(status['forms'], 'search form')}, "
        f"in {counted(status['requests'], 'request')}",
    )
    for one in status["accepted_terms"][:MOST_NEEDS]:
        when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(one["accepted_at"]))
        yield "Terms", f"you accepted those at {one['page']} on {when}"
    if status["refreshes"]:
        yield from _refresh(status)


def _refresh(status: Json) -> Iterator[tuple[str, str]]:
    counts = ", ".join(f"{status[kind]:,} {kind}" for kind in ("new", "changed", "gone"))
    unchecked = status["unchecked"]
    yield "Refresh", f"{counts}, in what could be checked" if unchecked else counts
    if doubtful := status["doubtful"]:
        yield "", f"Also found: {counted(doubtful, 'record')} that an earlier run may have missed"
    for one in unchecked[:MOST_NEEDS]:
        yield "", unchecked_text(one)
    if unchecked[MOST_NEEDS:]:
        yield "", f"And {len(unchecked) - MOST_NEEDS:,} more: see `status -f json`"


def _state(stop_reason: str) -> str:
    return f"stopped: {stop_reason}" if stop_reason else "running, or killed while it ran"


def _print_needs(console: Console, needs: list[Json]) -> None:
    if needs:
        console.print()
        console.print(plain("Needs you", "bold yellow"))
    for need in needs[:MOST_NEEDS]:
        where = "" if need["page"] in need["reason"] else f" (the form is at {need['page']})"
        console.print(plain(f"  {need['site']}: {need['reason']}{where}"), soft_wrap=True)
        if need["awaits_approval"]:
            console.print(plain(f"    `approve` or `decline` it by its id, {need['form']}", "dim"))
        if need["terms"]:
            _print_terms(console, need)
    if len(needs) > MOST_NEEDS:
        console.print(f"  and {len(needs) - MOST_NEEDS:,} more, which `forms` lists")


def _print_near_misses(console: Console, missed: list[Json]) -> None:
    if missed:
        console.print()
        console.print(plain("Nearly on the topic, and not harvested", "bold yellow"))
    for one in missed[:MOST_NEEDS]:
        console.print(plain(f"  {one['site']}: {one['reason']}"), soft_wrap=True)
    if len(missed) > MOST_NEEDS:
        console.print("  and more, which `sites` lists")
    if missed:
        console.print(plain("    To take one, `correct --relevant SITE` and crawl again", "dim"))


def _print_terms(console: Console, need: Json) -> None:
    text, button = need["terms"]["text"], need["terms"]["button"]
    lines = text[:LONGEST_TERMS].splitlines()
    if len(text) > LONGEST_TERMS:
        lines.append("… The rest is on that page, and in `status --format jsonl`.")
    for line in lines:
        console.print(Padding.indent(plain(line), 6))
    step = (
        f'To have "{button}" pressed, crawl again with --accept-terms {shlex.quote(need["site"])}'
    )
    console.print(plain(f"    {step}", "dim"), soft_wrap=True)
