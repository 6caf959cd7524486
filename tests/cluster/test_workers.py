"""Crawls by several workers, each with its own connections and memory, in this process."""

import asyncio
import json
import random
import time
from itertools import pairwise

import pytest

from smartcrawler import open_crawl
from smartcrawler.crawl.cluster import coordinator
from smartcrawler.crawl.cluster.joining import follow, stop
from smartcrawler.crawl.learn.learnt import Learnt
from smartcrawler.crawl.progress import Progress
from smartcrawler.errors import InputError
from smartcrawler.settings import Settings
from tests.support.postgres import sql
from tests.support.server import redirect, reply, serve
from tests.support.small_web import BIRDS, CARS, DATABASE, SmallWeb, link, page


@pytest.fixture
async def web(tmp_path):
    async with SmallWeb(tmp_path) as made:
        yield made


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def listing(count, text=BIRDS):
    return page(text, *(link(f"/{n}") for n in range(count)))


JOINED = "SELECT epoch FROM workers"
AT_A_SITE = f"{JOINED} WHERE epoch::text IN (SELECT lease_owner FROM sites)"


def gated(db, workers, html, who=AT_A_SITE):
    """A page that is served once so many workers have been at work together."""
    is_open = asyncio.Event()

    async def answer(_):
        await until(lambda: is_open.is_set() or len(sql(db, who)) >= workers)
        is_open.set()
        return html

    return answer


async def with_workers(db, crawling, count=2):
    """The workers start first. Returns how many requests each made."""
    made = [Progress() for _ in range(count)]
    reasons = await asyncio.gather(*(follow(Settings(db=db), one) for one in made), crawling)
    assert len(set(reasons)) == 1
    return [one.requests for one in made]


async def test_the_crawls_budget_is_exact_and_no_page_is_fetched_twice(web, empty_db):
    db = empty_db  # so the three also race to make the tables
    home = gated(db, 3, listing(20))
    sites = [await web.site(home, {"*": page(BIRDS)}) for _ in range(6)]
    made = await with_workers(db, web.crawl(*sites, db=db, max_pages=61, concurrency=2))
    assert all(made)
    assert sum(len(site.paths) for site in sites) == 61
    assert all(len(site.paths) == len(set(site.paths)) for site in sites)
    status = open_crawl(db=db).status()
    assert (status["requests"], status["stop_reason"]) == (61, "reached --max-pages 61")
    assert status["workers"] == []


async def test_the_budgets_of_a_site_and_of_a_domain_are_exact(web, db):
    routes = {"/": gated(db, 3, listing(20)), "*": page(BIRDS)}
    siblings = [await web.enter_async_context(serve(routes, host="127.0.0.200")) for _ in range(3)]
    alone = await web.site(listing(20), routes)
    limits = {"max_requests_per_site": 12, "max_requests_per_domain": 17}
    await with_workers(db, web.crawl(*siblings, alone, db=db, concurrency=1, **limits))
    assert sum(len(site.paths) for site in siblings) == 17
    assert len(alone.paths) == 12
    counted = {site["url"]: site["requests"] for site in open_crawl(db=db).sites()}
    assert counted == {site.url(): len(site.paths) for site in (*siblings, alone)}


async def test_workers_that_are_sent_to_one_host_share_its_pace_and_its_rules(web, db):
    rules = reply("User-agent: *\nCrawl-delay: 0.15\nDisallow: /1", content_type="text/plain")
    shared = await web.site(page(BIRDS), {"/robots.txt": rules, "*": page(BIRDS)})
    await web.crawl(shared, db=db)
    away = {f"/{n}": redirect(shared.url(f"/{n}")) for n in range(3)}
    home = gated(db, 3, listing(3))
    sites = [await web.site(home, away) for _ in range(3)]
    running = asyncio.create_task(web.crawl(*sites, db=db, concurrency=1))
    await until(lambda: sites[0].paths)
    assert all(await with_workers(db, running))
    assert sorted(shared.paths) == ["/", *["/0"] * 3, *["/2"] * 3, "/robots.txt"]
    assert min(shared.gaps) >= 0.15


async def test_hosts_at_one_address_queue_behind_the_requests_of_other_workers(web, db):
    routes = {"/": page(BIRDS)}
    sites = [await web.enter_async_context(serve(routes, host="127.0.0.200")) for _ in range(3)]
    [(start,)] = sql(
        db,
        "INSERT INTO hosts (host, next_allowed_at) VALUES "
        "('address 127.0.0.200', date_part('epoch', now()) + 1) RETURNING next_allowed_at",
    )
    await web.crawl(*sites, db=db, delay=0.4)
    arrivals = sorted(entry.at for site in sites for entry in site.log)
    assert all(at >= start + n * 0.4 / 8 for n, at in enumerate(arrivals))
    assert all(b.at - a.at >= 0.4 for site in sites for a, b in pairwise(site.log))


async def test_what_every_worker_learns_adds_up(web, db):
    routes = {"/rings": page(BIRDS, DATABASE)}
    home = gated(db, 3, page(BIRDS, link("/rings", "Ringing recoveries")))
    deep = [await web.site(home, routes) for _ in range(6)]
    hub = await web.site(page(BIRDS, *(link(site, "Ornithology") for site in deep)))
    assert all(await with_workers(db, web.crawl(hub, db=db, concurrency=1)))
    [(learnt,)] = sql(db, "SELECT learnt FROM crawls")
    assert learnt["deep_sites"]["hits"]["links"] == 6
    assert learnt["links_to_forms"]["hits"]["links"] == 6


async def test_the_site_classifier_is_trained_on_the_examples_of_all_workers(web, db):
    homes = [gated(db, 2, page(text)) for text in (BIRDS, CARS)]
    sites = [await web.site(home) for home in homes * 10]
    assert all(await with_workers(db, web.crawl(*sites, db=db, concurrency=2), count=1))
    [(learnt,)] = sql(db, "SELECT learnt FROM crawls")
    assert learnt["trained_on"] == 10
    assert learnt["classifier"] != Learnt().to_json()["classifier"]


async def test_each_search_is_made_once_and_counted(web, db):
    home = gated(db, 3, page(BIRDS, DATABASE))
    seeds, hidden = [await web.site(home) for _ in range(3)], await web.site(page(BIRDS))
    found = reply(json.dumps({"results": [{"url": hidden.url()}]}), 200, "application/json")
    searcher = await web.site(None, {"/search": found})
    await with_workers(db, web.crawl(*seeds, db=db, concurrency=1, searxng_url=searcher.url()))
    assert "/" in hidden.paths
    assert len(searcher.paths) == len(set(searcher.paths)) > len(seeds)
    sent = sum(len(site.paths) for site in (*seeds, hidden, searcher))
    assert open_crawl(db=db).status()["requests"] == sent


async def test_a_request_that_was_paid_for_before_a_freeze_is_not_sent(web, db, monkeypatch):
    async def pay_and_freeze(*arguments):
        monkeypatch.undo()
        receipt = await coordinator.pay(*arguments)
        time.sleep(4.1)  # noqa: ASYNC251
        sql(db, "DELETE FROM workers")  # as another worker would
        return receipt

    sent = []
    site = await web.site(page(BIRDS), {"/robots.txt": lambda _: sent.append(sql(db, JOINED))})
    monkeypatch.setattr(coordinator, "pay", pay_and_freeze)
    assert await web.crawl(site, db=db, lease=4) == "no site left to visit"
    assert [len(roster) for roster in sent] == [1]
    assert open_crawl(db=db).status()["requests"] == len(site.paths) + 1


async def test_a_second_crawl_joins_with_its_seeds_but_cannot_change_the_settings(web, db):
    first = await web.site(gated(db, 2, page(BIRDS), JOINED))
    second = await web.site(page(BIRDS))
    running = asyncio.create_task(web.crawl(first, db=db))
    await until(lambda: first.paths)
    with pytest.raises(InputError, match="differs in delay, max-pages"):
        await web.crawl(second, db=db, delay=5, max_pages=9)
    assert second.paths == []
    assert await web.crawl(second, db=db, concurrency=1) == await running
    assert first.paths.count("/") == second.paths.count("/") == 1


async def test_stop_ends_the_run_and_a_worker_that_stays_takes_up_the_next(web, db):
    site = await web.site(gated(db, 99, ""))
    staying = asyncio.create_task(follow(Settings(db=db), Progress(), stay=True))
    running = asyncio.create_task(web.crawl(site, db=db))
    await until(lambda: "/" in site.paths and len(open_crawl(db=db).status()["workers"]) == 2)
    assert await stop(Settings(db=db)) == 2
    assert await running == await follow(Settings(db=db), Progress()) == "interrupted"
    site.routes["/"] = gated(db, 2, page(BIRDS), JOINED)
    assert await web.crawl(db=db) == "no site left to visit"
    assert open_crawl(db=db).status()["sites_relevant"] == 1
    assert not staying.done()
    staying.cancel()
    await asyncio.wait([staying])


async def test_a_crawl_carries_on_after_the_server_drops_its_connections(web, db):
    def drop(_):
        others = "datname = current_database() AND pid != pg_backend_pid()"
        sql(db, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
        site.routes["/2"] = page(BIRDS, DATABASE)
        return page(BIRDS)

    site = await web.site(listing(5), {"/2": drop, "*": page(BIRDS)})
    assert await web.crawl(site, db=db) == "no site left to visit"
    assert len(open_crawl(db=db).forms()) == 1
    assert open_crawl(db=db).status()["requests"] == len(site.paths) == len(set(site.paths)) + 1


async def test_a_worker_obeys_the_crawls_scope_and_needs_its_proxy(web, db, caplog):
    outside = await web.site(page(BIRDS))
    home = gated(db, 2, page(BIRDS, link(outside)))
    sites = [await web.site(home) for _ in range(2)]
    scope = [site.url().split("/")[2].partition(":")[0] for site in sites]
    own, made = Settings(db=db, scope="127.0.0.0/24"), Progress()
    await asyncio.gather(follow(own, made), web.crawl(*sites, db=db, scope=scope, concurrency=1))
    assert made.requests
    assert outside.paths == []
    assert "the crawl's own scope counts" in caplog.text

    [(orders,)] = sql(db, "SELECT orders FROM runs")
    sql(
        db,
        "UPDATE runs SET is_over = false, orders = %s",
        json.dumps(orders | {"secrets": ["proxy"]}),
    )
    with pytest.raises(InputError, match="SMARTCRAWLER_PROXY"):
        await follow(own, made)


async def test_no_link_is_too_long_or_too_odd_for_the_database(web, db):
    noise = random.Random(0).randbytes(3500).hex()
    odd = (f"http://{noise}.test/", f"/{noise}", "/%00")
    anchors = ("a\0b", "a&#0;b", "&#xD800;")
    site = await web.site(page(BIRDS, *map(link, odd, anchors)), {"*": page(BIRDS)})
    # Two requests are spent before any other site's turn, so no name is looked up.
    reason = await web.crawl(site, db=db, scope=["127.0.0.0/24", "*.test"], max_pages=2)
    assert reason == "reached --max-pages 2"
    assert open_crawl(db=db).status()["sites_visited"] == 1
