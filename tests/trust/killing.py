"""A small web, the real command run against it, and `kill -9` at a chosen stage."""

import asyncio
import gzip
import io
import random
import signal
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from aiohttp.web import json_response
from warcio.archiveiterator import ArchiveIterator

from tests.support.command import PROGRAM
from tests.support.harvesting import stored
from tests.support.register import Register, permits
from tests.support.small_web import CARS, SmallWeb, link, page

ABOUT = "Permits for roofing and other building work, and who holds each permit."
HABITS = (
    {"has_links": True},
    {"method": "POST", "controls": ("county",), "cap": 40},
    {"controls": ("last_name",), "accepts_empty": False, "as_cards": True},
    {"controls": ("dates",), "cap": 50, "cap_is_stated": False},
)


async def start(*arguments, **options):
    return await asyncio.create_subprocess_exec(
        *PROGRAM, *map(str, arguments), stderr=asyncio.subprocess.PIPE, **options
    )


async def finish(process):
    """Its exit code and what it said."""
    try:
        _, said = await asyncio.wait_for(process.communicate(), 1800)
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, said.decode()


async def kill_when(process, has_come, after=0.0):
    """False if it finished first."""
    ending = asyncio.create_task(finish(process))
    while not (has_come() or ending.done()):
        await asyncio.wait([ending], timeout=0.004)
    await asyncio.sleep(after)
    with suppress(ProcessLookupError):
        process.kill()
    code, said = await ending
    assert code in (0, -signal.SIGKILL), said
    return code != 0


@dataclass
class Run:
    records: Counter
    requests: Counter
    in_flight: Counter
    """Each host's last request before each kill, and those that were left to time out."""
    kills: Counter
    changes: Counter
    timed_out: int

    def repeats(self, undisturbed):
        return self.requests - undisturbed.requests


class PermitWeb:
    """A directory that links to registers, each with its form behind a link, and to other sites."""

    def __init__(self):
        self.sites, self.seeds, self.tables = [], [], []
        self._share_unanswered, self._unanswered = 0.0, Counter()

    def at_times_silent(self, answer):
        async def maybe(request):
            asked = (f"http://{request.host}", request.raw_path, await request.read())
            is_unlucky = random.Random(repr(asked[1:])).random() < self._share_unanswered
            if is_unlucky and asked not in self._unanswered:
                self._unanswered[asked] = 1
                await asyncio.Event().wait()
            return await answer(request)

        return maybe

    def edit(self):
        """Each table has a record changed, one removed and one added."""
        for table in self.tables:
            table[3]["trade"] = "thatching"
            table.append(table.pop(7) | {"number": "P-1", "holder": "Newcomer", "trade": "tiling"})

    async def crawl(self, folder, kills=(), *flags, unanswered=0.0):
        """Each kill is a stage, how many of its events to let pass, and seconds to wait then.

        The share `unanswered` of searches get no answer the first time.
        """
        requests, in_flight, done = Counter(), Counter(), Counter()
        self._share_unanswered, self._unanswered = unanswered, Counter()
        flags += ("--scope", "127.0.0.0/24", "--allow-net", "127.0.0.0/24", "--delay", 0)
        flags += ("--topic", "permits, roofing", "--timeout", 5 if unanswered else 300)
        begin = partial(start, "crawl", *self.seeds, *flags, "--dir", folder)
        for stage, count, after in kills:
            self.forget()
            has_come = self._moment(folder, stage, count)
            done[stage] += await kill_when(await begin(), has_come, after)
            for _ in range(20):  # reading what it had sent takes several turns of the loop
                await asyncio.sleep(0.005)
            requests += Counter(_asked(site, entry) for site in self.sites for entry in site.log)
            in_flight += Counter(_asked(site, site.log[-1]) for site in self.sites if site.log)
        self.forget()
        code, said = await finish(await begin())
        assert code == 0, said
        requests += Counter(_asked(site, entry) for site in self.sites for entry in site.log)
        found, in_flight = await asyncio.to_thread(stored, folder), in_flight + self._unanswered
        records, changes = Counter(map(_told, found.records)), Counter(map(_told, found.changes))
        return Run(records, requests, in_flight, done, changes, len(self._unanswered))

    def forget(self):
        for site in self.sites:
            site.log.clear()

    def _moment(self, folder, stage, count):
        if stage == "migrating":
            return (folder / "crawl.sqlite-wal").exists
        if stage == "archiving":
            return partial(_has_grown, folder, {_archive_bytes(folder)}, count)
        prefix = {"locating": "/robots.txt", "exploring": "/about", "harvesting": "/find"}[stage]

        def has_come():
            paths = [path for site in self.sites for path in site.paths]
            # If this stage is over, any request will do.
            return sum(path.startswith(prefix) for path in paths) >= count or len(paths) > 40

        return has_come


@asynccontextmanager
async def permit_web(registers, records, apis=0):
    async with SmallWeb(None) as web:
        made, sites = PermitWeb(), []
        for number in range(registers):
            register = Register(permits(records, number), **HABITS[number % len(HABITS)])
            about = {f"/about/{name}": page(f"{ABOUT} {name}") for name in ("us", "fees", "law")}
            home = page(ABOUT, *map(link, about), link("/search", "Search permits"))
            routes = register.routes | about | {"/search": register.routes["/"], "/": home}
            routes["/find"] = made.at_times_silent(register.find)
            made.tables.append(register.records)
            sites += [await web.site(routes=routes), await web.site(page(CARS))]
        directory = await web.site(page(ABOUT, *(link(site, "Permits") for site in sites)))
        made.sites, made.seeds = [directory, *sites], [directory.url()]
        for number in range(apis):
            made.tables.append(table := permits(records, registers + number))
            answer = made.at_times_silent(partial(as_json, table, by_link=number % 2))
            made.sites.append(site := await web.site(routes={"/find.json": answer}))
            made.seeds.append(site.url("/find.json"))
        yield made


async def as_json(table, request, by_link=False):
    """Ten records at a time, with the page's number or with a link to the next."""
    number = int(request.query.get("page", 1))
    onward = f"/find.json?page={number + 1}" if 10 * number < len(table) else None
    place = {"next": onward} if by_link else {"page": number}
    return json_response(place | {"total": len(table), "items": table[10 * number - 10 :][:10]})


def _told(record):
    return record["site"], record.get("change"), *sorted(map(str, record["fields"].values()))


def archived_pages(folder):
    """Raises if any file is torn or any digest is wrong."""
    pages = 0
    for file in (folder / "archive").iterdir():
        whole = io.BytesIO(gzip.decompress(file.read_bytes()))
        for record in ArchiveIterator(whole, check_digests="raise"):
            record.content_stream().read()
            pages += record.rec_type == "response"
    return pages


def _asked(site, entry):
    return site.origin, entry.path, entry.body


def _archive_bytes(folder):
    return sum(file.stat().st_size for file in folder.glob("archive/*"))


def _has_grown(folder, sizes, count):
    sizes.add(_archive_bytes(folder))
    return len(sizes) > count
