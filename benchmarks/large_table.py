"""From 100,000 to a million records on one site: cost for a record, memory, and resuming.

    python -m benchmarks.large_table [SIZE...]

Each harvest is stopped by its request limit just before its end, and then resumed. A table of
1,000 records stands for start-up, whose CPU time is left out of the cost for a record.
"""

import argparse
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.costs import compile_as_installed, cost_of
from smartcrawler import open_crawl
from tests.support.command import LOOPBACK, in_background
from tests.support.register import COUNTIES, HEADERS, TRADES, Register, permits
from tests.support.server import serve

PAGE = 100
START_UP = 1_000
HOLDERS = [row["holder"] for row in permits(30_011)]
HEAD = "".join(f"<th>{name}</th>" for name in HEADERS.values())


def row_of(number: int) -> str:
    issued = date(2000, 1, 1) + timedelta(days=number * 7919 % 9000)
    holder, county = HOLDERS[number % len(HOLDERS)], COUNTIES[number % len(COUNTIES)]
    cells = (f"P-{number}", holder, county, TRADES[number % 7], str(issued))
    return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>\n"


class LargeRegister(Register):
    """A row is made from its number, so the server is as quick at any size."""

    def __init__(self, size: int) -> None:
        super().__init__(range(size + 3), ("county",))

    async def find(self, request):
        asked, found = dict(request.query), self.records
        if county := asked.get("county"):
            found = found[COUNTIES.index(county) :: len(COUNTIES)]
        number = int(asked.get("page", 1))
        rows = "".join(map(row_of, found[(number - 1) * PAGE : number * PAGE]))
        onward = self._next(asked | {"page": number + 1}) * (number * PAGE < len(found))
        table = f"<table><tr>{HEAD}</tr>{rows}</table>"
        return self._page(f"<p>{len(found):,} results found</p>{table}{onward}")


def measure(size: int, folder: Path, start_up: float) -> float:
    with in_background(serve(LargeRegister(size).routes)) as site:
        command = [sys.executable, "-m", "smartcrawler", "crawl", site.url(), *LOOPBACK, "-q"]
        command += ["--dir", str(folder), "--max-requests-per-site"]
        harvest = cost_of([*command, str(size // PAGE)])
        records, asked, resumed = open_crawl(folder).status()["records"], len(site.log), time.time()
        resume = cost_of([*command, str(size // PAGE + 1)])
        waited = site.log[asked].at - resumed
    each = f"{(harvest.cpu - start_up) / records * 1e6:.0f} µs" if start_up else ""
    print(
        f"| {records:,} | {harvest.cpu:.1f} s | {each} | {harvest.total_mb:.0f} MB "
        f"| {waited:.1f} s | {resume.cpu:.1f} s |",
        flush=True,
    )
    return start_up or harvest.cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    compile_as_installed()
    print("| Records | CPU | For each | Memory | Resuming: first request | CPU, with the summary |")
    least = 0.0
    for count in (START_UP, *parser.parse_args().sizes):
        with tempfile.TemporaryDirectory() as scratch:
            least = measure(count, Path(scratch), least)
