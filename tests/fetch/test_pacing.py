import asyncio
import time
from contextlib import AsyncExitStack

import pytest
import uvloop

from smartcrawler.domain import HostState, Request, Response
from smartcrawler.fetch import Fetcher, guard
from smartcrawler.fetch.errors import HostRefusesError, HostRestingError, TransportError
from smartcrawler.fetch.politeness import latency, pacing
from smartcrawler.fetch.politeness.pacing import Host, retry_after, sleep_until
from tests.support.fetching import Budget, BudgetSpentError, MemoryBook, get, settings, visit
from tests.support.server import in_turn, redirect, reply, serve


def slow(seconds):
    async def answer(_):
        await asyncio.sleep(seconds)
        return "done"

    return answer


def crawl_delay(seconds):
    return {"/robots.txt": f"User-agent: *\nCrawl-delay: {seconds}", "*": "page"}


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run])
def test_no_two_requests_come_closer_than_the_delay(names, run):
    names.update({"site.test": "127.0.0.1", "www.site.test": "127.0.0.1"})
    routes = {"/a": redirect("/b"), "/b": in_turn(reply(status=502), "ok")}

    async def three_crawls():
        async with serve(routes) as site, Fetcher(settings()) as fetcher:
            hosts = ["site.test", "www.site.test", "site.test"]
            urls = [f"http://{host}:{site.port}/a" for host in hosts]
            await asyncio.gather(*(get(visit(fetcher, delay=0.05), url) for url in urls))
        return site

    site = run(three_crawls())
    assert len(site.log) == 2 + 3 * 2 + 1
    assert min(site.gaps) >= 0.05


async def test_the_delay_counts_from_the_end_of_the_previous_response(fetcher):
    async with serve({"/": slow(0.15)}) as site:
        await asyncio.gather(*(get(visit(fetcher, delay=0.1), site.url()) for _ in range(2)))
    assert site.gaps[1] >= 0.25


@pytest.mark.parametrize(("ours", "theirs"), [(0.15, 0.001), (0.001, 0.15)])
async def test_the_longer_of_our_delay_and_crawl_delay_holds(fetcher, ours, theirs):
    async with serve(crawl_delay(theirs)) as site:
        for _ in range(2):
            await get(visit(fetcher, delay=ours), site.url())
    assert min(site.gaps) >= 0.15


@pytest.mark.parametrize("seconds", ["3600", "1e400"])
async def test_a_huge_crawl_delay_parks_the_site(fetcher, seconds):
    async with serve(crawl_delay(seconds)) as site:
        with pytest.raises(HostRestingError, match="Crawl-delay") as resting:
            await get(visit(fetcher), site.url())
    assert resting.value.until >= site.log[0].at + 3600
    assert site.paths == ["/robots.txt"]


async def test_redirects_and_retries_advance_although_every_request_ends_the_turn(
    fetcher, monkeypatch
):
    monkeypatch.setattr(pacing, "PATIENCE", 0)
    routes = crawl_delay(0.1) | {"/a": redirect("/b"), "/b": reply(status=500)}
    async with serve(routes) as site:
        for _ in range(5):
            try:
                response = await get(visit(fetcher), site.url("/a"))
                break
            except HostRestingError as resting:
                await sleep_until(resting.until)
    assert response.status == 500
    assert site.paths == ["/robots.txt", "/a", "/b", "/b"]
    assert min(site.gaps) >= 0.1


async def test_the_delay_holds_across_a_kill_that_lost_the_last_commit():
    async with serve({"/": "home"}) as site:
        for _ in range(2):
            async with Fetcher(settings(), MemoryBook()) as fetcher:
                await get(visit(fetcher, delay=0.1), site.url())
    assert min(site.gaps) >= 0.1


async def test_a_long_retry_after_parks_the_host_across_restarts_while_others_go_on():
    book = MemoryBook()
    busy = {"/": reply(status=429, headers={"Retry-After": "120"})}
    async with serve(busy) as site, serve({"/": "home"}) as other:
        for _ in range(2):
            async with Fetcher(settings(), book) as fetcher:
                with pytest.raises(HostRestingError) as resting:
                    await get(visit(fetcher), site.url())
                assert (await get(visit(fetcher), other.url())).ok
    assert resting.value.until >= site.log[-1].at + 120
    assert site.paths == ["/robots.txt", "/"]


@pytest.mark.parametrize(("headers", "pause"), [({"Retry-After": "1"}, 1), ({}, 0.5)])
async def test_a_refusal_is_never_retried_at_once(fetcher, headers, pause):
    async with serve({"/": in_turn(reply(status=429, headers=headers), "ok")}) as site:
        assert (await get(visit(fetcher), site.url())).ok
    assert site.gaps[1] >= pause


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("Mon, 01 Jan 2001 00:01:00 GMT", 60), ("-3", 0), ("nan", 0), ("later", 0)],
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(value, seconds):
    headers = {"retry-after": value, "date": "Mon, 01 Jan 2001 00:00:00 GMT"}
    assert retry_after(Response("http://a.test/", 429, headers, b"", 0)) == seconds


def hang_up(request):
    request.transport.abort()


@pytest.mark.parametrize(
    ("route", "requests"),
    [(reply(status=429), 10), (reply(status=503), 10), (reply(status=403), 30), (hang_up, 10)],
)
async def test_lasting_refusals_stop_the_site(fetcher, monkeypatch, route, requests):
    monkeypatch.setattr(pacing, "MAX_SLOWDOWN", 0.001)
    async with serve({"*": route}) as site:
        fetches = [get(visit(fetcher, retries=0), site.url(f"/{n}")) for n in range(40)]
        outcomes = await asyncio.gather(*fetches, return_exceptions=True)
    assert isinstance(outcomes[-1], HostRefusesError)
    assert len(site.log) == 1 + requests


async def test_a_name_server_outage_is_ridden_out_or_stops_the_site(names, monkeypatch):
    monkeypatch.setattr(guard, "NAME_LIFETIME", -1)
    monkeypatch.setattr(pacing, "MAX_SLOWDOWN", 0.001)
    names["site.test"] = "127.0.0.1"
    book = MemoryBook()
    async with serve({"/": "home"}) as site:
        url = f"http://site.test:{site.port}/"
        async with Fetcher(settings(), book) as fetcher:
            await get(visit(fetcher), url)
            names.clear()
            assert (await get(visit(fetcher), url)).ok
        async with Fetcher(settings(), book) as restarted:
            fetches = [get(visit(restarted), url) for _ in range(11)]
            outcomes = await asyncio.gather(*fetches, return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [TransportError] * 10 + [HostRefusesError]


async def test_a_refusing_site_does_not_stop_one_that_redirects_to_it():
    book = MemoryBook()
    book.save_host(HostState("127.0.0.2:9", time.time() + 600, refusals=10))
    routes = {"/": redirect("http://127.0.0.2:9/")}
    async with serve(routes) as site, Fetcher(settings(), book) as fetcher:
        with pytest.raises(TransportError, match="redirects elsewhere"):
            await get(visit(fetcher), site.url())


async def test_hosts_that_share_an_address_share_a_cap(fetcher, monkeypatch):
    monkeypatch.setattr(pacing, "HOSTS_PER_ADDRESS", 2)
    inside = []
    crowds = []
    is_full = asyncio.Event()

    async def count(request):
        inside.append(request)
        crowds.append(len(inside))
        if len(inside) >= 2:
            is_full.set()
        await is_full.wait()
        await asyncio.sleep(0.2)  # for a third to come, if it could
        inside.pop()

    async with AsyncExitStack() as stack:
        sites = [await stack.enter_async_context(serve({"/": count})) for _ in range(5)]
        await asyncio.gather(*(get(visit(fetcher), site.url()) for site in sites))
    assert max(crowds) == 2


async def test_hosts_that_share_an_address_share_a_rate(fetcher, names):
    names.update({f"{n}.test": "127.0.0.1" for n in range(9)})
    async with serve() as site:
        started = time.time()
        urls = [f"http://{name}:{site.port}/" for name in names]
        await asyncio.gather(*(visit(fetcher, delay=0.3).may_fetch(url) for url in urls))
    assert site.log[-1].at >= started + 0.3


async def test_a_budget_of_ten_means_ten_requests_at_any_concurrency(fetcher):
    budget = Budget(10)
    routes = {"*": redirect("/flaky"), "/flaky": in_turn(hang_up, reply(status=502), "ok")}
    async with serve(routes) as one, serve(routes, "127.0.0.2") as two:
        urls = [site.url(f"/{n}") for n in range(3) for site in (one, two)]
        fetches = [get(visit(fetcher, spend=budget), url) for url in urls]
        outcomes = await asyncio.gather(*fetches, return_exceptions=True)
    assert len(one.log) + len(two.log) == 10
    assert {type(outcome) for outcome in outcomes} <= {BudgetSpentError, Response}


async def test_rising_latency_slows_us_down(fetcher, monkeypatch):
    monkeypatch.setattr(latency, "_NOTICEABLE", 0.1)
    async with serve({"*": "quick"}) as site:
        started = time.monotonic()
        for n in range(6):
            if n == 2:  # on a busy machine the quick ones take a while too
                seconds = 0.3 + 5 * (time.monotonic() - started)
                site.routes["*"] = slow(seconds)
            await get(visit(fetcher), site.url(f"/{n}"))
    assert site.gaps[-1] >= 2 * seconds


def slowdowns(answers):
    host = Host(HostState("a.test"))
    for path, status, seconds in answers:
        url = f"http://a.test{path}"
        host.answered(Request(url), Response(url, status, {}, b"", 0), seconds)
        yield host.slowdown


def test_pages_that_merely_differ_in_cost_cause_no_slowdown():
    pages = [(f"/{n}", 200, 0.005) for n in range(20)]
    searches = [(f"/find?q={n}", 200, 2.0) for n in range(20)]
    mixed = [(f"/{n}", 200, 1.5 if n % 2 else 0.005) for n in range(20)]
    assert not any(slowdowns(pages + searches + mixed))


def test_a_slowdown_doubles_with_each_refusal_and_wears_off():
    seen = list(slowdowns([("/", 503, 0.01)] * 3 + [("/", 200, 0.01)] * 6))
    assert (seen[:4], seen[-1]) == ([0.5, 1, 2, 1], 0)
