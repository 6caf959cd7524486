"""Files of an earlier version still open, and the public surface changes only on purpose."""

import inspect
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import typer

import smartcrawler
import smartcrawler_extractors
from smartcrawler.cli.main import app
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.learn.learnt import import_learnt
from smartcrawler.learn.nbsvm import LinearModel
from smartcrawler.service.routes import crawls, findings, pages, records, server
from smartcrawler.settings import Settings
from tests.service.daemon import serving
from tests.support import command
from tests.support.example_pages import BOOKS
from tests.support.harvesting import harvest, stored
from tests.support.register import Register, permits
from tests.support.server import serve

FORMATS = Path(__file__).with_name("formats")
SURFACE = Path(__file__).with_name("surface.txt")


@pytest.fixture
def old_crawl(tmp_path):
    return shutil.copytree(FORMATS / "crawl", tmp_path / "crawl")


def test_an_old_crawl_is_listed_and_its_archive_is_read_again(old_crawl):
    numbers = [record["number"] for record in permits(40)]
    assert stored(old_crawl).column() == numbers
    assert command.smartcrawler("reextract", "--dir", old_crawl).code == 0
    assert stored(old_crawl).column() == numbers


def test_an_old_crawl_is_searched_and_taught_in_the_console(old_crawl):
    truth = permits(60)[:40]
    with serving(old_crawl, []) as daemon:
        [found] = daemon.all("default/records", search=truth[33]["number"].lower())
        assert found["fields"]["holder"] == truth[33]["holder"]
        before, lesson = daemon.all("default/records"), {"Year": truth[33]["issued"][:4]}
        taught = {"examples": [lesson], "records": [found["id"]]}
        daemon.send("POST", f"default/pages/{found['page']}/teach", taught)
        years = [record["fields"]["Year"] for record in daemon.all("default/records")]
        assert years == [permit["issued"][:4] for permit in truth]
        daemon.send("DELETE", f"default/forms/{found['form']}/lessons/1")
        assert daemon.all("default/records") == before


async def test_an_old_crawl_carries_on_and_refreshes_with_no_false_change(old_crawl):
    (form,) = stored(old_crawl).forms
    async with serve(Register(permits(60)).routes) as site:
        # Its server is gone, and a proxy can stand in for it whatever its port was.
        result = await harvest(form["page"], old_crawl, proxy=site.url())
        again = await harvest(form["page"], old_crawl, Instructions(refresh=True), proxy=site.url())
    assert form["completeness"] == "partial"
    assert (len(result.records), result.form["completeness"]) == (60, "complete")
    assert (again.changes, again.column()) == ([], result.column())


async def test_what_an_old_crawl_called_done_is_not_called_complete(old_crawl):
    with closing(sqlite3.connect(old_crawl / "crawl.sqlite")) as database, database:
        database.execute("UPDATE forms SET status = 'done', total = records")
    (form,) = stored(old_crawl).forms
    assert (form["completeness"], form["coverage"]) == ("unknown", None)
    assert "kept no evidence" in form["evidence"]


def test_an_old_wrapper_model_and_export_of_learning_load():
    wrapper = smartcrawler_extractors.Wrapper.load(FORMATS / "wrapper.json")
    assert wrapper.extract((FORMATS / "page.html").read_text("utf-8")) == BOOKS
    model = LinearModel.load(FORMATS / "model.npz")
    assert model.score({"search"}) > 0 > model.score({"password"})
    assert import_learnt(FORMATS / "learnt.json", []).trained_on == 0


@pytest.mark.parametrize("name", ["crawl", "records", "reextract"])
def test_a_crawl_of_a_newer_version_is_refused_and_no_byte_changes(old_crawl, name):
    def contents():
        files = (file for file in old_crawl.rglob("*") if file.is_file())
        return {file: file.read_bytes() for file in files if file.suffix != ".lock"}

    with closing(sqlite3.connect(old_crawl / "crawl.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = contents()
    assert "from a newer SmartCrawler" in command.smartcrawler(name, "--dir", old_crawl).err
    assert contents() == before


def surface():
    for package in (smartcrawler, smartcrawler_extractors):
        for name in package.__all__:
            member = inspect.unwrap(getattr(package, name))
            parameters = inspect.signature(member).parameters if inspect.isfunction(member) else ()
            yield " ".join((f"{package.__name__}.{name}", *parameters))
    yield from flags(typer.main.get_command(app), "smartcrawler")
    yield from (f"setting {name}" for name in Settings.model_fields)
    routers = [part.router for part in (crawls, findings, pages, records, server)]
    for router in (*routers, server.open_router):
        yield from (f"{method} {route.path}" for route in router.routes for method in route.methods)


def flags(group, prefix):
    yield from (f"{prefix} {option.opts[0]}" for option in group.params)
    for name, part in getattr(group, "commands", {}).items():
        yield from flags(part, f"{prefix} {name}")


def test_no_public_function_flag_setting_or_route_has_gone_or_changed():
    assert set(SURFACE.read_text().splitlines()) - set(surface()) == set()
