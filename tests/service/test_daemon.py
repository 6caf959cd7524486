"""The process: signals, restarts, batch runs' directories, and deleting."""

import signal
import sqlite3
from contextlib import closing

import pytest

from smartcrawler.store.schema import metadata
from tests.service.daemon import eventually, serving
from tests.service.sites import Stalling
from tests.support.command import in_background, smartcrawler
from tests.support.register import Register, permits
from tests.support.server import serve


def test_it_carries_on_after_sigterm_and_after_a_kill(tmp_path):
    register = Stalling(permits(45))
    with in_background(serve(register.routes)) as site:
        with serving(tmp_path, [site.url()]) as daemon:
            name = daemon.start(site.url(), name="long")
            eventually(register.reached.is_set)
            daemon.send("POST", f"{daemon.start(site.url(), name='held', max_pages=1)}/pause")
            daemon.process.send_signal(signal.SIGTERM)
            assert daemon.process.wait(90) == 0
            assert {"long"} <= {line.get("crawl") for line in daemon.log}
            assert daemon.log[-1]["message"] == "stopped"
        asked = len(site.log)
        with serving(tmp_path, [site.url()]):
            eventually(lambda: len(site.log) > asked)
        register.release.set()
        with serving(tmp_path, [site.url()]) as daemon:
            assert daemon.finished(name)["totals"]["records"] == 45
            assert daemon.get("held")["state"] == "paused"


def test_it_opens_a_batch_run_within_that_runs_scope_and_deletes_every_trace(tmp_path):
    register = Register(permits(45))
    with in_background(serve(register.routes)) as site, in_background(serve()) as other:
        host = site.origin.removeprefix("http://")
        flags = ("--scope", host, "--allow-net", "127.0.0.1", "--delay", "0", "--max-pages", "4")
        assert smartcrawler("crawl", site.url(), "--dir", tmp_path, *flags).code == 0
        with serving(tmp_path, [site.url(), other.url()]) as daemon:
            assert daemon.get("default")["state"] == "paused"
            refusal = daemon.send("POST", "default/seeds", {"seeds": [other.url()]})
            assert host in refusal.error[1]
            assert daemon.get("default")["options"]["max_pages"] == 4
            daemon.send("PATCH", "default/options", {"max_pages": None})
            daemon.send("POST", "default/resume")
            assert daemon.finished("default")["totals"]["records"] == 45
            register.records.pop()
            daemon.send("POST", "default/refresh")
            assert daemon.finished("default")["status"]["gone"] == 1
            kept = daemon.finished(daemon.start(site.url()))["name"]

            assert daemon.send("DELETE", "default").status == 204
            assert daemon.send("GET", "default").error[0] == 404
            records = daemon.all(f"{kept}/records")
            assert len(records) == 44
            assert daemon.send("GET", f"{kept}/pages/{records[0]['page']}/html").status == 200
            assert len(smartcrawler("records", "--dir", tmp_path, "-f", "jsonl").rows) == 44
            daemon.send("DELETE", kept)
    with closing(sqlite3.connect(tmp_path / "crawl.sqlite")) as database:
        left = {t for t in metadata.tables if database.execute(f"SELECT 1 FROM {t}").fetchall()}
    assert left <= {"hosts", "robots"}
    assert list((tmp_path / "archive").iterdir()) == []


@pytest.mark.parametrize("table", ["records", "crawls"], ids=["in a crawl", "in a command"])
def test_it_exits_with_the_cause_when_it_can_no_longer_store(tmp_path, table):
    with (
        in_background(serve(Register().routes)) as site,
        serving(tmp_path, [site.url()]) as daemon,
        closing(sqlite3.connect(tmp_path / "crawl.sqlite")) as database,
    ):
        database.execute(
            f"CREATE TRIGGER no_room BEFORE INSERT ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
        )
        daemon.ask("POST", "/api/crawls", {"seeds": [site.url()]})
        assert daemon.process.wait(90) == 1
        assert "the disk is full" in daemon.log[-2]["message"]


def test_a_taken_port_or_directory_is_named(daemon, tmp_path):
    port = daemon.address.partition(":")[2]
    with (
        pytest.raises(AssertionError, match=r"in use.*--port"),
        serving(tmp_path, [], "--port", port),
    ):
        pass
    with pytest.raises(AssertionError, match="another SmartCrawler"), serving(daemon.dir, []):
        pass
