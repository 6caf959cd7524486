"""Crawls that version 0.1.0 made, in a folder and in PostgreSQL, open whole and go on.

`finished` harvested `permits(30)` with their own pages, and was refreshed once the register had
become `AMENDED`. `listed.jsonl` is what 0.1.0 then listed. `half-done` stopped after one page.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import postgres
from tests.support.command import in_background, smartcrawler
from tests.support.register import Register, permits
from tests.support.server import serve

FORMATS = Path(__file__).with_name("formats")
LISTED = [json.loads(line) for line in (FORMATS / "listed.jsonl").read_text().splitlines()]
FIRST, _, *OTHERS = permits(30)
NEWCOMER = OTHERS[3] | {"number": "P-9999", "holder": "Newcomer"}
AMENDED = [FIRST | {"trade": "thatching"}, *OTHERS, NEWCOMER]


def restored(db, name):
    postgres.sql(db, (FORMATS / "postgres" / f"{name}.sql").read_text())
    postgres.disconnect(db)
    return ["--db", db]


@pytest.fixture(params=["folder", "postgres", "folder moved to postgres"])
def finished(request, tmp_path, monkeypatch):
    """The flags that name it."""
    monkeypatch.chdir(tmp_path)
    if request.param == "postgres":
        return restored(request.getfixturevalue("empty_db"), "finished")
    folder = ["--dir", shutil.copytree(FORMATS / "finished", tmp_path / "crawl")]
    if request.param == "folder":
        return folder
    db = ["--db", request.getfixturevalue("empty_db")]
    assert smartcrawler("move", *folder, *db).code == 0
    return db


@pytest.fixture
def register(monkeypatch):
    """The crawl's server is gone, and a proxy can stand in for it whatever its port was."""
    register = Register(list(AMENDED), has_links=True)
    with in_background(serve(register.routes)) as site:
        monkeypatch.setenv("SMARTCRAWLER_PROXY", site.url())
        yield register


def rows(*command):
    return smartcrawler(*command, "--format", "jsonl").rows


def records(place):
    return [{name: row[name] for name in LISTED[0]} for row in rows("records", *place)]


def changes(place):
    return sorted(
        (r["change"], r["fields"]["permit_no"]) for r in rows("records", "--changes", *place)
    )


def crawl(*flags):
    done = smartcrawler("crawl", *flags)
    assert done.code == 0, done.err


def test_its_records_changes_and_archive_are_all_there(finished):
    assert records(finished) == LISTED
    assert changes(finished) == [("changed", "P-7000"), ("gone", "P-7007"), ("new", "P-9999")]
    (form,) = rows("forms", *finished)
    assert (form["completeness"], form["records"]) == ("unknown", 30)
    assert smartcrawler("reextract", *finished).code == 0
    assert [row["fields"] for row in records(finished)] == [row["fields"] for row in LISTED]


def test_a_refresh_proves_it_complete_and_lists_only_true_changes(finished, register):
    register.records[5] = register.records[5] | {"county": "Yew"}
    gone = register.records.pop(9)
    crawl("--refresh", "--require-complete", *finished)
    assert changes(finished) == [("changed", AMENDED[5]["number"]), ("gone", gone["number"])]
    assert [row["fields"]["fee"] for row in records(finished)] == [
        row["fields"]["fee"] for row in LISTED if row["fields"]["permit_no"] != gone["number"]
    ]


def test_a_half_done_crawl_in_postgres_carries_on(empty_db, register, tmp_path):
    place = [*restored(empty_db, "half-done"), "--dir", tmp_path]
    register.records[:] = permits(30)
    assert [(f["completeness"], f["records"]) for f in rows("forms", *place)] == [("partial", 20)]
    crawl("--max-pages", 100, "--require-complete", *place)
    numbers = [row["fields"]["permit_no"] for row in records(place)]
    assert numbers == [record["number"] for record in permits(30)]
