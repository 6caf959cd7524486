"""`learn`, `extract`, `evaluate` and `diagram`, run as a user runs them."""

import asyncio
import csv
import json
import sys

import pytest

from smartcrawler.cli.main import run
from tests.support.example_pages import BOOKS, OTHER_BOOKS, book_page, page, table
from tests.support.server import serve


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, books in (("a", BOOKS), ("b", OTHER_BOOKS)):
        (tmp_path / f"{name}.html").write_text(book_page(books), encoding="utf-8")
    (tmp_path / "a.csv").write_text("title,price\nDune,9.50\n")

    def invoke(line, code=0):
        monkeypatch.setattr(sys, "argv", ["smartcrawler", *line.split()])
        with pytest.raises(SystemExit) as done:
            run()
        output = capsys.readouterr()
        assert done.value.code == code, output.err
        return output

    return invoke


def fields(output):
    return [json.loads(line)["fields"] for line in output.out.splitlines()]


def test_one_spreadsheet_row_becomes_a_wrapper_and_then_a_table(command):
    said = command("learn a.csv -o w.json").err
    assert "finds 4 records on 1 example page: title in 4, price in 3" in said
    assert command("extract b.html --wrapper w.json -f csv").out.splitlines() == [
        "title,price,source",
        "Ulysses,,b.html",
        "SICP,41.00,b.html",
        "Beloved,8.00,b.html",
    ]
    assert "Beloved" in command("extract b.html -w w.json").out
    assert "--> (price)" in command("diagram w.json").out


def test_with_no_wrapper_the_records_are_discovered_and_the_wrapper_can_be_kept(command, tmp_path):
    rows = [["Ann Lee", "Leeds"], ["=1+2", "Oslo"], ["Bo Wu", "Ely"]]
    (tmp_path / "t.html").write_text(table(["Name", "Source"], rows))
    found = fields(command("extract t.html -f jsonl --save-wrapper w.json"))
    assert [list(record.values()) for record in found] == rows
    command("extract t.html -w w.json -o out.csv")
    lines = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert len({name.lower() for name in lines[0]}) == 3
    assert lines[2] == ["'=1+2", "Oslo", "t.html"]


async def test_pages_may_be_addresses(command, tmp_path):
    (tmp_path / "v.csv").write_text("title,by\nDune,/by\n")
    async with serve({"/a": book_page(BOOKS), "/b": book_page(OTHER_BOOKS)}) as site:
        allow = "--allow-net 127.0.0.1/32"
        await asyncio.to_thread(command, f"learn v.csv --page {site.url('/a')} -o w.json {allow}")
        output = await asyncio.to_thread(
            command, f"extract {site.url('/b')} -w w.json -f jsonl {allow}"
        )
    assert fields(output)[0] == {"title": "Ulysses", "by": site.url("/by")}


def test_a_page_that_does_not_fit_is_named_and_the_others_are_kept(command, tmp_path):
    (tmp_path / "c.html").write_text("<p>Too many requests")
    command("learn a.csv -o w.json")
    output = command("extract c.html b.html -w w.json -f jsonl")
    assert len(fields(output)) == 3
    assert "c.html: the page does not fit the wrapper: it looks like a block page" in output.err
    assert "block page" in command("extract c.html -w w.json", code=1).err


def test_a_failure_is_one_line_and_leaves_the_old_wrapper(command, tmp_path):
    (tmp_path / "w.json").write_text("old")
    (tmp_path / "a.csv").write_text("title,price\nDune,9.5\nDunne,\n")
    error = command("learn a.csv -o w.json", code=2).err
    assert error.count("\n") == 1
    assert "'Dunne' is not on the page; the nearest text is 'Dune'" in error
    assert (tmp_path / "w.json").read_text() == "old"
    assert "w.json is not a wrapper" in command("extract a.html -w w.json", code=2).err
    (tmp_path / "prose.html").write_text(page("<p>Nothing to list.</p>"))
    assert "no records found" in command("extract prose.html", code=1).err


def test_evaluate_scores_each_learner_and_attribute(command, tmp_path):
    for name, books in (("a", BOOKS), ("b", OTHER_BOOKS)):
        (tmp_path / f"{name}.json").write_text(json.dumps(books))
    rows = [json.loads(line) for line in command("evaluate . -f jsonl").out.splitlines()]
    assert [(row["learner"], row["attribute"]) for row in rows] == [
        (learner, attribute)
        for learner in ("default", "nlr", "sm", "ft")
        for attribute in ("title", "author", "price", "(all)")
    ]
    assert (rows[3]["precision"], rows[3]["recall"], rows[3]["f1"]) == (1, 1, 1)
    assert "Seconds to learn" in command("evaluate . --learner NLR").out
    assert "at least 2 pages" in command("evaluate a.json", code=2).err
