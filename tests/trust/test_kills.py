"""The short version of `benchmarks/kills.py`, and other ways for a run to end abruptly."""

import asyncio
import random
import resource
import sqlite3
from contextlib import closing, suppress
from functools import partial

from smartcrawler.domain import Request, Response
from smartcrawler.store.archive import Archive
from tests.support.command import LOOPBACK
from tests.support.harvesting import harvest
from tests.support.register import Register, permits
from tests.support.server import reply, serve
from tests.trust.killing import archived_pages, finish, kill_when, permit_web, start

KILLS = [
    ("migrating", 1, 0.01),
    ("locating", 3, 0.005),
    ("exploring", 2, 0.0),
    ("harvesting", 4, 0.01),
    ("archiving", 2, 0.0),
]


async def test_kills_at_every_stage_lose_nothing_and_repeat_only_what_was_in_flight(tmp_path):
    async with permit_web(registers=2, records=200) as web:
        calm = await web.crawl(tmp_path / "calm")
        killed = await web.crawl(tmp_path / "killed", KILLS)
    assert killed.kills.total() == len(KILLS)
    assert len(calm.records) == calm.records.total() == 400
    assert killed.records == calm.records
    assert not killed.repeats(calm) - killed.in_flight
    assert archived_pages(tmp_path / "killed") >= archived_pages(tmp_path / "calm") > 20


async def test_crawl_delay_holds_across_kills_and_robots_txt_is_not_asked_again(tmp_path):
    rules = reply("User-agent: *\nCrawl-delay: 3", content_type="text/plain")
    async with serve(Register().routes | {"/robots.txt": rules}) as site:
        crawl = partial(start, "crawl", site.url(), *LOOPBACK, "--dir", tmp_path)
        assert await kill_when(await crawl(), lambda: is_stored(tmp_path, "robots") or site.gaps)
        assert site.paths == ["/robots.txt"]
        assert await kill_when(await crawl(), lambda: len(site.log) == 2)
        assert await kill_when(await crawl(), lambda: len(site.log) == 3)
    assert site.paths.count("/robots.txt") == 1
    assert min(site.gaps) >= 3


async def test_retry_after_holds_across_a_kill_during_the_wait(tmp_path):
    async with serve({"/": reply(status=429, headers={"Retry-After": "6"})}) as site:
        crawl = partial(start, "crawl", site.url(), *LOOPBACK, "--dir", tmp_path)
        await kill_when(await crawl(), lambda: is_stored(tmp_path, "hosts") or len(site.log) > 2)
        assert site.paths == ["/robots.txt", "/"]
        await kill_when(await crawl(), lambda: len(site.log) == 3)
    assert site.gaps[-1] >= 6


def is_stored(folder, table):
    address = f"file:{folder}/crawl.sqlite?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return bool(database.execute(f"SELECT * FROM {table}").fetchone())


async def test_half_written_pages_are_dropped_from_the_archive(tmp_path):
    async with serve(Register().routes) as site:
        await harvest(site.url(), tmp_path, max_pages=6)
        (first,) = (tmp_path / "archive").iterdir()
        whole = first.read_bytes()
        first.write_bytes(whole + whole[:100])
        page = Response(site.url(), 200, {}, b"never committed", 0)
        only = (
            tmp_path / "archive" / (await Archive(tmp_path).add(Request(site.url()), page)).archive
        )
        only.write_bytes(only.read_bytes()[:100])
        await harvest(site.url(), tmp_path)
    assert first.read_bytes() == whole
    assert archived_pages(tmp_path) == 7


def no_file_above(size):
    """A write then fails part of the way through, as on a full disk."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


async def test_a_full_disk_stops_the_crawl_with_one_line_and_it_resumes(tmp_path):
    register = Register(permits(200))
    noise = random.Random(0).randbytes(400_000).hex()

    async def padded(request):
        return f"{await register.find(request)}<!-- {noise} -->"

    async with serve(register.routes | {"/find": padded}) as site:
        crawl = partial(start, "crawl", site.url(), *LOOPBACK, "-q", "--dir", tmp_path)
        for size, place in ((20_000, "crawl.sqlite"), (350_000, ""), (2_000_000, "archive")):
            code, said = await finish(await crawl(preexec_fn=no_file_above(size)))
            (line,) = said.splitlines()
            assert code == 1
            assert line.startswith(f"error: cannot write to {tmp_path / place}")
            assert "check that the disk has room" in line
            assert line.endswith("run the same command again")
        result = await harvest(site.url(), tmp_path)
    assert sorted(result.column()) == [record["number"] for record in register.records]
    assert await asyncio.to_thread(archived_pages, tmp_path) == 11
