"""Leases, fencing and locks, with each worker's connections in this process."""

import asyncio
from contextlib import AsyncExitStack

import psycopg
import pytest

from smartcrawler.store import schema
from smartcrawler.store.backends.postgres.hosts import StoredClaims
from smartcrawler.store.backends.postgres.learnt import replace_learnt
from smartcrawler.store.backends.postgres.leases import lease_sites, pay
from smartcrawler.store.backends.postgres.membership import open_member
from smartcrawler.store.backends.postgres.server import OutOfTouchError, Server
from smartcrawler.store.batch import Batch
from smartcrawler.store.database import Database
from smartcrawler.store.tables.candidates import FoundBy, Lead, add_candidates
from smartcrawler.store.tables.crawls import create_crawl
from smartcrawler.store.tables.sites import update_site
from tests.support.postgres import sql

LEADS = [Lead(f"http://s{n}.test/", FoundBy.LINK, similarity=n / 100) for n in range(40)]


class Pair:
    """Two workers on a run with forty sites."""


@pytest.fixture
async def pair(db):
    async with AsyncExitStack() as stack:
        pair, batch = Pair(), Batch()
        opening = (stack.enter_async_context(open_member(Server(db))) for _ in range(2))
        (pair.first, pair.a), (pair.second, pair.b) = [await one for one in opening]
        assert await pair.first.join_alone()
        pair.crawl = (await create_crawl(Database(pair.a), ())).id
        add_candidates(batch, pair.crawl, 0, LEADS)
        await pair.a.transact([batch])
        await pair.first.start_run(pair.crawl, {}, 4, 60)
        assert await pair.second.join_run(pair.crawl, {}, 4, 60)
        yield pair


async def until_a_lock_is_awaited(db):
    here = "SELECT wait_event_type FROM pg_stat_activity WHERE datname = current_database()"
    async with asyncio.timeout(120):
        while ("Lock",) not in sql(db, here):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def report_statistics(worker):
    await worker.sql("SELECT pg_stat_force_next_flush()")
    await worker.sql("SELECT 1")


async def test_each_site_is_leased_to_one_worker_and_the_best_go_first(pair):
    assert [site.name for site in await lease_sites(pair.a, pair.crawl, 1)] == ["s39.test"]
    leases = [lease_sites(worker, pair.crawl, 5) for worker in (pair.a, pair.b) * 5]
    names = [site.name for leased in await asyncio.gather(*leases) for site in leased]
    assert sorted(names) == sorted(f"s{n}.test" for n in range(39))


async def test_leasing_reads_only_the_head_of_a_large_frontier(pair, db):
    many = "SELECT n, %s, n::text, random() FROM generate_series(1, 20000) AS n"
    sql(db, f"INSERT INTO sites (id, crawl_id, domain, priority) {many}", pair.crawl)
    sql(db, "ANALYZE sites; SELECT pg_stat_force_next_flush()")
    read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'sites'"
    await report_statistics(pair.a)
    [(before,)] = sql(db, read)
    assert len(await lease_sites(pair.b, pair.crawl, 5)) == 5
    await report_statistics(pair.b)
    assert 5 <= sql(db, read)[0][0] - before < 2000


async def test_leasing_passes_over_a_locked_site(pair, db):
    with psycopg.connect(db) as other:
        other.execute("SELECT FROM sites WHERE name = 's39.test' FOR UPDATE")
        leased = await asyncio.wait_for(lease_sites(pair.a, pair.crawl, 1), 20)
    assert [site.name for site in leased] == ["s38.test"]


async def test_a_lapsed_worker_loses_its_sites_and_hosts_and_can_write_nothing(pair, db):
    [site] = await lease_sites(pair.a, pair.crawl, 1)
    assert await StoredClaims(pair.a).claim(site.name)
    assert not await StoredClaims(pair.b).claim(site.name)
    await pair.first.renew(pair.crawl, -1)
    await pair.second.renew(pair.crawl, 60)
    assert await lease_sites(pair.b, pair.crawl, 1) == [site]
    assert await StoredClaims(pair.b).claim(site.name)

    batch = Batch()
    batch.add(schema.links, [{"site_id": site.id, "key": 1}])
    update_site(batch, site, title="late")
    for late in (
        pair.a.transact([batch]),
        pay(pair.a, pair.crawl, site.id, None, None),
        pair.first.renew(pair.crawl, 60),
    ):
        with pytest.raises(OutOfTouchError, match="passed to others"):
            await late
    assert await lease_sites(pair.a, pair.crawl, 1) == []
    assert not await replace_learnt(pair.a, pair.crawl, 0, {})
    await pair.first.end_run(pair.crawl, "late")
    assert sql(db, "SELECT * FROM links") == sql(db, "SELECT * FROM sites WHERE title != ''") == []
    assert sql(db, "SELECT requests, stop_reason, learnt FROM crawls") == [(0, "", None)]


async def test_workers_that_link_to_each_others_sites_do_not_deadlock(pair, db):
    async def write(worker, leads):
        for source in range(15):
            batch = Batch()
            for lead in leads:
                add_candidates(batch, pair.crawl, source, [lead])
            await worker.transact([batch])

    deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"
    before = sql(db, deadlocks)
    await asyncio.gather(write(pair.a, LEADS), write(pair.b, LEADS[::-1]))
    assert sql(db, "SELECT count(*) FROM site_links") == [(15 * len(LEADS),)]
    for worker in (pair.a, pair.b):
        await report_statistics(worker)
    assert sql(db, deadlocks) == before


async def test_a_transaction_that_meets_a_deadlock_is_stored_all_the_same(pair, db):
    sql(db, "INSERT INTO hosts (host) VALUES ('a'), ('b')")
    batch = Batch()
    batch.increment(schema.hosts, [{"host": host, "refusals": 1} for host in "ab"])
    async with await psycopg.AsyncConnection.connect(db) as other:
        await other.execute("UPDATE hosts SET refusals = refusals + 10 WHERE host = 'b'")
        writing = asyncio.create_task(pair.a.transact([batch]))
        await until_a_lock_is_awaited(db)
        await other.execute("SET deadlock_timeout = '1min'")  # so that ours is the one to fail
        await other.execute("UPDATE hosts SET refusals = refusals + 10 WHERE host = 'a'")
    await writing
    assert sql(db, "SELECT refusals FROM hosts") == [(11,), (11,)]


async def test_a_worker_that_freezes_in_a_transaction_keeps_no_lock(pair, db):
    sql(db, "INSERT INTO hosts (host) VALUES ('a'), ('b')")
    batch = Batch()
    batch.increment(schema.hosts, [{"host": host, "refusals": 1} for host in "ab"])
    with psycopg.connect(db) as other:
        other.execute("SELECT FROM hosts WHERE host = 'b' FOR UPDATE")
        writing = asyncio.create_task(pair.a.transact([batch]))
        await until_a_lock_is_awaited(db)
        # It has locked the first row, and from here on the event loop does not run.
        other.commit()
        other.execute("SET lock_timeout = '20s'")
        assert other.execute("SELECT refusals FROM hosts FOR UPDATE").fetchall() == [(1,), (1,)]
    await writing
