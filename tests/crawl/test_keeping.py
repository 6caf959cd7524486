"""What is kept of a harvest, and what is done with it later: refreshing, following, re-reading."""

import pytest
from warcio.archiveiterator import ArchiveIterator

from smartcrawler.crawl.harvest.reextracting import reextract
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.errors import InputError
from smartcrawler.urls import site_of
from smartcrawler_extractors import learn
from tests.support.harvesting import harvest, loopback, stored
from tests.support.register import Register, permits
from tests.support.server import reply, serve

REFRESH = Instructions(refresh=True)


def changes(found):
    return sorted((record["change"], record["fields"]["permit_no"]) for record in found.changes)


async def test_a_refresh_reports_what_is_new_changed_and_gone(tmp_path):
    register = Register(permits(70))
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
        gone, changed = register.records.pop(3), register.records[30]
        before, changed["trade"] = changed["trade"], "thatching"
        register.records.append(gone | {"number": "P-1"})
        found = await harvest(site.url(), tmp_path, REFRESH)
        again = await harvest(site.url(), tmp_path, REFRESH)
    expected = [("changed", changed["number"]), ("gone", gone["number"]), ("new", "P-1")]
    assert changes(found) == expected
    assert [c["before"]["trade"] for c in found.changes if c["change"] == "changed"] == [before]
    assert sorted(found.column()) == sorted(record["number"] for record in register.records)
    assert (again.changes, len(again.records)) == ([], 70)


async def test_a_record_is_not_gone_until_its_query_has_completed_without_it(tmp_path):
    register = Register(permits(130))
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
        gone = register.records.pop(0)
        cut_short = await harvest(site.url(), tmp_path, REFRESH, max_requests_per_site=4)
        finished = await harvest(site.url(), tmp_path)
    assert (cut_short.changes, len(cut_short.records)) == ([], 130)
    assert changes(finished) == [("gone", gone["number"])]


async def test_pages_that_cannot_be_read_make_no_record_gone(tmp_path):
    register = Register(permits(30))
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
        site.routes["/find"] = "<p>We are updating our systems.</p>"
        found = await harvest(site.url(), tmp_path, REFRESH)
    assert (found.changes, len(found.records)) == ([], 30)


@pytest.mark.parametrize(
    "template", [{"as_cards": True}, {"columns": ("trade", "holder", "issued", "county", "number")}]
)
async def test_a_changed_template_is_learnt_again_under_the_same_names(tmp_path, template):
    register = Register(permits(70))
    async with serve(register.routes) as site:
        before = await harvest(site.url(), tmp_path)
        vars(register).update(template)
        register.records.append(register.records[0] | {"number": "P-1"})
        found = await harvest(site.url(), tmp_path, REFRESH)
    assert changes(found) == [("new", "P-1")]
    assert [r["fields"] for r in found.records[:70]] == [r["fields"] for r in before.records]


async def test_the_archive_is_warc_and_a_taught_wrapper_reads_it_with_no_network(tmp_path):
    register = Register(permits(55))
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
    (archive,) = (tmp_path / "archive").iterdir()
    with archive.open("rb") as file:
        responses = (r for r in ArchiveIterator(file) if r.rec_type == "response")
        pages = [record.content_stream().read().decode() for record in responses]
    assert all(record["number"] in "".join(pages[1:4]) for record in register.records)
    examples = [{"id": r["number"], "who": r["holder"]} for r in register.records[:2]]
    told = Instructions(wrappers={site_of(site.url()): learn([(pages[1], examples)])})

    assert await reextract(loopback(tmp_path), told) == 55
    records = stored(tmp_path).records
    assert [r["fields"] for r in records] == [
        {"id": r["number"], "who": r["holder"]} for r in register.records
    ]
    assert {record["wrapper_version"] for record in records} == {2}


async def test_a_wrapper_that_fits_no_archived_page_is_refused_and_nothing_is_lost(tmp_path):
    async with serve(Register(permits(30)).routes) as site:
        await harvest(site.url(), tmp_path)
    foreign = learn([("<ol><li><q>a</q><li><q>b</q></ol>", [{"x": "a"}, {"x": "b"}])])
    with pytest.raises(InputError, match="finds no record"):
        await reextract(loopback(tmp_path), Instructions(wrappers={site_of(site.url()): foreign}))
    assert len(stored(tmp_path).records) == 30


async def test_details_and_files_can_be_added_to_a_finished_crawl(tmp_path):
    plans = {"*": reply(b"%PDF-1.7", content_type="application/pdf")}
    register = Register(permits(12), has_links=True, extra_routes=plans)
    async with serve(register.routes) as site:
        await harvest(site.url(), tmp_path)
        found = await harvest(site.url(), tmp_path, details=True, files=True)
        asked = len(site.log)
        await harvest(site.url(), tmp_path, details=True, files=True)
        assert len(site.log) == asked
    assert found.column("fee") == [f"${record['number'][-3:]}" for record in register.records]
    for record in found.records:
        (path,) = record["files"].values()
        assert (tmp_path / path).read_bytes() == b"%PDF-1.7"
        assert (tmp_path / path).resolve().parent.parent == tmp_path / "files"
        assert path.endswith(f"{record['fields']['permit_no']}.pdf")


async def test_documents_past_the_limit_are_not_left_out_in_silence(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("smartcrawler.crawl.harvest.following.MOST_FILES_PER_RECORD", 0)
    async with serve(Register(permits(12), has_links=True).routes) as site:
        await harvest(site.url(), tmp_path, details=True, files=True)
    assert "only the first 0 are downloaded" in caplog.text


async def test_a_form_in_a_vendors_frame_counts_for_the_site_that_embeds_it(tmp_path):
    async with serve(Register(permits(30)).routes, host="127.0.0.2") as vendor:
        home = f'<title>City permits</title><h1>Permits</h1><iframe src="{vendor.url()}"></iframe>'
        async with serve({"/": home}) as city:
            found = await harvest(city.url(), tmp_path, max_depth=2)
    assert [record["site"] for record in found.records] == [site_of(city.url())] * 30
