"""How much speed do healthy sites lose when a tenth of the sites misbehave?

    python -m benchmarks.bad_neighbours

Two crawls of 100 sites run side by side with the default settings, so both bear the same load.
In one, every tenth site has a good home page and misbehaves on all its other pages. The time is
taken from the servers' logs, until the last request to any of the other 90.
"""

import asyncio
import gzip
import random
import tempfile
from pathlib import Path

from aiohttp import web

from smartcrawler import open_crawl
from tests.support.harvesting import stored
from tests.support.register import Register, permits
from tests.support.server import redirect, reply
from tests.support.small_web import SmallWeb, link, page
from tests.trust.killing import ABOUT, finish, start

SITES = 100
PARAGRAPHS = f"<p>{ABOUT}</p>".encode() * 1000


def streaming(chunk: bytes, pause: float):
    async def answer(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        while not request.protocol.transport.is_closing():
            await response.write(chunk)
            await asyncio.sleep(pause)
        return response

    return answer


def reset(request):
    request.transport.abort()
    return web.Response()


def invented(request):
    register, number = Register(), int(request.query.get("page", 1))
    rows = [row | {"number": f"P-{random.getrandbits(40)}"} for row in permits(20, number)]
    listing = register._listing([register._cells(row, 0, {}) for row in rows])
    return register._page(listing + register._next({"page": number + 1}))


def misbehaviours() -> dict:
    options = "".join(f"<option>Place {n}" for n in range(100_000))
    return {
        "slow drip": streaming(b"x", 1),
        "endless body": streaming(PARAGRAPHS, 0),
        "bomb": reply(gzip.compress(b" " * 200_000_000, 1), headers={"Content-Encoding": "gzip"}),
        "reset": reset,
        "redirect loop": lambda request: redirect(request.raw_path)(request),
        "binary": reply(random.randbytes(1_000_000)),
        "nested tags": "<div>" * 100_000,
        "huge menu": Register()
        .form()
        .replace("<button", f"<select name=p>{options}</select><button"),
        "error page": "<h1>Database error</h1>",
        "endless new results": invented,
    }


async def add_site(small: SmallWeb, number: int, fault):
    register = Register(permits(60, number))
    about = {f"/about/{name}": fault or page(f"{ABOUT} {name}") for name in "abcdefgh"}
    routes = about | {"/find": fault or register.find}
    return await small.site(page(ABOUT, register.form(), *map(link, about)), routes)


async def crawl(folder: Path, faults: dict) -> float:
    async with SmallWeb(folder) as small:
        unused = list(faults.values())
        sites = [
            await add_site(small, number, unused.pop(0) if unused and number % 10 == 0 else None)
            for number in range(SITES)
        ]
        healthy = [site for number, site in enumerate(sites) if number % 10]
        flags = ["--scope", "127.0.0.0/24", "--allow-net", "127.0.0.0/24", "--dir", folder, "-q"]
        process = await start("crawl", *(site.url() for site in sites), *flags)
        ending = asyncio.create_task(finish(process))
        while not ending.done() and not await asyncio.to_thread(are_done, folder, healthy):
            await asyncio.wait([ending], timeout=10)
        if process.returncode is None:
            process.terminate()
        await ending
    times = [entry.at for site in healthy for entry in site.log]
    seconds, names = max(times) - min(times), {site.origin.partition("//")[2] for site in healthy}
    records = sum(record["site"] in names for record in stored(folder).records)
    print(f"{len(faults)} bad: {len(times)} requests and {records} records in {seconds:.0f} s")
    for name, site in zip(faults, sites[::10], strict=False):
        print(f"  {name}: {len(site.log)} requests")
    return seconds


def are_done(folder: Path, sites: list) -> bool:
    if not all(site.log for site in sites):
        return False
    stopped = {row["site"] for row in open_crawl(folder).sites() if row["stop"] == "done"}
    return all(site.origin.partition("//")[2] in stopped for site in sites)


async def measure(folder: Path) -> None:
    calm, troubled = await asyncio.gather(
        crawl(folder / "calm", {}), crawl(folder / "troubled", misbehaviours())
    )
    print(f"speed lost: {1 - calm / troubled:.0%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch)))
