"""Each kind of source, harvested by a worker that knows only the database's address."""

import asyncio

import pytest

from smartcrawler import open_crawl
from smartcrawler.crawl.cluster.joining import follow
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.progress import Progress
from smartcrawler.crawl.start import run_crawl
from smartcrawler.crawl.worker import Worker
from smartcrawler.settings import Settings
from tests.apis.test_with_a_browser import GRID, LICENCES, rows_of
from tests.apis.test_without_a_browser import ROWS, SOURCE, answering, numbered
from tests.support.chromium import needs_chromium
from tests.support.generated.apis import ApiSite
from tests.support.harvesting import loopback
from tests.support.register import Register, permits
from tests.support.server import reply, serve

NEW_EACH_TIME = "&proof=${Math.random().toString(36).replace(/\\d/g, '')}"


@pytest.fixture
def by_a_worker(db, tmp_path, monkeypatch):
    """The process that starts the crawl is kept from taking any site itself."""
    first, worker, fill_slots = Progress(), Progress(), Worker._fill_slots

    async def unless_first(self):
        if self._context.progress is not first:
            await fill_slots(self)

    async def harvest(url, column, told=None, render=False):
        settings = loopback(tmp_path, db=db, render=render)
        async with asyncio.timeout(120):
            await asyncio.gather(
                follow(Settings(db=db), worker), run_crawl(settings, [url], (), first, told)
            )
        assert worker.requests and not first.requests
        crawl = open_crawl(db=db)
        (form,) = (form for form in crawl.forms() if form["records"])
        return [record["fields"][column] for record in crawl.records()], form

    monkeypatch.setattr(Worker, "_fill_slots", unless_first)
    return harvest


async def test_a_form_with_large_pages(by_a_worker):
    register = Register(permits(600), page_size=500, controls=("county",), method="POST")
    async with serve(register.routes) as site:
        found, form = await by_a_worker(site.url(), "permit_no")
    assert found == [record["number"] for record in register.records]
    assert form["completeness"] == "complete"


async def test_a_list_with_no_form(by_a_worker):
    register = Register(permits(50))
    register.form = str
    async with serve(register.routes) as site:
        found, _ = await by_a_worker(site.url("/find"), "permit_no")
    assert found == [record["number"] for record in register.records]


async def test_an_api(by_a_worker):
    async with serve({"/licences": answering(numbered)}) as site:
        found, form = await by_a_worker(site.url("/licences"), "licence")
    assert (found, form["completeness"]) == ([row["licence"] for row in ROWS], "complete")


async def test_a_users_source_file(by_a_worker):
    api = ApiSite()
    async with serve(api.routes) as site:
        told = Instructions(sources={"a.toml": SOURCE.format(url=site.url())})
        found, _ = await by_a_worker(site.url(), "licence", told)
    assert found == [row["licence"] for row in api.records if "Marsh" in row["holder"]]


@needs_chromium
@pytest.mark.parametrize("proof", ["", NEW_EACH_TIME], ids=["taught", "driven"])
async def test_a_page_that_scripts_fill(by_a_worker, proof):
    used = set()

    def once(request):
        is_used = bool(proof) and request.query["proof"] in used
        used.add(request.query.get("proof"))
        return (
            reply('{"error": "Bad proof"}', 400, "application/json")(request)
            if is_used
            else rows_of(request)
        )

    async with serve({"/": GRID % f"`/rows?page=${{page}}{proof}`", "/rows": once}) as site:
        found, _ = await by_a_worker(site.url(), "licence", render=True)
    assert found == LICENCES
