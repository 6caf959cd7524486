"""Why a crawl has no records, and what to do next about it or about one database.

The command line, the report and the console all show these sentences. Each turns a `Step` into
its own command or button.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select

from smartcrawler.domain import Json
from smartcrawler.explore.link_frontier import Outcome
from smartcrawler.explore.unexplored import HINDRANCES
from smartcrawler.harvest.completeness import Completeness
from smartcrawler.page.forms.safety.writing import ASKS_FOR_A_SECRET
from smartcrawler.store.schema import forms, links, sites
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.forms import FormStatus
from smartcrawler.store.tables.sites import IS_OF_NOTE, Stop
from smartcrawler.store.views.forms import THE_CRAWL, is_behind_terms, listed_forms
from smartcrawler.store.views.near_misses import near_misses
from smartcrawler.store.views.terms import listed_terms, needs_of_terms

MOST_SITES = 5


class Step(StrEnum):
    APPROVE = "approve"
    ACCEPT_TERMS = "accept terms"
    GIVE_VALUES = "give values"
    ALLOW_SCRIPTS = "allow scripts"
    ALLOW_HARVEST = "allow harvest"
    CARRY_ON = "carry on"
    RAISE_SITE_LIMIT = "raise site limit"
    MARK_RELEVANT = "mark relevant"
    ADD_LINKED_SITE = "add linked site"
    WIDEN = "widen"
    TRY_AGAIN = "try again"
    ADD_PAGE = "add page"
    GET_ACCESS = "get access"
    ASK_OWNER = "ask owner"
    SEE_QUERIES = "see queries"
    SEE_SITES = "see sites"


_ADVICE = {
    Step.APPROVE: "If it only searches, approve it.",
    Step.ACCEPT_TERMS: "Read the terms, and accept them if you can keep to them.",
    Step.GIVE_VALUES: "Change the values or dates that it is asked for.",
    Step.ALLOW_SCRIPTS: "Let the crawl run JavaScript.",
    Step.ALLOW_HARVEST: "Turn harvesting on to get the records.",
    Step.CARRY_ON: "Carry on, with a higher limit if one stopped it.",
    Step.RAISE_SITE_LIMIT: "Raise the limit on requests to a site.",
    Step.MARK_RELEVANT: "If you want its records, mark the site as relevant.",
    Step.ADD_LINKED_SITE: "The search may be there, so add that site.",
    Step.WIDEN: "Let the crawl go to more sites.",
    Step.TRY_AGAIN: "Check the address, or try again later.",
    Step.ADD_PAGE: "If you know of a search page, add its address.",
    Step.GET_ACCESS: "SmartCrawler never logs in or solves a CAPTCHA. Add a page that is open to "
    "all, or ask the site's owner for the data.",
    Step.ASK_OWNER: "Ask the site's owner for the data, or add another site.",
    Step.SEE_QUERIES: "See what was asked, and what the site said.",
    Step.SEE_SITES: "Look through the sites, and mark those that you want as relevant.",
}
_FOR_A_FORM: dict[str, Step] = {
    FormStatus.DECLINED: Step.APPROVE,
    FormStatus.NEEDS_VALUES: Step.GIVE_VALUES,
    FormStatus.NEEDS_RENDER: Step.ALLOW_SCRIPTS,
    FormStatus.NEEDS_YOU: Step.GET_ACCESS,
    FormStatus.FORBIDDEN: Step.ASK_OWNER,
    FormStatus.OUT_OF_SCOPE: Step.WIDEN,
    FormStatus.STOPPED: Step.SEE_QUERIES,
    FormStatus.FAILED: Step.TRY_AGAIN,
}
_FOR_A_STOP: dict[str, Step] = {
    THE_CRAWL: Step.CARRY_ON,
    Stop.BUDGET: Step.RAISE_SITE_LIMIT,
    Stop.UNHARVESTED: Step.ALLOW_HARVEST,
    Stop.OFF_TOPIC: Step.MARK_RELEVANT,
    Stop.NOT_ALLOWED: Step.WIDEN,
    Stop.ROBOTS: Step.ASK_OWNER,
    Stop.UNREACHABLE: Step.TRY_AGAIN,
    Stop.FAILED: Step.TRY_AGAIN,
}
_FOR_A_LINK: dict[str, Step] = {
    Outcome.LOGIN: Step.GET_ACCESS,
    Outcome.LEFT_OUT: Step.ADD_LINKED_SITE,
    Outcome.FORBIDDEN: Step.ASK_OWNER,
    Outcome.NOFOLLOW: Step.ADD_PAGE,
}


def next_step(form: Json) -> Step | None:
    """None while it is being harvested, and once it is complete."""
    if form["paused_by"]:
        return _FOR_A_STOP.get(form["paused_by"])
    if form["awaits_approval"]:
        return Step.APPROVE
    if is_behind_terms(form):
        return Step.ACCEPT_TERMS
    if form["status"] != FormStatus.DONE:
        return _FOR_A_FORM.get(form["status"])
    is_whole = form["completeness"] == Completeness.COMPLETE and form["records"]
    return None if is_whole or form["same_as"] else Step.SEE_QUERIES


def why_no_records(snapshot: Snapshot) -> list[Json]:
    """For a crawl that has stopped with none. The cause that is nearest to records comes first."""
    searches = list(listed_forms(snapshot, searches_only=True))
    walls = needs_of_terms(listed_terms(snapshot))
    causes = [
        _cause(Step.ACCEPT_TERMS, f"{one['site']} needs you: {one['reason']}", one["site"])
        for one in walls[:MOST_SITES]
    ]
    causes += _of_searches(searches)
    explained = {one["site"] for one in (*searches, *walls)}
    causes += _of_sites(snapshot, explained)
    if _count(snapshot, sites.c.stop == "") and all(c["step"] != Step.CARRY_ON for c in causes):
        text = f"The crawl stopped before its work was done: {snapshot.crawl.stop_reason}"
        causes.insert(0, _cause(Step.CARRY_ON, text))
    if not searches:
        causes += _of_other_sites(snapshot)
    return causes or [_cause(Step.ADD_PAGE, f"No site was found: {snapshot.crawl.stop_reason}")]


def _cause(step: Step, text: str, site: str = "", *, url: str = "", form: str = "") -> Json:
    """`site`, `url` and `form` are what the step is to be taken on."""
    said = {"text": f"{text.rstrip('.')}.", "advice": _ADVICE[step], "step": step.value}
    return said | {"site": site, "url": url, "form": form}


def _of_searches(searches: list[Json]) -> Iterator[Json]:
    alike: dict[Step, list[Json]] = {}
    for form in searches:
        if (step := next_step(form)) and step is not Step.ACCEPT_TERMS:
            alike.setdefault(step, []).append(form)
    for step, (first, *others) in alike.items():
        why = first["evidence"] if first["is_harvested"] else first["status_reason"]
        which = f"The search at {first['page']}"
        which += f" and {len(others):,} more like it" if others else ""
        text = f"{which} gave no records ({why[:1].lower()}{why[1:]})"
        yield _cause(step, text, first["site"], form="" if others else first["id"])


def _of_sites(snapshot: Snapshot, explained: set[str]) -> Iterator[Json]:
    """Those that the user gave, and then those on the topic."""
    rows = snapshot.connection.execute(
        select(*(sites.c[n] for n in ("id", "name", "relevant", "pages", "stop", "stop_reason")))
        .where(sites.c.crawl_id == snapshot.crawl.id, IS_OF_NOTE, sites.c.seed | sites.c.relevant)
        .where(sites.c.stop.not_in(("", Stop.MOVED)))
        .order_by(~sites.c.seed, sites.c.priority.desc(), sites.c.name)
    ).all()
    unexplained = [row for row in rows if row.name not in explained]
    for site in unexplained[:MOST_SITES]:
        yield _of_site(snapshot, site)
    if others := len(unexplained[MOST_SITES:]):
        yield _cause(Step.SEE_SITES, f"No search was found on {others:,} more of the sites")


def _of_site(snapshot: Snapshot, site: Row[*tuple[Any, ...]]) -> Json:
    run, name = snapshot.connection.execute, site.name
    if step := _FOR_A_STOP.get(site.stop):
        did = "could not be read" if site.relevant is None else "was left"
        return _cause(step, f"{name} {did}: {site.stop_reason}", name)
    found = run(
        select(forms.c.page, forms.c.searchable, forms.c.status_reason)
        .where(forms.c.site_id == site.id)
        .order_by(forms.c.found_at)
    ).all()
    if page := next((form.page for form in found if form.searchable), None):
        return _cause(Step.MARK_RELEVANT, f"The search at {page} seems to be off the topic", name)
    hindered = select(links.c.outcome, links.c.url).where(
        links.c.site_id == site.id, links.c.outcome.in_(HINDRANCES)
    )
    urls = {link.outcome: link.url for link in run(hindered.order_by(links.c.score))}
    for outcome, step in _FOR_A_LINK.items():
        if url := urls.get(outcome):
            text = f"No search was found on {name}: {HINDRANCES[outcome].format(url=url)}"
            return _cause(step, text, name, url=url)
    if login := next((f.page for f in found if f.status_reason == ASKS_FOR_A_SECRET), None):
        return _cause(Step.GET_ACCESS, f"{name} has no search, only a login at {login}", name)
    pages = f"the {site.pages:,} pages that were" if site.pages > 1 else "the one page that was"
    others = ", only forms that do something else" if found else ""
    return _cause(Step.ADD_PAGE, f"{name} has no search form on {pages} read{others}", name)


def _of_other_sites(snapshot: Snapshot) -> Iterator[Json]:
    missed = near_misses(snapshot)
    for one in missed[:MOST_SITES]:
        text = f"{one['site']} is nearly on the topic: {one['reason']}"
        yield _cause(Step.MARK_RELEVANT, text, one["site"])
    is_off_topic = (sites.c.stop == Stop.OFF_TOPIC) & ~sites.c.seed
    if count := _count(snapshot, is_off_topic) - len(missed[:MOST_SITES]):
        yield _cause(Step.SEE_SITES, f"{_linked(count)} judged to be off the topic")
    if count := _count(snapshot, sites.c.stop == Stop.LEFT_OUT):
        yield _cause(Step.WIDEN, f"{_linked(count)} left out by --scope or --seeds-only")
    is_shut = sites.c.stop.in_((Stop.ROBOTS, Stop.UNREACHABLE, Stop.NOT_ALLOWED, Stop.FAILED))
    if count := _count(snapshot, is_shut & ~sites.c.seed & sites.c.relevant.is_(None)):
        yield _cause(Step.ADD_PAGE, f"{_linked(count)} out of reach, or closed to crawlers")


def _linked(count: int) -> str:
    return "1 linked site was" if count == 1 else f"{count:,} linked sites were"


def _count(snapshot: Snapshot, which: ColumnElement[bool]) -> int:
    query = select(func.count()).where(sites.c.crawl_id == snapshot.crawl.id, which)
    return snapshot.connection.execute(query).scalar_one()
