"""Relevant forms within a budget of requests, on the simulated web.

    python -m benchmarks.simweb [--seeds 1 2 3 4 5] [--requests 20000] [--only baseline all ...]
                                [--sites 5000] [--results FILE]

A form counts if it truly is a search form of a site on the topic, and the crawler accepted it.
Each run is added to the results file, and a run that is in it already is not made again.
"""

import argparse
import gc
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import uvloop

from benchmarks.simweb.ablations import VARIANTS, Variant
from benchmarks.simweb.baseline import BestFirst
from benchmarks.simweb.pages import Web
from benchmarks.simweb.world import NETWORK, SEARCH_HOST, SITES, World, number_of
from smartcrawler.crawl.start import run_crawl
from smartcrawler.settings import Settings
from smartcrawler.urls import host_of, path_of

BASELINES = {f"best-first, cap {cap}": cap for cap in (20, 30, 50, 100)}
EVERY_FORM = "all that there are"


class Found(NamedTuple):
    forms: int
    linked: int
    """Those on sites that links reach, without reverse searching."""


def true_forms(web: Web, pages: Iterable[str]) -> Found:
    forms = linked = 0
    for url in set(pages):
        layout = web.layout(number_of(host_of(url)))
        paths = {layout.link_to(page)[0] for page in layout.form_pages}
        if layout.site.topic == 0 and path_of(url) in paths:
            forms += 1
            linked += not layout.site.hidden
    return Found(forms, linked)


def all_forms(web: Web) -> Found:
    ours = [web.layout(site.number) for site in web.world.sites if site.topic == 0]
    counts = [(len(layout.form_pages), layout.site.hidden) for layout in ours]
    return Found(sum(n for n, _ in counts), sum(n for n, hidden in counts if not hidden))


def crawl(world: World, variant: Variant, requests: int, folder: Path) -> Found:
    command = [sys.executable, "-m", "benchmarks.simweb.server"]
    command += [str(world.seed), str(len(world.sites))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        world.port = int(server.stdout.readline())
        usual = {"dir": folder, "delay": 0, "harvest": False, "max_pages": requests}
        usual |= {"scope": NETWORK, "allow_net": NETWORK}
        usual |= {"searxng_url": f"http://{SEARCH_HOST}:{world.port}/"}
        with variant.applied():
            uvloop.run(run_crawl(Settings(**usual | variant.settings), world.seeds, world.keywords))
        served = int(server.communicate()[0])
    if served > requests:
        sys.exit(f"the server counted {served} requests, which is over the budget")
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as database:
        rows = database.execute("SELECT page FROM forms WHERE searchable AND relevant")
        return true_forms(Web(world), (page for (page,) in rows))


class Results:
    def __init__(self, file: Path | None, sites: int, requests: int) -> None:
        self._file, self.sites, self.requests = file, sites, requests
        lines = file.read_text().splitlines() if file and file.exists() else []
        self.found = {
            (row["name"], row["seed"]): Found(row["forms"], row["linked"])
            for row in map(json.loads, lines)
            if (row["sites"], row["requests"]) == (sites, requests)
        }

    def add(self, name: str, seed: int, found: Found, cpu: float) -> None:
        self.found[name, seed] = found
        row = {"name": name, "seed": seed, "sites": self.sites, "requests": self.requests}
        line = json.dumps(row | found._asdict() | {"cpu_seconds": round(cpu, 1)})
        print(line, file=sys.stderr, flush=True)
        if self._file:
            with self._file.open("a") as file:
                print(line, file=file)


def run_missing(results: Results, names: list[str], seed: int) -> None:
    web, requests = Web(World(seed, sites=results.sites)), results.requests
    best_first = BestFirst(web)
    for name in (name for name in names if (name, seed) not in results.found):
        started = time.process_time()
        if name in BASELINES:
            found = true_forms(web, best_first.crawl(requests, BASELINES[name]))
        elif name == EVERY_FORM:
            found = all_forms(web)
        else:
            with tempfile.TemporaryDirectory() as folder:
                found = crawl(
                    World(seed, sites=results.sites), VARIANTS[name], requests, Path(folder)
                )
        results.add(name, seed, found, time.process_time() - started)


def print_table(found: dict[str, list[Found]]) -> None:
    """The ratios are to the cap that does best on these very webs."""
    totals = (fmean(run.forms for run in found[name]) for name in BASELINES if name in found)
    theirs = max(totals, default=0)
    for name, runs in found.items():
        forms, linked = (fmean(column) for column in zip(*runs, strict=True))
        ratios = f"ratio {forms / theirs:.2f}, linked {linked / theirs:.2f}" if theirs else ""
        each = [run.forms for run in runs]
        print(f"{name:22} {forms:6.1f} forms, {linked:6.1f} on linked sites  {ratios}  {each}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--sites", type=int, default=SITES)
    choices = ["baseline", *VARIANTS]
    parser.add_argument("--only", nargs="+", choices=choices, default=choices)
    parser.add_argument("--results", type=Path)
    args = parser.parse_args()
    gc.set_threshold(50_000)  # the webs are millions of objects, and each collection walks them
    names = [EVERY_FORM, *(BASELINES if "baseline" in args.only else ())]
    names += [name for name in VARIANTS if name in args.only]
    results = Results(args.results, args.sites, args.requests)
    for seed in args.seeds:
        run_missing(results, names, seed)
    print_table({name: [results.found[name, seed] for seed in args.seeds] for name in names})


if __name__ == "__main__":
    main()
