"""The generated sites judge the harvest, so their oracle is checked here, through their pages."""

from collections import Counter
from dataclasses import fields
from random import Random

import aiohttp
import pytest

from smartcrawler.domain import Request
from tests.support.generated import generate, oracle, plain, reference
from tests.support.generated.habits import Habits, draw
from tests.support.generated.serving import served
from tests.support.generated.visitor import Visitor

BY_LINKS_ALONE = {"terms": "", "waits": "", "framework": ""}
"""They change how a page is reached, and not what it lists."""


def rows_of(records):
    return [dict(record.cells) for record in records]


def test_a_seed_replays_its_site():
    def transcript():
        site = generate(
            5, fault="", links="changing", method="POST", token="expiring", **BY_LINKS_ALONE
        )
        return [Visitor(site).search(query).body for query in site.widest_queries()]

    assert transcript() == transcript()


def test_every_habit_is_drawn_and_most_sites_have_few():
    drawn = [draw(Random(seed)) for seed in range(1500)]
    for field in fields(Habits):
        assert any(getattr(h, field.name) != field.default for h in drawn), field.name
    assert Counter(h.fault for h in drawn)[""] > 1000


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_the_pages_show_what_the_oracle_says_they_do(first):
    for seed in range(first, first + 30):
        site = generate(seed, fault="", order="name", **BY_LINKS_ALONE)
        sort, size = site.form.orders[-1], site.form.sizes[-1]
        narrow = oracle.queries_for(site, site.records[seed % len(site.records)], True)
        for query in filter(site.form.accepts, [next(site.widest_queries()), *narrow]):
            score = site.score(Visitor(site).rows(query, sort=sort, size=size))
            expected = sum(map(len, oracle.readable(site, query, sort, site.form.largest_size)))
            assert (score.found, score.junk, score.duplicates) == (expected, 0, 0), (seed, query)


def test_what_the_reference_harvest_gets_whole_can_be_whole():
    sites = [generate(seed) for seed in range(150)]
    whole = [s for s in sites if len(reference.best_harvest(s).found) == len(s.records)]
    assert len(whole) > 120
    assert [site.seed for site in whole if not site.can_be_whole] == []


def test_rows_are_scored_whatever_their_columns():
    site = plain(size=30)
    rows = [{f"c{at}": [text] for at, text in enumerate(r.cells.values())} for r in site.records]
    cut, merged = dict(list(rows[0].items())[:2]), {"a": str(rows[1]), "b": str(rows[2])}
    score = site.score([cut, merged, {"a": "No results"}, *rows[3:], rows[5]])
    assert (score.found, score.missing, score.junk, score.duplicates) == (27, 3, 3, 1)


def test_equal_rows_count_as_often_as_the_site_has_them():
    site = plain(equal_rows=True, links="none")
    rows = rows_of(site.records)
    distinct = list({str(row): row for row in rows}.values())
    assert (site.score(rows).missing, site.score(rows).duplicates) == (0, 0)
    assert site.score(distinct).missing == len(rows) - len(distinct) > 0
    assert site.could_show_gap(distinct)
    assert not site.could_show_gap(rows)


@pytest.mark.parametrize(
    ("cap_kind", "totals", "shows"),
    [
        ("silent", "shown", False),
        ("silent", "none", False),
        ("silent", "true", True),
        ("stated", "none", True),
    ],
)
def test_a_day_over_the_cap_shows_only_in_a_total_or_a_notice(cap_kind, totals, shows):
    site = plain(
        name="", menus=(), dates="native", busy_day=True, cap=20, cap_kind=cap_kind, totals=totals
    )
    days = {record.day for record in site.records}
    rows = [row for day in days for row in Visitor(site).rows(((day, day),))]
    assert site.score(rows).missing > 0
    assert not site.can_be_whole
    assert site.could_show_gap(rows) is shows
    assert site.states_true_total is (totals == "true")


def test_blanks_behind_a_required_menu_are_beyond_anyone():
    site = plain(blanks=True, required="menu")
    rows = [row for query in site.widest_queries() for row in Visitor(site).rows(query)]
    assert site.score(rows).missing > 0
    assert not (site.can_be_whole or site.states_true_total or site.could_show_gap(rows))
    assert plain(blanks=True).can_be_whole


def test_a_failing_part_is_an_obstacle_only_when_it_must_be_asked():
    site = plain(fault="failing_part", required="menu")
    rows = [row for query in site.widest_queries() for row in Visitor(site).rows(query)]
    assert not site.can_be_whole
    assert site.could_show_gap(rows)
    assert plain(fault="failing_part").can_be_whole


def test_fewest_requests_are_the_form_and_the_pages():
    assert plain(size=120, page_size=20).fewest_requests == 1 + 6
    assert plain(size=120, page_size=20, size_menu="honoured").fewest_requests == 1 + 2
    assert plain(required="name", min_letters=2).fewest_requests > 26 * 26


def test_a_broken_page_ends_in_a_row_once():
    site = plain(fault="broken_page")
    answers = [Visitor(site).search((None, None)) for _ in range(10)]
    assert Counter((a.status, a.body.endswith(b"</html>")) for a in answers) == {
        (200, True): 9,
        (200, False): 1,
    }


def test_a_token_is_lost_with_the_visit():
    site = plain(method="POST", token="lasting")
    token = site.answer(Request(site.url)).body.split(b'value="')[1].split(b'"')[0]
    body = site.form.names["token"].encode() + b"=" + token
    assert b"<table" in site.answer(Request(site.url, "POST", body)).body
    site.new_visit()
    assert b"expired" in site.answer(Request(site.url, "POST", body)).body


async def test_a_site_can_be_served_on_a_socket():
    site = plain()
    expected = plain().answer(Request(site.url)).body
    async with served(site), aiohttp.ClientSession() as client, client.get(site.url) as response:
        assert await response.read() == expected
    assert site.requests == 1
