"""The short version of `benchmarks/kills.py`, and other ways for a run to end abruptly."""

import asyncio
import os
import random
import resource
import stat
from functools import partial

from sqlalchemy import select

from smartcrawler.domain import Request, Response
from smartcrawler.fetch import Fetcher
from smartcrawler.store import schema
from smartcrawler.store.archive import Archive
from smartcrawler.store.backends.sqlite import Sqlite
from smartcrawler.store.directory import open_store
from smartcrawler.store.tables.hosts import StoredHosts
from tests.support.command import LOOPBACK
from tests.support.fetching import get, visit
from tests.support.harvesting import harvest, loopback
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
    async with permit_web(registers=2, records=130) as web:
        calm = await web.crawl(tmp_path / "calm")
        killed = await web.crawl(tmp_path / "killed", KILLS)
    assert killed.kills.total() == len(KILLS)
    assert len(calm.records) == calm.records.total() == 260
    assert killed.records == calm.records
    assert not killed.repeats(calm) - killed.in_flight
    assert archived_pages(tmp_path / "killed") >= archived_pages(tmp_path / "calm") > 15


async def test_kills_in_an_api_and_its_refresh_leave_the_same_records_and_changes(tmp_path):
    kills = [("harvesting", 9, 0.0)]
    async with permit_web(registers=0, records=193, apis=1) as web:
        first = await web.crawl(tmp_path, kills)
        web.edit()
        again = await web.crawl(tmp_path, kills, "--refresh")
    assert first.kills.total() == again.kills.total() == 1
    assert len(first.records) == first.records.total() == 193
    assert sorted(change[1] for change in again.changes.elements()) == ["changed", "gone", "new"]


async def test_crawl_delay_holds_across_a_kill(tmp_path):
    rules = reply("User-agent: *\nCrawl-delay: 3", content_type="text/plain")
    async with serve(Register().routes | {"/robots.txt": rules}) as site:
        crawl = partial(start, "crawl", site.url(), *LOOPBACK, "--dir", tmp_path)
        assert await kill_when(await crawl(), lambda: len(site.log) >= 2)
        assert await kill_when(await crawl(), lambda: len(site.log) >= 3)
    assert min(site.gaps) >= 3


async def test_robots_txt_and_retry_after_are_stored_without_waiting_for_a_page(tmp_path):
    async def first_row(table):
        while (row := await database.row(select(table))) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return row

    async with (
        serve({"/": reply(status=429, headers={"Retry-After": "7"})}) as site,
        open_store(loopback(tmp_path), write=True) as database,
        Fetcher(loopback(tmp_path), StoredHosts(database)) as fetcher,
        asyncio.timeout(120),
    ):
        await visit(fetcher).may_fetch(site.url())
        assert (await first_row(schema.robots)).origin == site.origin
        await get(visit(fetcher, retries=0), site.url())
        assert (await first_row(schema.hosts)).next_allowed_at >= site.log[-1].at + 7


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
    assert archived_pages(tmp_path) >= 7


async def test_a_power_cut_leaves_every_committed_page_in_the_archive(tmp_path, monkeypatch):
    """After a cut a file has what was synced, and a folder the names that it had when synced."""
    synced, late, fsync, transact = {}, [], os.fsync, Sqlite.transact

    def note_sync(descriptor):
        status = os.fstat(descriptor)
        is_folder = stat.S_ISDIR(status.st_mode)
        held = [entry.name for entry in os.scandir(descriptor)] if is_folder else status.st_size
        fsync(descriptor)
        synced[status.st_ino] = held

    async def check_commit(backend, batches):
        rows = (row for batch in batches for _, rows in batch.steps for row in rows)
        for row in (row for row in rows if row.get("archive_end")):
            file = tmp_path / "archive" / row["archive"]
            is_named = file.name in synced.get(file.parent.stat().st_ino, ())
            late.append(not is_named or synced.get(file.stat().st_ino, 0) < row["archive_end"])
        await transact(backend, batches)

    monkeypatch.setattr(os, "fsync", note_sync)
    monkeypatch.setattr(Sqlite, "transact", check_commit)
    async with serve(Register().routes) as site:
        await harvest(site.url(), tmp_path)
    assert len(late) >= 6 and not any(late)


def no_file_above(size):
    """A write then fails part of the way through, as on a full disk."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))


async def test_a_full_disk_stops_the_crawl_with_one_line_and_it_resumes(tmp_path):
    register = Register(permits(130))
    noise = random.Random(0).randbytes(1_200_000).hex()

    async def stops_at(size, place):
        command = ("crawl", site.url(), *LOOPBACK, "-q", "--dir", tmp_path)
        code, said = await finish(await start(*command, preexec_fn=no_file_above(size)))
        (line,) = said.splitlines()
        assert code == 1
        assert line.startswith(f"error: cannot write to {tmp_path / place}")
        assert "check that the disk has room" in line

    async with serve(register.routes) as site:
        await stops_at(20_000, "crawl.sqlite")
        assert not site.log
        await stops_at(500_000, "crawl.sqlite")
        assert site.log
        site.routes["/find"] = f"<!-- {noise} -->"
        await stops_at(1_000_000, "archive")
        site.routes = register.routes
        result = await harvest(site.url(), tmp_path)
    assert sorted(result.column()) == [record["number"] for record in register.records]
    assert archived_pages(tmp_path) >= 8
