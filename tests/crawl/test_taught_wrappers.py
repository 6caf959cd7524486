"""A wrapper from the command line chooses the columns, and costs no record."""

import asyncio
from dataclasses import replace

import pytest

from smartcrawler.crawl.harvest.reextracting import reextract
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.urls import site_of
from smartcrawler_extractors import learn
from tests.support.harvesting import harvest, loopback, stored
from tests.support.register import Register, permits
from tests.support.server import serve

REFRESH = Instructions(refresh=True)


def taught(site, register, *names, **changes):
    examples = [{f"my {name}": record[name] for name in names} for record in register.records[:2]]
    wrapper = learn([(register._page(register._results({}, register.records)), examples)])
    return Instructions(wrappers={site_of(site.url()): replace(wrapper, **changes)})


async def read_again(folder, instructions):
    await reextract(loopback(folder), instructions)
    return await asyncio.to_thread(stored, folder)


@pytest.mark.parametrize("when", ["from the start", "afterwards"])
@pytest.mark.parametrize("habits", [{}, {"as_cards": True}, {"has_links": True}])
async def test_records_that_agree_in_the_taught_fields_stay_apart(tmp_path, when, habits):
    register = Register(permits(65), **habits)
    async with serve(register.routes) as site:
        told = taught(site, register, "county")
        found = await harvest(site.url(), tmp_path, *[told] * (when == "from the start"))
        found = await read_again(tmp_path, told) if when == "afterwards" else found
        assert [r["fields"] for r in found.records] == [
            {"my county": record["county"]} for record in register.records
        ]
        was, register.records[30]["county"] = register.records[30]["county"], "Yew"
        found = await harvest(site.url(), tmp_path, REFRESH)
    assert (len(found.records), [change["differences"] for change in found.changes]) == (
        65,
        [[{"field": "my county", "old": was, "new": "Yew"}]],
    )


async def test_records_keep_their_ids_and_their_own_pages_fields(tmp_path):
    register = Register(permits(25), has_links=True)
    async with serve(register.routes) as site:
        before = await harvest(site.url(), tmp_path, details=True)
    found = await read_again(tmp_path, taught(site, register, "trade"))
    assert found.column("inspector") == before.column("inspector")
    assert [(r["id"], r["link"]) for r in found.records] == [
        (r["id"], r["link"]) for r in before.records
    ]


async def test_a_row_that_the_wrapper_misses_is_kept(tmp_path):
    register = Register(permits(40))
    for record in register.records[5::12]:
        record["trade"] = ""
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
    told = taught(site, register, "holder", "trade", required=("my trade",))
    found = await read_again(tmp_path, told)
    assert found.column("my holder") == [record["holder"] for record in register.records]


async def test_the_rows_of_a_sites_own_export_are_kept(tmp_path):
    register = Register(permits(90), export=1000)
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
    found = await read_again(tmp_path, taught(site, register, "county"))
    assert sorted(found.column("my county")) == sorted(r["county"] for r in register.records)


@pytest.mark.parametrize("one_hit", ["redirect", "in place"])
async def test_a_hit_that_came_as_its_own_page_is_kept(tmp_path, one_hit):
    register = Register(permits(60), one_hit=one_hit)
    register.records[9] |= {"holder": "Quill", "county": "Oak"}
    twice = next(record["number"] for record in register.records if record["county"] == "Elm")
    async with serve(register.routes) as site:
        asked = Instructions(values={"q": ["Elm", "Quill", twice, "Fir"]})
        before = await harvest(site.url(), tmp_path, asked)
    found = await read_again(tmp_path, taught(site, register, "holder"))
    assert sorted(found.column("my holder")) == sorted(before.column("holder"))


async def test_a_new_template_is_read_under_the_taught_names(tmp_path):
    register = Register(permits(45))
    async with serve(register.routes) as site:
        before = await harvest(site.url(), tmp_path, taught(site, register, "county", "trade"))
        register.as_cards = True
        found = await harvest(site.url(), tmp_path, REFRESH)
    assert found.changes == []
    assert [r["fields"] for r in found.records] == [r["fields"] for r in before.records]


@pytest.mark.parametrize("trouble", ["most is missing", "it is down"])
async def test_reading_again_does_not_call_a_doubtful_table_complete(tmp_path, trouble):
    register = Register(permits(30))
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
        if trouble == "it is down":
            site.routes.clear()
        del register.records[5:]
        before = await harvest(site.url(), tmp_path, REFRESH)
    found = await read_again(tmp_path, Instructions())
    assert len(found.records) == 30
    assert found.forms[0]["completeness"] == before.forms[0]["completeness"] == "unknown"
