"""The whole harvester on generated sites, stopped and resumed at random.

`python -m benchmarks.generated --show SEED` replays one.
"""

from datetime import date

import pytest

from smartcrawler.harvest.wanted import Wanted
from tests.support.generated import plain
from tests.support.generated_trials import figures, trial
from tests.support.simulation import simulate


@pytest.mark.parametrize("first", range(0, 100, 25))
def test_what_is_said_of_a_table_is_true_and_most_are_whole(first):
    trials = [trial(seed) for seed in range(first, first + 25)]
    untrue = [t.seed for t in trials if t.is_falsely_complete or t.overstates_the_missing]
    assert untrue == []
    assert [t.seed for t in trials if not t.is_clean] == []
    assert figures(trials)["whole, of those that can be"] >= 0.9


EASY_TO_OVERLOOK = [256, 320, 326, 395, 517, 1006, 1381, 1628, 1778, 1788, 2192, 3194, 3206, 3910]
EASY_TO_OVERLOOK += [4170, 4699, 4820, 5097, 5502, 5587, 5598, 5842, 5932, 6362, 11104, 11516]
EASY_TO_OVERLOOK += [12500, 13487, 13584, 13587, 13722, 13910, 14180, 14809]


@pytest.mark.parametrize("seed", EASY_TO_OVERLOOK)
def test_sites_with_a_gap_that_is_easy_to_overlook_are_not_called_complete_without_it(seed):
    assert not trial(seed, terms="", waits="", framework="").is_falsely_complete


def test_a_total_that_is_only_the_cap_is_not_trusted_because_its_list_failed():
    found = trial(264)
    assert found.is_whole
    assert found.requests < 1000


def test_a_total_is_still_owed_after_the_harvest_has_begun_again():
    assert trial(14746).summary.partition(": ")[2].startswith("At least 3 are missing")


def test_a_day_that_always_fails_is_closed_in_on_and_the_rest_is_harvested():
    found = trial(4158, terms="", waits="", framework="")
    assert (found.completeness, found.summary[:8]) == ("partial", "49 of 50")
    assert found.requests < 1000


WHOLE = {
    "a silent cap at any number": {"cap": 73, "cap_kind": "silent", "totals": "shown", "size": 200},
    "a cap just below the size": {"cap": 73, "cap_kind": "silent", "totals": "none", "size": 75},
    "a refusal for too many": {"cap": 50, "cap_kind": "refusal", "dates": "menus"},
    "blank dates that mean last year": {"dates": "bare_text", "default_filter": "last_year"},
    "a tick that hides closed records": {"default_filter": "ticked"},
    "a last day that is left out": {
        "dates": "text",
        "end_excluded": True,
        "cap": 20,
        "cap_kind": "silent",
        "totals": "none",
    },
    "a page that breaks off": {"fault": "broken_page"},
    "an outage": {"fault": "outage", "links": "changing"},
    "an order that shifts": {"order": "unstable"},
    "equal rows": {"equal_rows": True, "links": "none"},
    "recent additions in place of hits": {"recent": "same_layout", "required": "name"},
    "blanks that no menu reaches": {"blanks": True, "cap": 40, "cap_kind": "stated"},
    "terms that lapse": {"terms": "tick", "method": "POST", "token": "expiring"},
    "a page that asks to wait": {"waits": "header"},
    **{
        f"the pager of {name}": {"method": "POST", "pager": "postback", "framework": name}
        | {"size": 250, "page_size": 10, "menus": (), "name": "exact", "totals": "none"}
        for name in ("telerik", "faces", "primefaces")
    },
    "a page size that is cut down": {"size_menu": "cut", "pager": "offset", "size": 300},
}


@pytest.mark.parametrize("habits", WHOLE.values(), ids=WHOLE)
def test_each_record_comes_once_in_spite_of(habits):
    site = plain(**habits)
    memory = simulate(site)
    score = site.score(memory.rows)
    assert (score.missing, score.junk, score.duplicates) == (0, 0, 0)
    assert memory.verdict.completeness != "partial"


def test_a_day_over_the_cap_is_named_with_the_number_that_is_missing():
    site = plain(name="", menus=(), dates="native", busy_day=True, cap=20, cap_kind="stated")
    memory = simulate(site)
    missing = site.score(memory.rows).missing
    assert memory.verdict.completeness == "partial"
    assert memory.verdict.evidence.startswith(f"At least {missing} ")


def test_a_part_that_always_fails_is_never_taken_for_empty():
    memory = simulate(plain(fault="failing_part", required="menu"))
    assert memory.verdict.completeness == "partial"


@pytest.mark.parametrize("dates", ["native", "text", "bare_text", "boxes", "menus"])
@pytest.mark.parametrize("end_excluded", [False, True])
def test_from_and_to_give_just_those_days_in_any_kind_of_range(dates, end_excluded):
    site = plain(dates=dates, end_excluded=end_excluded)
    days = sorted(record.day for record in site.records)
    since, until = days[20], days[70]
    memory = simulate(site, wanted=Wanted(since=since, until=until))
    missing = set(site.score(memory.rows).missing_records)
    assert missing == {record for record in site.records if not since <= record.day <= until}
    assert memory.verdict.evidence.startswith(f"All {len(memory.rows)} that were asked for")


def test_days_on_which_nothing_happened_give_no_records_and_no_other_search():
    site = plain(dates="native")
    memory = simulate(site, wanted=Wanted(since=date(1950, 1, 1), until=date(1950, 12, 31)))
    assert memory.rows == []
    assert all(run.query.spans for run in memory.runs.values())
