"""Relevant forms within a budget of requests, on the simulated web.

    python -m benchmarks.simweb [--seeds 1 2 3 4 5] [--requests 20000] [--only baseline all ...]

A form counts if it truly is a search form of a site on the topic, and the crawler accepted it.
"""

import argparse
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import uvloop

from benchmarks.simweb.ablations import VARIANTS, Variant
from benchmarks.simweb.baseline import BestFirst
from benchmarks.simweb.pages import Web
from benchmarks.simweb.world import NETWORK, SEARCH_HOST, World, number_of
from smartcrawler.crawl.start import run_crawl
from smartcrawler.settings import Settings
from smartcrawler.urls import host_of, path_of

CAPS = (10, 20, 30, 50, 100, 200)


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


def crawl(seed: int, variant: Variant, requests: int, folder: Path) -> Found:
    command = [sys.executable, "-m", "benchmarks.simweb.server", str(seed)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        world = World(seed, port=int(server.stdout.readline()))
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


def baseline(seeds: list[int], requests: int) -> list[Found]:
    """With the cap that does best on these very webs."""
    by_cap: dict[int, list[Found]] = {cap: [] for cap in CAPS}
    for seed in seeds:
        web = Web(World(seed))
        crawler = BestFirst(web)
        for cap, results in by_cap.items():
            results.append(true_forms(web, crawler.crawl(requests, cap)))
    for cap, results in by_cap.items():
        show(f"best-first, cap {cap}", results, None)
    return max(by_cap.values(), key=lambda results: sum(found.forms for found in results))


def show(name: str, results: list[Found], against: list[Found] | None) -> None:
    forms, linked = (fmean(column) for column in zip(*results, strict=True))
    line = (
        f"{name:22} {forms:6.1f} forms, {linked:6.1f} on linked sites {[r.forms for r in results]}"
    )
    if against:
        theirs = fmean(found.forms for found in against)
        line += f"  ratio {forms / theirs:.2f}, on linked sites {linked / theirs:.2f}"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--requests", type=int, default=20_000)
    names = ["baseline", *VARIANTS]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    against = baseline(args.seeds, args.requests) if "baseline" in args.only else None
    show("all that there are", [all_forms(Web(World(seed))) for seed in args.seeds], against)
    for name in (name for name in VARIANTS if name in args.only):
        results = []
        for seed in args.seeds:
            with tempfile.TemporaryDirectory() as folder:
                results.append(crawl(seed, VARIANTS[name], args.requests, Path(folder)))
        show(name, results, against)


if __name__ == "__main__":
    main()
