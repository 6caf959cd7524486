"""The longest that an event loop stands still while 100,000 records are written or read.

    python -m benchmarks.loop_stalls [--records N] [--only store|daemon]

A task on each loop asks to be woken every millisecond, and notes the longest wait. The store is
used directly first. Then the real daemon harvests a site of that size, and is asked for every
kind of read and export. By the clock, other work on the machine counts against us. So the
CPU time that the process used during a wait, in any of its threads, is given too.
"""

import argparse
import asyncio
import gc
import os
import sys
import tempfile
import time
from multiprocessing import Pipe, Process
from pathlib import Path
from unittest.mock import patch

import uvloop
from sqlalchemy import select

from benchmarks.service_reads import Prepared, many_permits
from smartcrawler.cli import main as command
from smartcrawler.settings import Settings
from smartcrawler.store.batch import Batch
from smartcrawler.store.directory import open_store
from smartcrawler.store.schema import records
from tests.service.daemon import serving
from tests.support.command import in_background
from tests.support.server import serve

_WORTH_NOTING = 0.005
_LOG = "STALL_LOG"


async def tick(note):
    while True:
        before, used = time.perf_counter(), time.process_time()
        await asyncio.sleep(0.001)
        if (waited := time.perf_counter() - before) > _WORTH_NOTING:
            note((waited, min(waited, time.process_time() - used)))


def report(name, started, stalls):
    longest = (1000 * max(kind) for kind in zip(*stalls or [[_WORTH_NOTING] * 2], strict=True))
    cells = " | ".join(f"{milliseconds:.0f} ms" for milliseconds in longest)
    print(f"| {name} | {time.monotonic() - started:.1f} s | {cells} |", flush=True)


async def measure_store(folder, permits):
    def batch_of(start, count):
        batch, fixed = Batch(), {"site_id": 1, "form_id": 1, "page_id": 1}
        rows = enumerate(permits[start % len(permits) :][:count], start)
        batch.add(records, [{"id": n, "position": n, "fields": row} | fixed for n, row in rows])
        return batch

    async def write(batches):
        for batch in batches:
            await database.commit(batch)

    async def read_at_once():
        assert len(await database.rows(query)) == len(permits)

    async def stream():
        assert sum([1 async for _ in database.stream(query)]) == len(permits)

    query, stalls = select(records).limit(len(permits)), []
    pages = [batch_of(start, 100) for start in range(0, len(permits), 100)]
    works = {
        "Write, 100 to a commit": write(pages),
        "Write, all in one commit": write([batch_of(len(permits), len(permits))]),
        "Read, streamed": stream(),
        "Read, all at once": read_at_once(),
    }
    async with open_store(Settings(dir=folder), write=True) as database:
        ticker = asyncio.create_task(tick(stalls.append))
        for name, work in works.items():
            await asyncio.sleep(0.01)
            stalls.clear()
            started = time.monotonic()
            await work
            await asyncio.sleep(0.01)
            report(name, started, stalls)
        ticker.cancel()


def _serve_register(pipe, count):
    with in_background(serve(Prepared(many_permits(count), page_size=200).routes)) as site:
        pipe.send(site.url())
        pipe.recv()


def measure_daemon(folder, url):
    def harvest():
        daemon.start(url, name="big", max_requests_per_site=1_000_000)
        while daemon.get("big")["state"] == "running":
            time.sleep(0.5)

    def browse():
        form = daemon.get("big/tables")["items"][0]["form"]
        for path in ("", "/sites", "/forms", f"/forms/{form}/queries", "/changes"):
            daemon.get(f"big{path}")
        daemon.get("big/records", form=form, sort="holder")
        assert daemon.all("big/records", search="nowhere") == []

    def export(kind):
        return lambda: daemon.send("GET", f"big/export/records?format={kind}").body[0]

    log = folder / "stalls"
    log.touch()
    with (
        patch("tests.service.daemon.PROGRAM", [sys.executable, "-m", __spec__.name]),
        serving(folder, [url], environment={_LOG: str(log)}) as daemon,
        log.open() as noted,
    ):
        works = {"harvest": harvest, "list, sort and search": browse}
        works |= {f"export {kind}": export(kind) for kind in ("csv", "jsonl", "parquet", "xlsx")}
        for name, work in works.items():
            noted.read()
            started = time.monotonic()
            work()
            report(f"Daemon: {name}", started, [[*map(float, line.split())] for line in noted])
        print(f"\n{daemon.get('big')['totals']['records']:,} records were harvested")


def be_the_daemon():
    """The real command, with a ticker on each of its loops."""
    run = uvloop.run

    async def watched(work):
        ticker = asyncio.create_task(tick(lambda waited: print(*waited, file=log)))
        try:
            return await work
        finally:
            ticker.cancel()

    with (
        Path(os.environ[_LOG]).open("a", buffering=1) as log,
        patch("uvloop.run", lambda work: run(watched(work))),
    ):
        command.run()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--only", choices=["store", "daemon"])
    given = parser.parse_args()
    gc.set_threshold(10_000)  # as the command does
    print("| | Takes | Longest stall | In CPU time |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        if given.only != "daemon":
            uvloop.run(measure_store(Path(folder, "store"), many_permits(given.records)))
        if given.only != "store":
            ours, theirs = Pipe()
            site = Process(target=_serve_register, args=(theirs, given.records), daemon=True)
            site.start()
            measure_daemon(Path(folder), ours.recv())
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    be_the_daemon() if _LOG in os.environ else main()
