"""How long API reads take with a million records stored and three crawls running.

    python -m benchmarks.service_reads [--records N] [--rounds N] [--one-crawl]

The stored records belong to one of the running crawls, so no count is ever settled. The crawls
run with no delay. Times are wall-clock, at the client, one request after another. The last
column is the server's CPU time for a read once the crawls are paused, in steps of 10 ms.

One crawl first harvests 100,000 records, and goes on adding to that table while it is searched.
The first read of a table makes its index, and is timed apart.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy

from tests.service.daemon import serving
from tests.support.command import in_background
from tests.support.register import Register, permits
from tests.support.server import serve
from tests.support.stored import CRAWL, StoredCrawl

TABLES = 10
ROUNDS_FOR_CPU = 5
REJECTED_SITES = 5000
RECORDS_TO_CRAWL = 300_000
LIVE_TABLE = 100_000


class Prepared(Register):
    """It answers every query with the whole list, so that serving it costs next to nothing."""

    def matches(self, asked):
        return self.records


class Growing(Prepared):
    """It gives its first records at once, and then up to 500 a second."""

    async def find(self, request):
        await asyncio.sleep(int(request.query.get("page", 1)) * self.page_size > LIVE_TABLE)
        return await super().find(request)


def many_permits(count):
    blocks = (row for seed in range(count // 1000) for row in permits(1000, seed))
    return [row | {"number": f"P-{number}"} for number, row in enumerate(blocks)]


def _serve_registers(pipe):
    records = many_permits(RECORDS_TO_CRAWL)
    with ExitStack() as stack:
        servers = (
            serve(one.routes)
            for one in (Prepared(records), Growing(records, page_size=500), Prepared(records))
        )
        pipe.send([stack.enter_context(in_background(server)).url() for server in servers])
        pipe.recv()


@contextmanager
def registers():
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_serve_registers, args=(theirs,))
    process.start()
    try:
        yield ours.recv()
    finally:
        process.kill()


def fill(folder, count):
    stored, rows = StoredCrawl(folder), many_permits(count // TABLES)
    for table in range(TABLES):
        form = stored.form(stored.site(f"site-{table}.invalid"))
        stored.records(form, [row | {"number": f"{table}{row['number']}"} for row in rows])
    rejected = {"crawl_id": CRAWL, "stop": "off topic", "relevant": False}
    stored.add(
        "sites",
        *(
            {"id": 2**40 + n, "name": f"{n}.invalid", "url": f"http://{n}.invalid/"} | rejected
            for n in range(REJECTED_SITES)
        ),
    )


def reads(draw, words):
    """One visit to the console: each kind of read once, with arguments drawn afresh."""
    tables = yield "tables", "default/tables", {}
    form = draw.choice(tables["items"][:TABLES])["form"]
    yield "progress", "default", {}
    yield "sites", "default/sites", {}
    yield "forms", "default/forms", {}
    yield "queries", f"default/forms/{form}/queries", {}
    page = yield "records", "default/records", {"form": form}
    yield "records, next page", "default/records", {"form": form, "cursor": page["next"]}
    live = yield "records, live crawl", "second/records", {}
    growing = ("growing", "second/records", live["items"][0]["form"])
    for kind, path, one in (("stored", "default/records", form), growing):
        common, rare = draw.choice(("roofing", "cedar")), draw.choice(words)
        order = {"sort": draw.choice(("holder", "issued")), "descending": draw.random() < 0.5}
        yield f"{kind}: common word", path, {"form": one, "search": common}
        yield f"{kind}: rare word", path, {"form": one, "search": rare}
        yield f"{kind}: sort", path, {"form": one, **order}
        yield f"{kind}: filter, sort", path, {"form": one, "filter": "issued:>=2024", **order}
    yield "search of all tables", "default/records", {"search": draw.choice(words)}
    yield "archived page", f"second/pages/{draw.choice(live['items'])['page']}", {}


def measure(daemon, rounds, clock=time.perf_counter):
    times, draw = defaultdict(list), random.Random(0)
    words = [row["holder"] for row in permits(1000, seed=1)]
    for _ in range(rounds):
        visit, answer = reads(draw, words), None
        try:
            while True:
                kind, path, query = visit.send(answer)
                started = clock()
                answer = daemon.get(path, **query)
                times[kind].append(1000 * (clock() - started))
        except StopIteration:
            time.sleep(0.2)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--dir", type=Path, help="keep the stored records here, to reuse them")
    parser.add_argument("--one-crawl", action="store_true", help="only the growing table's")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, registers() as urls:
        source = given.dir or Path(scratch, "filled")
        if not source.exists():
            fill(source, given.records)
        folder = shutil.copytree(source, Path(scratch, "served"))
        with serving(folder, urls) as daemon:
            indexing = index_all(daemon)
            daemon.start(urls[1], name="second")
            while daemon.get("second")["totals"]["records"] < LIVE_TABLE:
                time.sleep(1)
            daemon.get("second/records")
            names = ["second"]
            if not given.one_crawl:
                names += ["default", daemon.start(urls[2])]
                daemon.send("POST", "default/seeds", {"seeds": urls[:1]})
                daemon.send("POST", "default/resume")
            before, started = requests_of(daemon, names), time.monotonic()
            times = measure(daemon, given.rounds)
            rate = (requests_of(daemon, names) - before) / (time.monotonic() - started)
            stored = daemon.get("default")["totals"]["records"]
            load = os.getloadavg()[0]
            for name in names:
                daemon.send("POST", f"{name}/pause")

            def cpu():
                return daemon.metrics()["process_cpu_seconds_total"]

            costs = measure(daemon, ROUNDS_FOR_CPU, cpu)
            memory = daemon.metrics()["process_resident_memory_bytes"]
    print(f"{stored:,} records; the crawls made {rate:.0f} requests a second")
    print(f"{os.cpu_count()} cores, load average {load:.1f}")
    print(f"{'read, in ms':<22}{'median':>8}{'p95':>8}{'most':>8}{'CPU':>8}")
    for table in (times, costs):
        table["all"] = numpy.concatenate(list(table.values()))
    for kind, taken in times.items():
        figures = (*numpy.percentile(taken, (50, 95, 100)), numpy.median(costs[kind]))
        print(f"{kind:<22}", *(f"{ms:7.0f}" for ms in figures))
    print(f"the first read of a table: {indexing:.1f} s; memory at the end: {memory / 1e6:.0f} MB")


def index_all(daemon):
    """The median time for a table."""
    times = []
    for table in daemon.all("default/tables"):
        started = time.perf_counter()
        daemon.get("default/records", form=table["form"])
        times.append(time.perf_counter() - started)
    return numpy.median(times)


def requests_of(daemon, names):
    crawls = [daemon.get(name) for name in names]
    assert {crawl["state"] for crawl in crawls} == {"running"}, "a crawl ended: use fewer --rounds"
    return sum(crawl["totals"]["requests"] for crawl in crawls)


if __name__ == "__main__":
    main()
