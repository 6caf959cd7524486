"""Finding a site's forms in few requests."""

import gzip

import pytest

from tests.support.server import reply
from tests.support.small_web import BIRDS, CARS, DATABASE, SEARCH_BOX, link, page

WITH_FORM = page(BIRDS, DATABASE)


def many(count, folder=""):
    return [link(f"{folder}/{chr(97 + n % 26)}{chr(97 + n // 26)}") for n in range(count)]


async def test_the_best_link_is_next_though_it_is_the_last_of_600(web):
    home = page(BIRDS, *many(600), link("/x", "Advanced search"))
    site = await web.site(home, {"*": page(BIRDS), "/x": WITH_FORM})
    await web.crawl(site, max_pages=3)
    assert site.paths == ["/robots.txt", "/", "/x"]
    assert web.row(site)["deep"]


async def test_the_mute_links_of_a_promising_page_come_before_other_mute_links(web):
    routes = {"*": page(BIRDS), "/x": page(BIRDS, link("/y", "EURING")), "/y": WITH_FORM}
    site = await web.site(page(BIRDS, *many(20), link("/x", "Databases")), routes)
    await web.crawl(site, max_pages=4)
    assert site.paths[2:] == ["/x", "/y"]


async def test_one_large_directory_does_not_take_the_budget(web):
    home = page(BIRDS, *many(200, "/news"), link("/atlas/one"))
    site = await web.site(home, {"*": page(BIRDS), "/atlas/one": WITH_FORM})
    await web.crawl(site)
    assert site.paths.index("/atlas/one") <= 3
    assert len(site.paths) == 2 + 25 + 1


async def test_a_seeds_own_part_of_the_site_comes_first(web):
    entry = page(BIRDS, link("/tax/search", "Search"), link("/rings/a"), link("/rings/b"))
    site = await web.site(page(CARS), {"*": page(BIRDS), "/rings/": entry})
    await web.crawl(site.url("/rings/"))
    assert sorted(site.paths[1:4]) == ["/rings/", "/rings/a", "/rings/b"]
    assert site.paths[4:] == ["/tax/search"]


async def test_a_calendar_is_left_after_three_months(web):
    def month(request):
        year = int(request.path.split("/")[2])
        return page(BIRDS, link(f"/events/{year + 1}/05", "Find next year's"))

    site = await web.site(page(BIRDS, link("/events/2020/05")), {"*": month})
    await web.crawl(site, max_depth=100)
    assert len(site.paths) == 2 + 3
    assert "endless series" in web.row(site)["stop_reason"]


async def test_a_page_that_echoes_its_address_is_left(web):
    site = await web.site(lambda request: page(BIRDS, link(f"{request.raw_path}?q=a")))
    await web.crawl(site, max_depth=100)
    assert len(site.paths) <= 5


async def test_the_depth_limit_is_named(web):
    site = await web.site(routes={"*": page(BIRDS, link("next/")), "/": page(BIRDS, link("/a/"))})
    await web.crawl(site, max_depth=2)
    assert site.paths[1:] == ["/", "/a/", "/a/next/"]
    assert "max-depth 2" in web.row(site)["stop_reason"]


async def test_a_form_that_only_a_nested_gzipped_sitemap_names_is_found(web):
    site = await web.site(page(BIRDS), {"*": page(BIRDS), "/apps/lookup": WITH_FORM})
    paths = [*(f"/post/{n}" for n in range(500)), "/apps/lookup"]
    urls = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in paths)
    site.routes |= {
        "/robots.txt": f"Sitemap: {site.url('/index.xml')}",
        "/index.xml": f"<sitemapindex><loc>{site.url('/1.xml.gz')}</loc></sitemapindex>",
        "/1.xml.gz": reply(gzip.compress(f"<urlset>{urls}</urlset>".encode())),
    }
    await web.crawl(site, max_pages=5)
    assert web.row(site)["deep"]


async def test_a_form_in_an_inline_frame_is_found_at_the_depth_limit(web):
    site = await web.site(page(BIRDS * 4, '<iframe src="/app"></iframe>'), {"/app": DATABASE})
    await web.crawl(site, max_depth=0)
    assert [form["page"] for form in web.forms()] == [site.url("/app")]


async def test_a_box_on_every_page_is_one_form(web):
    site = await web.site(page(BIRDS, SEARCH_BOX, *many(5)), {"*": page(BIRDS, SEARCH_BOX)})
    await web.crawl(site)
    assert (len(site.paths), len(web.forms())) == (7, 1)


@pytest.mark.parametrize("target", ["/", "/ba"])
async def test_a_box_on_every_page_that_sends_to_one_of_them_is_one_form(web, target):
    box = f'<form action="{target}"><input type="search" name="s"><button>Search</button></form>'
    site = await web.site(page(BIRDS, box, *many(5)), {"*": page(BIRDS, box)})
    await web.crawl(site)
    assert (len(site.paths), len(web.forms())) == (7, 1)


async def test_links_that_act_or_are_forbidden_or_are_files_are_not_followed(web):
    links = (link("/logout", "Log out"), link("/a?action=delete", "Delete"), link("/private/a"))
    robots = {"/robots.txt": "User-agent: *\nDisallow: /private/"}
    site = await web.site(page(BIRDS, *links, link("/atlas.pdf")), robots)
    await web.crawl(site)
    assert site.paths == ["/robots.txt", "/"]


async def test_an_off_topic_seed_gives_only_its_forms_on_the_topic(web):
    routes = {"/cars": page(CARS, DATABASE.replace("results", "parts")), "/birds": WITH_FORM}
    site = await web.site(page("The council", link("/cars"), link("/birds")), routes)
    await web.crawl(site)
    assert web.row(site)["forms"] == 1
    assert [form["page"] for form in web.forms() if form["relevant"]] == [site.url("/birds")]


async def test_a_seed_that_is_a_paged_directory_is_read_to_its_end(web):
    def listing(request):
        number = int(request.query.get("page", 1))
        listed = map(link, others[8 * number - 8 : 8 * number])
        following = f'<a rel="next" href="/?page={number + 1}">Next</a>' * (number < 9)
        return page("Sites", *listed, following)

    others = [await web.site() for _ in range(8 * 9)]
    site = await web.site(listing)
    await web.crawl(site, concurrency=1, max_pages=10)
    assert site.paths[-1] == "/?page=9"
