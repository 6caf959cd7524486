"""Seeds that are APIs, JSON within pages, known systems, and source files."""

import json
from urllib.parse import urlencode

import pytest
from aiohttp import web

from smartcrawler.crawl.instructions import Instructions
from tests.support.generated.apis import ApiSite
from tests.support.harvesting import harvest
from tests.support.server import reply, serve

ROWS = ApiSite().records[:230]
LICENCES = [row["licence"] for row in ROWS]
MOST = 100
"""Of every server here, on one page."""


def cut(rows, start, size):
    return rows[int(start) :][: min(int(size), MOST)]


def arcgis(q, body):
    if q.get("f") != "json" or "where" not in q:
        return {"type": "Feature Layer"}
    if q.get("returnCountOnly"):
        return {"count": len(ROWS)}
    rows = cut(ROWS, q["resultOffset"], q["resultRecordCount"])
    more = {"exceededTransferLimit": True} if rows and rows[-1] is not ROWS[-1] else {}
    return {"features": [{"attributes": row} for row in rows], **more}


def socrata(q, body):
    if "$select" in q:
        return [{"n": str(len(ROWS))}]
    assert "$offset" not in q or q["$order"] == ":id"
    return cut(ROWS, q.get("$offset", 0), q.get("$limit", 1000))


def ckan(q, body):
    rows = cut(ROWS, q.get("offset", 0), q.get("limit", 100))
    return {"success": q["resource_id"] == "ab-1", "result": {"records": rows, "total": len(ROWS)}}


def odata_4(q, body):
    count = {"@odata.count": len(ROWS)} if q.get("$count") == "true" else {}
    return {
        "@odata.context": "x",
        **count,
        "value": cut(ROWS, q.get("$skip", 0), q.get("$top", 20)),
    }


def odata_2(q, body):
    rows = [{"__metadata": {}} | row for row in cut(ROWS, q.get("$skip", 0), q.get("$top", 20))]
    return {"d": {"results": rows} | ({"__count": str(len(ROWS))} if "$inlinecount" in q else {})}


def ogc(q, body):
    start = int(q.get("token", 0))
    rows = cut(ROWS, start, q.get("limit", 10))
    onward = (
        f"http://behind.a.proxy/collections/a/items?{urlencode(q | {'token': start + len(rows)})}"
    )
    links = [{"rel": "self", "href": "/"}] + [{"rel": "next", "href": onward}] * (
        rows[-1] is not ROWS[-1]
    )
    return {"features": [{"properties": r} for r in rows], "links": links, "numberMatched": 230}


def solr(q, body):
    rows = cut(ROWS, q.get("start", 0), q.get("rows", 10))
    return {"response": {"numFound": len(ROWS), "docs": rows}}


def elasticsearch(q, body):
    start = int(body.get("search_after", [-1])[0]) + 1
    hits = [{"_id": str(n), "_source": row, "sort": [n]} for n, row in enumerate(ROWS)]
    total = {"value": len(ROWS), "relation": "eq"}
    return {"hits": {"total": total, "hits": cut(hits, start, body.get("size", 10))}}


def numbered(q, body):
    page = int(q.get("page", 1))
    return {"page": page, "total": len(ROWS), "items": cut(ROWS, 25 * (page - 1), 25)}


def answering(system):
    async def answer(request):
        body = await request.json() if await request.read() else {}
        return web.json_response(system(dict(request.query), body))

    return answer


SEEDS = {
    arcgis: "/arcgis/rest/services/Trade/FeatureServer/0?f=json",
    socrata: "/resource/ab12-cd34.json",
    ckan: "/api/3/action/datastore_search?resource_id=ab-1&limit=5",
    odata_4: "/odata/Licences",
    odata_2: "/odata.svc/Licences",
    ogc: "/collections/a/items",
    solr: "/solr/trade/select",
    elasticsearch: "/trade/_search",
    numbered: "/licences",
}


@pytest.mark.parametrize("system", SEEDS, ids=lambda system: system.__name__)
async def test_a_seed_that_is_an_api_is_read_to_its_total(tmp_path, system):
    async with serve({"*": answering(system)}) as site:
        found = await harvest(site.url(SEEDS[system]), tmp_path, render=False)
    assert found.column("licence") == LICENCES
    assert found.form["evidence"] == "All 230: the site states that total"


async def test_a_layer_that_a_maps_script_names_is_harvested(tmp_path):
    page = '<div id="map"></div><script>layer("/arcgis/rest/services/T/MapServer/2")</script>'
    async with serve({"/": page, "*": answering(arcgis)}) as site:
        found = await harvest(site.url(), tmp_path, render=False)
    assert found.column("licence") == LICENCES


async def test_data_tables_is_asked_by_its_protocol_and_named_by_its_headers(tmp_path):
    def rows(q, body):
        data = [list(row.values())[:2] for row in cut(ROWS, q["start"], abs(int(q["length"])))]
        return {"recordsTotal": 999, "recordsFiltered": len(ROWS), "data": data}

    page = """<table><thead><tr><th>Licence</th><th>Held by</th></tr></thead></table>
        <script>$('table').DataTable({serverSide: true, ajax: {url: 'rows'}})</script>"""
    async with serve({"/": page, "/rows": answering(rows)}) as site:
        found = await harvest(site.url(), tmp_path, render=False)
    assert found.column("held_by") == [row["holder"] for row in ROWS]


async def test_records_within_a_page_are_read_and_its_menu_is_not(tmp_path):
    state = {"menu": [{"label": "Home", "href": "/"}] * 12, "licences": ROWS[:37]}
    page = f'<div id="app"></div><script>window.state = {json.dumps(state)}</script>'
    async with serve({"/": page}) as site:
        found = await harvest(site.url(), tmp_path, render=False)
    assert found.column("licence") == LICENCES[:37]


async def test_an_api_whose_pages_cannot_be_turned_is_partial(tmp_path):
    first = reply(json.dumps({"total": 230, "items": ROWS[:25]}), content_type="application/json")
    async with serve({"/licences": first}) as site:
        found = await harvest(site.url("/licences"), tmp_path, render=False)
    assert found.form["completeness"] == "partial" and "205" in found.form["evidence"]


async def test_a_call_that_asks_for_one_status_is_not_taken_for_the_whole_table(tmp_path):
    def by_status(q, body):
        answer = numbered(q, body)
        return answer | {"items": [row | {"status": "Active"} for row in answer["items"]]}

    async with serve({"*": answering(by_status)}) as site:
        found = await harvest(site.url("/licences?status=active&lang=en"), tmp_path, render=False)
    assert found.column("licence") == LICENCES
    assert found.form["evidence"] == (
        "There may be more: the page's filter “status” could not be changed"
    )


async def test_a_grid_with_no_browser_says_how_to_get_one(tmp_path):
    async with serve(ApiSite().routes) as site:
        found = await harvest(site.url(), tmp_path, chromium="no-such-browser")
    assert found.form["status"] == "needs --render"
    assert "no-such-browser was not found" in found.sites[0]["stop_reason"]


async def test_a_refresh_finds_what_has_changed(tmp_path):
    rows = [dict(row, id=row["licence"]) for row in ROWS[:33]]
    async with serve({"/all": lambda _: web.json_response(rows)}) as site:
        await harvest(site.url("/all"), tmp_path, render=False)
        rows[0]["holder"] = "Somebody Else"
        del rows[1]
        found = await harvest(site.url("/all"), tmp_path, Instructions(refresh=True), render=False)
    assert sorted(change["change"] for change in found.changes) == ["changed", "gone"]


SOURCE = """page = "{url}"
kind = "api"
values = {{ holder = ["Marsh"] }}
[api]
url = "{url}api/licences?limit=20"
rows = "/results"
total = {{ at = "/total" }}
paging = {{ set = {{ "/query/offset" = "{{{{offset}}}}" }}, size = 20 }}
inputs = [{{ name = "holder", set = {{ "/query/q" = "{{{{value}}}}" }} }}]
"""


async def test_a_users_source_file_is_asked_for_its_values(tmp_path):
    api = ApiSite()
    async with serve(api.routes) as site:
        told = Instructions(sources={"a.toml": SOURCE.format(url=site.url())})
        found = await harvest(site.url(), tmp_path, told, render=False)
    assert found.column("licence") == [r["licence"] for r in api.records if "Marsh" in r["holder"]]


async def test_a_source_file_cannot_send_a_mutation(tmp_path):
    async with serve({"/": "<p>Hello"}) as site:
        text = f'page = "{site.url()}"\nkind = "api"\n[api]\nurl = "{site.url("/graphql")}"\n'
        text += """method = "POST"\nbody = '{"query": "mutation { vote }"}'"""
        found = await harvest(site.url(), tmp_path, Instructions(sources={"a": text}), render=False)
    assert "/graphql" not in site.paths and "mutation" in found.sites[0]["stop_reason"]
