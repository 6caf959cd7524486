"""How the pace grows with workers, and what each page costs the database. Linux only.

    python -m benchmarks.workers [--workers 1 2 4]

The web answers slowly, so a worker is bound by its `--concurrency` and not by the CPU. The pace is
read from the web's own log. It starts a PostgreSQL server of its own, with the default settings.

Where it stops scaling follows from the costs of a page. A worker at 10 ms tops out near 100 pages a
second. Each takes 5 of the default 100 connections, which allows 19. At 4.1 ms a page, 8 cores of
the server carry 20 workers. Every payment locks the crawl's row, for 0.27 ms at most, which allows
37 whatever the cores: past that, split the seeds among databases. The measured database fitted in
memory and stored no records, so the figure for its CPU is hopeful.
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from tests.support.command import PROGRAM
from tests.support.postgres import new_database, running_server, sql
from tests.support.server import Server, serve

SITES = 200
NET = "127.0.10"
SECONDS_PER_ANSWER = 0.5
CONCURRENCY = 16
PAGES_PER_WORKER = 1500
_WORDS = [f"{a}{b}{c}" for a in ("ka", "lo", "mi", "nu") for b in "bdfgprst" for c in ("an", "er")]
_NO_EARLY_STOP = ("PAGES_PER_DEPTH", "FORMLESS_PAGES_PER_DEPTH", "FORMLESS_PAGES")
_LOAD = """SELECT pg_current_wal_insert_lsn() - '0/0', pg_database_size(datname),
    xact_commit + xact_rollback, deadlocks
    FROM pg_stat_database WHERE datname = current_database()"""
_PAYING = """SELECT mean_exec_time FROM pg_stat_statements
    WHERE query LIKE '%by_domain%' AND query LIKE 'WITH%'
    AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())"""


def page_at(address: str, origins: list[str]) -> str:
    """20 links to its menu, 10 to new pages and 3 to other sites."""
    draw = random.Random(address)
    targets = [f"/{word}" for word in _WORDS[:20]]
    targets += [f"/{'-'.join(draw.choices(_WORDS, k=3))}" for _ in range(10)]
    targets += draw.sample(origins, 3)
    items = (f'<li><a href="{to}">{" ".join(draw.choices(_WORDS, k=2))}</a>' for to in targets)
    return f"<title>A page</title><p>{' '.join(draw.choices(_WORDS, k=1000))}<ul>{''.join(items)}"


def server_seconds(db: str) -> float:
    """The CPU time of the server's processes, those that have ended included."""
    [(child,)] = sql(db, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
    parent, ticks = _stat(child)[1], 0
    time.sleep(0.5)  # for closed connections to be reaped
    for pid in (parent, *Path(f"/proc/{parent}/task/{parent}/children").read_text().split()):
        with suppress(OSError):
            ticks += sum(map(int, _stat(pid)[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def _stat(pid: object) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


async def start(*arguments: str) -> asyncio.subprocess.Process:
    limits = {f"SMARTCRAWLER_MAX_{name}": "100000" for name in _NO_EARLY_STOP}
    return await asyncio.create_subprocess_exec(
        *PROGRAM, *arguments, "--quiet", env=os.environ | limits, stderr=asyncio.subprocess.PIPE
    )


async def crawl(sites: list[Server], db: str, workers: int) -> dict[str, Any]:
    for site in sites:
        site.log.clear()
    pages = PAGES_PER_WORKER * workers
    flags = ["--scope", f"{NET}.0/24", "--allow-net", f"{NET}.0/24", "--delay", "0", "--no-harvest"]
    flags += ["--concurrency", str(CONCURRENCY), "--max-pages", str(pages), "--db", db]
    ours = os.times()
    processes = [await start("worker", "--db", db) for _ in range(workers - 1)]
    processes.append(await start("crawl", *(site.url() for site in sites), *flags))
    for process in reversed(processes):
        complaints = (await process.communicate())[1]
        if process.returncode:
            sys.exit(complaints.decode())
    spent = sum(os.times()[2:4]) - sum(ours[2:4])
    arrivals = sorted(entry.at for site in sites for entry in site.log)
    return {
        "requests, less the budget": len(arrivals) - pages,
        "asked twice": sum(len(site.paths) - len(set(site.paths)) for site in sites),
        "pages a second": len(arrivals) / (arrivals[-1] - arrivals[0] + SECONDS_PER_ANSWER),
        "workers' CPU, ms a page": 1000 * spent / pages,
    }


async def on_postgres(sites: list[Server], server: str, workers: int) -> dict[str, Any]:
    with new_database(server) as db:
        before, busy = sql(db, _LOAD)[0], server_seconds(db)
        figures = await crawl(sites, db, workers)
        busy, pages = server_seconds(db) - busy, PAGES_PER_WORKER * workers
        after = sql(db, _LOAD)[0]
        wal, size, commits, deadlocks = (float(b - a) for a, b in zip(before, after, strict=True))
        sql(db, "CREATE EXTENSION pg_stat_statements")
        return figures | {
            "database's CPU, ms a page": 1000 * busy / pages,
            "transactions a page": commits / pages,
            "WAL, kB a page": wal / 1000 / pages,
            "growth, kB a page": size / 1000 / pages,
            "paying for a request, ms": sql(db, _PAYING)[0][0],
            "deadlocks": int(deadlocks),
        }


async def main(counts: list[int]) -> None:
    origins: list[str] = []

    async def answer(request: web.BaseRequest) -> str | None:
        await asyncio.sleep(SECONDS_PER_ANSWER)
        return (
            None if request.path.endswith((".txt", ".xml")) else page_at(str(request.url), origins)
        )

    async with AsyncExitStack() as stack:
        routes = {"*": answer, "/robots.txt": answer}
        sites = [
            await stack.enter_async_context(serve(routes, f"{NET}.{n + 1}")) for n in range(SITES)
        ]
        origins += [site.url() for site in sites]
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["SMARTCRAWLER_DIR"] = folder
        columns = {"SQLite": await crawl(sites, f"sqlite:///{folder}/crawl.sqlite", 1)}
        server = stack.enter_context(running_server("shared_preload_libraries=pg_stat_statements"))
        for count in counts:
            columns[f"{count} on PG"] = figures = await on_postgres(sites, server, count)
            first = columns[f"{counts[0]} on PG"]
            figures["times the first"] = figures["pages a second"] / first["pages a second"]
    print(f"{'':28}", *(f"{title:>9}" for title in columns))
    for name in figures:
        cells = (column.get(name, "") for column in columns.values())
        print(f"{name:28}", *(f"{c:9.2f}" if isinstance(c, float) else f"{c:>9}" for c in cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    asyncio.run(main(parser.parse_args().workers))
