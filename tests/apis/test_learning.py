"""What two calls show of a pager, in the spellings of real clients."""

import json

import pytest

from smartcrawler.domain import Request, Response
from smartcrawler.page.forms.safety.script_requests import veto_request
from smartcrawler.page.holders import has_holder
from smartcrawler.sources.json_api.answers import Answer, rows_text
from smartcrawler.sources.json_api.description import Api, Call
from smartcrawler.sources.json_api.learning.lists import Listing, shown_list
from smartcrawler.sources.json_api.learning.paging import paging_between
from smartcrawler.sources.json_api.learning.totals import total_of

URL = "http://api.test/rows"
ROWS = [{"id": 100 + 7 * n, "name": f"Name{n:02}x", "sort": [n, "k"]} for n in range(20)]


def listing(call, rows=ROWS[:10], **beside):
    call = Call(url=URL + call) if isinstance(call, str) else Call(url=URL, **call)
    body = json.dumps({"rows": rows} | beside).encode()
    return Listing(Answer(call, Response(call.url, 200, {}, body, 0)), "/rows")


@pytest.mark.parametrize(
    ("first", "second", "patch"),
    [
        ("?draw=1&start=0&length=10", "?draw=2&start=10&length=10", ["{{offset}}", "{{size}}"]),
        ("", "?strona=2", ["{{page}}"]),
        ("/page/1", "/page/2", ["{{page}}"]),
        ("?_start=0&_end=10", "?_start=10&_end=20", ["{{offset}}", "{{end}}"]),
        ("?range=[0,9]", "?range=[10,19]", ["{{offset}}", "{{last}}"]),
        ("?startrow=1", "?startrow=11", ["{{row}}"]),
        ("?limit=10", "?limit=20", ["{{size}}"]),
        ("?n=10", "?n=10&after_id=163", ["{{cursor}}", "{{size}}"]),
        ({"headers": {"range": "0-9"}}, {"headers": {"range": "10-19"}}, ["{{offset}}-{{last}}"]),
        (
            {"body": '{"query": "{a(first: 10, skip: 0) {b}}"}'},
            {"body": '{"query": "{a(first: 10, skip: 10) {b}}"}'},
            ["{a(first: {{size}}, skip: {{offset}}) {b}}"],
        ),
        ({"body": "{}"}, {"body": '{"search_after": [9, "k"]}'}, ["{{cursor}}"]),
    ],
)
def test_the_pager_is_what_changes_between_two_pages(first, second, patch):
    paging = paging_between(listing(first), listing(second, ROWS[10:]))
    assert sorted(paging.set.values()) == sorted(patch)


@pytest.mark.parametrize(
    ("beside", "place"),
    [
        ({"recordsTotal": 900, "recordsFiltered": 400}, "/recordsFiltered"),
        ({"total": 40, "records": 400}, "/records"),
        ({"totalPages": 40, "meta": {"totalElements": 400}}, "/meta/totalElements"),
        ({"count": 10}, None),
    ],
)
def test_the_total_is_no_count_of_pages_or_of_one_page(beside, place):
    total = total_of([listing("", **beside)])
    assert (total and total.at) == place


def test_the_data_is_the_list_that_the_page_shows():
    facets = [{"value": f"Town{n}", "count": 30 + n} for n in range(30)]
    batch = listing("", results=[{"hits": ROWS[10:], "facets": facets}])
    shown = " ".join(f"{row['id']} {row['name']}" for row in ROWS[10:])
    assert shown_list([batch.answer], f"Town1 31 Town2 32 {shown}").pointer == "/results/0/hits"
    assert shown_list([batch.answer], "Welcome") is None


def test_a_file_of_which_a_page_shows_a_line_beside_its_hits_is_not_its_table():
    answers, rows = [listing("").answer], [f"{row['id']} {row['name']}" for row in ROWS[:10]]
    hits = " ".join(f"Chapter {n} of the handbook" for n in range(40))
    assert not shown_list(answers, f"{' '.join(rows[:3])} {hits}").fills_its_page
    assert shown_list(answers, f"Search the register {' '.join(rows)}").fills_its_page


def test_what_a_server_adds_for_one_query_is_no_part_of_a_record():
    rows = [
        {"cursor": "abc", "node": {"name": "Ada", "__typename": "Person"}},
        {"name": "Ada", "_highlightResult": {"name": "<em>A</em>da"}},
        {"_id": "1", "_score": "0.3", "_source": {"name": "Ada"}},
    ]
    read = json.loads(rows_text(Api(url=URL), rows))
    assert read == [{"name": "Ada"}, {"name": "Ada"}, {"_id": "1", "name": "Ada"}]


def test_a_feature_is_its_values_and_its_shape():
    point = {"type": "Point", "coordinates": ["1.5", "2"]}
    rows = [
        {"type": "Feature", "properties": {"name": "Ada"}, "geometry": point},
        {"attributes": {"name": "Ely"}, "geometry": {"rings": [[["1", "2"], ["3", "4"]]]}},
    ]
    assert json.loads(rows_text(Api(url=URL), rows)) == [
        {"name": "Ada", "geometry": {"x": "1.5", "y": "2"}},
        {"name": "Ely", "geometry": "rings [[[1,2],[3,4]]]"},
    ]


@pytest.mark.parametrize(
    ("path", "body", "is_sent"),
    [
        ("/api/token", {"client": "web"}, True),
        ("/auth/guest", {}, True),
        ("/api/token", {"username": "ada"}, False),
        ("/api/token", {"password": "x"}, False),
        ("/push/save-token", {}, False),
    ],
)
def test_a_page_may_get_a_visitors_token_but_not_log_in(path, body, is_sent):
    request = Request(f"http://api.test{path}", "POST", json.dumps(body).encode())
    assert (veto_request(request) is None) == is_sent


def test_a_mutation_is_not_sent_by_get_either():
    assert "mutation" in veto_request(Request(f"{URL}?query=mutation%7Bvote%7D"))


@pytest.mark.parametrize(
    ("body", "is_holder"),
    [
        ('<div id="myGrid"></div>', True),
        ("<table><thead><tr><th>Name</th></tr></thead></table>", True),
        ('<div class="results"><p>Loading...</p></div>', True),
        ('<div class="search-suggestions"></div><div class="clearfix"></div>', False),
    ],
)
def test_only_a_page_with_a_place_for_records_is_worth_a_browser(body, is_holder):
    assert has_holder(f"{body}<script src=a.js></script>") == is_holder
    assert not has_holder(body)
