"""A site that waits out its delay does not keep the others waiting."""

import asyncio

from tests.support.small_web import BIRDS, link, page


async def test_more_sites_are_in_hand_than_requests_may_be_in_flight(web):
    in_flight, most = 0, 0

    async def slow(request):
        nonlocal in_flight, most
        in_flight += 1
        most = max(most, in_flight)
        await asyncio.sleep(0.03)
        in_flight -= 1
        return page(BIRDS, link("/a"), link("/b"))

    sites = [await web.site(slow, {"*": slow}) for _ in range(8)]

    await web.crawl(*sites, concurrency=2, delay=0.4)

    assert most <= 2
    assert [sorted(site.paths) for site in sites] == [["/", "/a", "/b", "/robots.txt"]] * 8
    assert all(gap >= 0.4 for site in sites for gap in site.gaps)
    # Had each kept its slot, the third would have begun after the first's last page.
    began = sorted(site.log[0].at for site in sites)
    assert began[2] < min(site.log[-1].at for site in sites)


async def test_a_budget_is_not_spread_over_the_candidates(web):
    routes = {"*": page(BIRDS)}
    sites = [await web.site(page(BIRDS, link("/a"), link("/b")), routes) for _ in range(5)]
    hub = await web.site(page("Links", *map(link, sites)))

    await web.crawl(hub, concurrency=1, delay=0.1, max_pages=6)

    assert sorted(len(site.log) for site in sites) == [0, 0, 0, 0, 4]


async def test_a_site_of_huge_pages_rests_even_if_every_site_is_in_hand(web):
    def links(count):
        return page(BIRDS, *(link(f"/{n}") for n in range(count)))

    heavy = await web.site(links(6), {"*": page(BIRDS, " " * 1_100_000)})
    others = [await web.site(links(12), {"*": page(BIRDS)}) for _ in range(2)]

    crawling = asyncio.create_task(web.crawl(heavy, *others, concurrency=2, delay=0.1))
    while not crawling.done() and (
        len(heavy.log) < 3 or min(len(site.log) for site in others) < 12
    ):
        await asyncio.wait([crawling], timeout=0.05)
    crawling.cancel()
    await asyncio.wait([crawling])

    assert len(heavy.log) == 3  # robots.txt, the home page and one huge page
