"""A small web, the real command run against it, and `kill -9` at a chosen stage."""

import asyncio
import gzip
import io
import signal
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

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
    """Each host's last request before each kill."""
    kills: Counter

    def repeats(self, undisturbed):
        return self.requests - undisturbed.requests


class PermitWeb:
    """A directory that links to registers, each with its form behind a link, and to other sites."""

    def __init__(self, sites):
        self.sites = sites

    async def start(self, folder, **options):
        flags = ["--scope", "127.0.0.0/24", "--allow-net", "127.0.0.0/24", "--delay", 0]
        flags += ["--topic", "permits, roofing", "--timeout", 300, "--dir", folder]
        return await start("crawl", self.sites[0].url(), *flags, **options)

    async def crawl(self, folder, kills=()):
        """Each kill is a stage, how many of its events to let pass, and seconds to wait then."""
        requests, in_flight, done = Counter(), Counter(), Counter()
        for stage, count, after in kills:
            self.forget()
            has_come = self._moment(folder, stage, count)
            done[stage] += await kill_when(await self.start(folder), has_come, after)
            await asyncio.sleep(0.1)  # what it had sent may not have been read yet
            requests += Counter(_asked(site, entry) for site in self.sites for entry in site.log)
            in_flight += Counter(_asked(site, site.log[-1]) for site in self.sites if site.log)
        self.forget()
        code, said = await finish(await self.start(folder))
        assert code == 0, said
        requests += Counter(_asked(site, entry) for site in self.sites for entry in site.log)
        return Run(await asyncio.to_thread(records_in, folder), requests, in_flight, done)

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
async def permit_web(registers, records):
    async with SmallWeb(None) as web:
        sites = []
        for number in range(registers):
            register = Register(permits(records, number), **HABITS[number % len(HABITS)])
            about = {f"/about/{name}": page(f"{ABOUT} {name}") for name in ("us", "fees", "law")}
            home = page(ABOUT, *map(link, about), link("/search", "Search permits"))
            routes = register.routes | about | {"/search": register.routes["/"], "/": home}
            sites += [await web.site(routes=routes), await web.site(page(CARS))]
        directory = await web.site(page(ABOUT, *(link(site, "Permits") for site in sites)))
        yield PermitWeb([directory, *sites])


def records_in(folder):
    return Counter(
        (r["site"], *sorted(map(str, r["fields"].values()))) for r in stored(folder).records
    )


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
