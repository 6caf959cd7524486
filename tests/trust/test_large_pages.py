"""Large pages are read in worker processes. One that meets a limit there leaves a gap."""

import os
import signal

import pytest

from smartcrawler.page.document import Document
from smartcrawler.page.parse import parse_page
from smartcrawler.page.results import read_results
from smartcrawler.records import page as record_page
from smartcrawler_extractors import PageLimitError, isolation
from tests.support.harvesting import harvest
from tests.support.register import Register, permits
from tests.support.server import serve

URL = "http://example.org/find"
SAID = (
    *("statements", "total", "total_kind", "shown", "next_request", "has_unusable_next", "pages"),
    *("later_pages", "capped", "says_empty", "confirmations", "complaints", "obstacle"),
    *("larger_page", "exports", "failure", "page"),
)


def large_register(**habits):
    return Register(permits(1100), page_size=500, **habits)


def in_this_process(monkeypatch):
    monkeypatch.setattr(isolation, "_HARMLESS_TAGS", 10**9)


@pytest.mark.parametrize("habits", [{}, {"as_cards": True, "has_links": True}], ids=str)
async def test_workers_give_the_same_table(tmp_path, monkeypatch, habits):
    register = large_register(**habits)
    async with serve(register.routes) as site:
        apart = await harvest(site.url(), tmp_path / "apart")
        in_this_process(monkeypatch)
        here = await harvest(site.url(), tmp_path / "here")
    assert len(apart.records) == 1100
    assert [r["fields"] for r in apart.records] == [r["fields"] for r in here.records]
    assert apart.forms[0]["evidence"] == here.forms[0]["evidence"]


@pytest.mark.parametrize("habits", [{"export": 9999}, {"states_total": False, "cap": 500}], ids=str)
def test_a_large_page_says_the_same_without_a_tree_in_this_process(monkeypatch, habits):
    register = large_register(has_links=True, **habits)
    html = register._page(register._results({}, register.records))
    apart, known = read_results(Document(html, URL)), {"http://example.org/permit?no=P-7000"}
    assert (apart.next_request or apart.page) and "tree" not in vars(apart.document)
    said, skimmed = [getattr(apart, n) for n in SAID], parse_page(html.encode(), URL, known=known)
    in_this_process(monkeypatch)
    here = read_results(Document(html, URL))
    assert said == [getattr(here, name) for name in SAID]
    assert skimmed == parse_page(html.encode(), URL, known=known)


@pytest.mark.parametrize(
    ("limit", "value", "work", "argument", "reason"),
    [
        ("MOST_SECONDS", 0.1, sum, range(10**12), "more than 0.1 s"),
        ("MOST_MEGABYTES", 100, bytearray, 10**9, "for 100 MB"),
    ],
    ids=["time", "memory"],
)
def test_work_past_a_limit_is_refused_and_the_next_is_done(
    monkeypatch, limit, value, work, argument, reason
):
    monkeypatch.setattr(isolation, limit, value)
    with pytest.raises(PageLimitError, match=reason):
        isolation.isolated(work, argument)
    monkeypatch.undo()
    assert isolation.isolated(sum, [1, 2]) == 3


def test_a_worker_that_was_killed_while_idle_is_replaced():
    worker = isolation.isolated(os.getpid)
    os.kill(worker, signal.SIGKILL)
    os.waitid(os.P_PID, worker, os.WEXITED | os.WNOWAIT)
    assert isolation.isolated(os.getpid) not in (worker, os.getpid())


def with_second_page(register, change):
    async def find(request):
        html = await register.find(request)
        return change(html) if request.query.get("page") == "2" else html

    return register.routes | {"/find": find}


@pytest.mark.parametrize("depth", [600, 12_000], ids=["to read", "to parse"])
async def test_a_page_that_is_too_deep_leaves_a_gap(tmp_path, depth):
    register = Register(permits(50), controls=("colour",), states_total=False)
    routes = with_second_page(register, lambda html: html.replace("<main>", "<span>" * depth))
    async with serve(routes) as site:
        (form,) = (await harvest(site.url(), tmp_path)).forms
    assert form["completeness"] == "partial" and form["records"] >= 20


async def test_a_page_that_cannot_be_learnt_from_in_time_leaves_a_gap(tmp_path, monkeypatch):
    def with_no_time(work, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(isolation, "MOST_SECONDS", 0.01)
            return isolation.isolated(sum, range(10**12))

    monkeypatch.setattr(record_page, "isolated", with_no_time)
    register = Register(permits(500), page_size=500, controls=("colour",), states_total=False)
    async with serve(register.routes) as site:
        (form,) = (await harvest(site.url(), tmp_path)).forms
    assert form["completeness"] == "partial"
    assert "takes more than 0.01 s" in form["evidence"]
