"""Fifty `kill -9` at random moments of a crawl and its refresh, against the same left alone.

    python -m benchmarks.kills [--kills 50] [--seed 1]

The sources are HTML forms and JSON APIs. For the crawl that is killed, some searches also time out.
"""

import argparse
import asyncio
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.trust.killing import Run, archived_pages, permit_web

SHARES = {"migrating": 1, "locating": 2, "exploring": 2, "harvesting": 3, "archiving": 2}
UNANSWERED = 0.02
TRIAL = re.compile(r"/find\.json(\?page=1|\?next=.*)?")
"""Learning how to ask an API takes a few requests, which are stored together or not at all."""


def draw_kills(count: int, seed: int) -> list[tuple[str, int, float]]:
    draw = random.Random(seed)
    stages = [stage for stage, share in SHARES.items() for _ in range(share * count // 10)]
    first, later = stages[: count // 2], stages[count // 2 :]
    draw.shuffle(later)
    return [
        (stage, draw.randint(1, 2), draw.uniform(0, 0.03))
        if stage in ("migrating", "locating", "exploring")
        else (stage, draw.randint(1, 15), draw.uniform(0, 0.03) * (stage == "harvesting"))
        for stage in first + later
    ]


def compare(name: str, calm: Run, killed: Run) -> bool:
    repeats = killed.repeats(calm)
    lost, extra = calm.records - killed.records, killed.records - calm.records
    unlike = (calm.changes - killed.changes) + (killed.changes - calm.changes)
    print(f"{name}, undisturbed: {calm.records.total()} records, {calm.requests.total()} requests")
    print(f"  kills: {killed.kills.total()} {dict(killed.kills)}, time-outs: {killed.timed_out}")
    print(f"  records lost: {lost.total()}, different or doubled: {extra.total()}")
    print(f"  changes: {calm.changes.total()}, told otherwise: {unlike.total()}")
    others = repeats - killed.in_flight
    needless = Counter({asked: n for asked, n in others.items() if not TRIAL.fullmatch(asked[1])})
    print(
        f"  more requests: {repeats.total()}, of which {others.total() - needless.total()} to "
        f"learn an API again, and {needless.total()} neither that nor in flight",
        flush=True,
    )
    for fault in (*list(lost)[:5], *list(extra)[:5], *list(unlike)[:5], *list(needless)[:20]):
        print("   ", *fault)
    return not (lost or extra or unlike or needless)


async def measure(kills: int, seed: int, folder: Path) -> bool:
    first = draw_kills(kills * 3 // 5, seed)
    harvesting = [k for k in draw_kills(2 * kills, seed) if k[0] in ("harvesting", "archiving")]
    later = random.Random(seed).sample(harvesting, kills - len(first))
    are_alike = []
    async with permit_web(registers=24, records=403, apis=6) as web:
        for name, moments, flags in (("crawl", first, ()), ("refresh", later, ("--refresh",))):
            calm = await web.crawl(folder / "calm", (), *flags)
            killed = await web.crawl(folder / "killed", moments, *flags, unanswered=UNANSWERED)
            are_alike.append(compare(name, calm, killed))
            web.edit()
    print(f"archived pages, all readable: {archived_pages(folder / 'killed')}")
    return all(are_alike)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not asyncio.run(measure(options.kills, options.seed, Path(scratch))))
