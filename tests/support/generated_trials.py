"""One generated site's harvest, judged by that site's oracle."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from smartcrawler.crawl.instructions import Instructions
from smartcrawler.harvest.evidence import Verdict
from smartcrawler.urls import site_of
from tests.support.generated import generate
from tests.support.generated.serving import served
from tests.support.harvesting import harvest
from tests.support.simulation import BUDGET, simulate

STOPS = 0.02


@dataclass(frozen=True)
class Trial:
    seed: int
    completeness: str
    is_whole: bool
    is_clean: bool
    """No row is junk, or a record over again."""
    is_falsely_complete: bool
    overstates_the_missing: bool
    can_be_whole: bool
    states_true_total: bool
    requests: int
    fewest: int
    summary: str

    @property
    def faults(self):
        found = {
            "falsely complete": self.is_falsely_complete,
            "falsely partial": self.is_whole and self.completeness == "partial",
            "overstates the missing": self.overstates_the_missing,
            "junk or doubles": not self.is_clean,
            "not whole": self.can_be_whole and not self.is_whole,
            "not called complete": self.states_true_total
            and self.can_be_whole
            and self.completeness != "complete",
            "dear": self.requests > 5 * self.fewest + 100,
        }
        return [fault for fault, is_so in found.items() if is_so]


def trial(seed, **habits):
    site = generate(seed, **habits)
    try:
        memory = simulate(site, stops=STOPS, seed=seed)
    except Exception as error:
        error.add_note(f"in the harvest of the generated site {seed}")
        raise
    return _judged(site, memory.verdict, memory.rows)


def served_trial(seed, **habits):
    """The whole crawl over a socket, from the form's address and with the terms accepted."""
    site = generate(seed, **habits)
    with TemporaryDirectory() as folder:
        found = asyncio.run(_crawl(site, Path(folder)))
    forms = [form for form in found.forms if form["completeness"]]
    form = max(forms, key=lambda form: form["records"], default=None)
    said = (form["completeness"], form["evidence"]) if form else ("unknown", "No form")
    return _judged(site, Verdict(*said), [record["fields"] for record in found.records])


async def _crawl(site, folder):
    async with served(site):
        told = Instructions(accept_terms=(site_of(site.url),))
        found = await harvest(site.url, folder, told, max_requests_per_site=BUDGET)
        if site.habits.fault:
            site.new_visit()
            found = await harvest(site.url, folder, told, max_requests_per_site=BUDGET)
    return found


def _judged(site, said, rows):
    requests, score = site.requests, site.score(rows)
    is_complete = said.completeness == "complete"
    least = said.evidence.split()[2].replace(",", "") if said.evidence.startswith("At least") else 0
    return Trial(
        site.seed,
        said.completeness,
        is_whole=not score.missing,
        is_clean=not (score.junk or score.duplicates),
        is_falsely_complete=is_complete and score.missing > 0 and site.could_show_gap(rows),
        overstates_the_missing=int(least) > score.missing,
        can_be_whole=site.can_be_whole,
        states_true_total=site.states_true_total,
        requests=requests,
        fewest=site.fewest_requests,
        summary=f"{score.found} of {len(site.records)} in {requests} requests "
        f"({site.fewest_requests}): {said.evidence}",
    )


def figures(trials):
    possible = [one for one in trials if one.can_be_whole]
    stating = [one for one in trials if one.states_true_total]
    return {
        "sites": len(trials),
        "falsely complete": sum(one.is_falsely_complete for one in trials),
        "whole, of those that can be": round(sum(t.is_whole for t in possible) / len(possible), 4),
        "called complete, of those that state a true total": round(
            sum(one.completeness == "complete" for one in stating) / len(stating), 4
        ),
        "called complete": round(
            sum(t.completeness == "complete" for t in trials) / len(trials), 4
        ),
        "with junk or doubles": sum(not one.is_clean for one in trials),
        "median requests": median(one.requests for one in trials),
        "median fewest": median(one.fewest for one in trials),
        "median of requests / (2 * fewest + 10)": round(
            median(one.requests / (2 * one.fewest + 10) for one in trials), 3
        ),
    }
