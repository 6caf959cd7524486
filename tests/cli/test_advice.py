"""The commands that a crawl with no records ends with, and the totals of one that is resumed."""

import shlex

import pytest

from smartcrawler.cli import progress
from tests.support.command import LOOPBACK, in_background, smartcrawler
from tests.support.register import Register, permits
from tests.support.server import serve


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with in_background(serve(Register(permits(45)).routes)) as served:
        yield served


def follow(advice, outcome):
    (line,) = (line for line in outcome.err.splitlines() if line.startswith(advice))
    commands = line.removeprefix(advice).split(" && ")
    return [smartcrawler(*shlex.split(command)[1:]) for command in commands][-1]


def test_a_search_off_the_topic_is_harvested_by_the_advice(site):
    first = smartcrawler("crawl", site.url(), "--topic", "volcanoes", *LOOPBACK)
    assert f"The search at {site.url()} seems to be off the topic." in first.err
    second = follow("Mark it as relevant:", first).err
    assert "45 records" in second
    assert "Why there are no records" not in second


def test_a_search_outside_the_scope_is_harvested_by_the_advice(site):
    with in_background(
        serve({"/": f'<a href="{site.url()}">Search the permit database</a>'})
    ) as home:
        flags = ["--scope", f"127.0.0.1:{home.port}", *LOOPBACK[2:]]
        first = smartcrawler("crawl", home.url(), *flags)
        assert site.log == []
        assert "45 records" in follow("Add that site:", first).err


def test_a_site_marked_as_off_the_topic_stays_shut_to_a_new_seed(site):
    smartcrawler("crawl", site.url(), "--no-harvest", *LOOPBACK)
    assert smartcrawler("correct", "--irrelevant", site.url()).code == 0
    site.log.clear()
    again = smartcrawler("crawl", site.url("/find?q=roofing"))
    assert site.log == []
    assert "you marked it as off the topic" in again.err
    assert "45 records" in follow("Mark it as relevant:", again).err


def test_a_resumed_crawl_counts_on_from_what_it_had(site, monkeypatch):
    smartcrawler("crawl", site.url(), "--max-pages", 4, *LOOPBACK)
    [had] = smartcrawler("status", "-f", "jsonl").rows
    assert 0 < had["records"] < 45
    monkeypatch.setattr(progress, "LOG_TOTALS_EVERY", 0.01)
    lines = smartcrawler("crawl", "--max-pages", 100, "--delay", 0.05).err
    assert f"1 site, 1 search form, {had['records']} records" in lines
    assert "1 site, 1 search form, 45 records" in lines
