"""What does a page of 20,000 rows cost, and what does it cost the site beside it?

    python -m benchmarks.large_page [--rows N] [--cards]

A small site is harvested alone, and then beside one that answers with a single large page. Its
time is from its first request to its last. CPU and memory include the worker processes.
"""

import argparse
import asyncio
import resource
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.service_reads import many_permits
from tests.support.harvesting import stored
from tests.support.register import Register, permits
from tests.support.small_web import SmallWeb, page
from tests.trust.killing import ABOUT, finish, start


def megabytes(pid: int) -> list[float]:
    """Of a process and of each of its children."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
        lists = (file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return [own, *(m for child in " ".join(lists).split() for m in megabytes(int(child)))]
    return []


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


async def measure(name: str, folder: Path, registers: list[Register]) -> None:
    async with SmallWeb(folder) as small:
        sites = [await small.site(page(ABOUT, r.form()), {"/find": r.find}) for r in registers]
        flags = ["--scope", "127.0.0.0/24", "--allow-net", "127.0.0.0/24", "--delay", "0", "-q"]
        before = cpu_of_children()
        process = await start("crawl", *(site.url() for site in sites), *flags, "--dir", folder)
        ending, largest, together = asyncio.create_task(finish(process)), 0.0, 0.0
        while not ending.done():
            sizes = megabytes(process.pid)
            largest, together = max([largest, *sizes]), max(together, sum(sizes))
            await asyncio.sleep(0.02)
        cpu, times = cpu_of_children() - before, [entry.at for entry in sites[0].log]
    print(
        f"| {name} | {len(stored(folder).records):,} | {max(times) - min(times):.1f} s "
        f"| {cpu:.1f} s | {largest:.0f} MB | {together:.0f} MB |",
        flush=True,
    )


async def main(rows: int, as_cards: bool, folder: Path) -> None:
    small = Register(permits(2000))
    large = Register(many_permits(rows), page_size=rows, as_cards=as_cards)
    print("| | Records | The small site takes | CPU | Largest process | All processes |")
    await measure("Alone", folder / "alone", [small])
    await measure("Beside the large page", folder / "beside", [small, large])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--cards", action="store_true", help="not a table")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(given.rows, given.cards, Path(scratch)))
