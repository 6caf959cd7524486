"""The daemon on PostgreSQL, with a worker in a process of its own."""

import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.service.daemon import eventually, serving
from tests.service.sites import Stalling
from tests.support.command import PROGRAM, in_background, smartcrawler
from tests.support.postgres import sql
from tests.support.register import Register, permits
from tests.support.server import serve


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda register: stack.enter_context(in_background(serve(register.routes)))


@contextmanager
def worker(db, folder):
    with subprocess.Popen([*PROGRAM, "worker", "--db", db, "--quiet"], cwd=folder) as process:
        try:
            yield process
        finally:
            process.kill()


def at_work(db):
    return sql(db, "SELECT count(*) FROM workers")[0][0]


def numbers(daemon, name):
    return sorted(row["fields"]["permit_no"] for row in daemon.all(f"{name}/records"))


def test_crawls_take_turns_and_workers_obey_the_console(db, tmp_path, new_site):
    first, second = Stalling(permits(45)), Register(permits(30, seed=1))
    sites = [new_site(first), new_site(second), outside := new_site(Register())]
    urls = [site.url() for site in sites]
    with serving(tmp_path / "new", urls, "--db", db) as daemon, worker(db, tmp_path) as helper:
        daemon.start(urls[0], name="first")
        assert first.reached.wait(60)
        eventually(lambda: at_work(db) == 2)
        daemon.start(urls[1], urls[2], name="second", scope=[urls[1]])
        eventually(lambda: daemon.get("second")["state"] == "queued")
        for command in (["stop"], ["crawl", urls[0]], ["serve", "--port", "0"]):
            refused = subprocess.run(
                [*PROGRAM, *command, "--db", db], capture_output=True, cwd=tmp_path
            )
            assert b"`smartcrawler serve` has postgresql://" in refused.stderr

        assert daemon.send("POST", "first/pause").json["state"] == "paused"
        asked = len(sites[0].log)
        first.release.set()
        daemon.finished("second")
        assert (len(sites[0].log), outside.log) == (asked, [])

        daemon.send("POST", "first/resume")
        daemon.finished("first")
        for name, register in (("first", first), ("second", second)):
            assert numbers(daemon, name) == sorted(row["number"] for row in register.records)
        assert helper.poll() is None, "a daemon's worker waits for its next run"

        assert daemon.send("DELETE", "first").status == 204
        assert sql(db, "SELECT count(*) FROM archived") == sql(
            db, "SELECT count(*) FROM result_pages"
        )
        assert len(smartcrawler("records", "--db", db, "--format", "jsonl").rows) == 30
        assert db.split(":")[2].partition("@")[0] not in str(daemon.log)


def test_a_worker_goes_on_within_the_crawls_scope_when_the_daemon_is_killed(db, tmp_path, new_site):
    register, outside = Stalling(permits(45)), new_site(Register())
    site = new_site(register)
    site.routes["/more"] = f'<a href="{outside.url()}">Permits</a>'
    urls = [site.url(), outside.url()]
    with worker(db, tmp_path):
        with serving(tmp_path, urls, "--db", db) as daemon:
            daemon.start(site.url(), site.url("/more"), name="kept", scope=urls[:1])
            assert register.reached.wait(60)
            eventually(lambda: at_work(db) == 2)
        register.release.set()
        eventually(lambda: sql(db, "SELECT is_over FROM runs") == [(True,)])
    assert sql(db, "SELECT count(*) FROM records") == [(45,)]
    assert outside.log == []
    with serving(tmp_path, urls, "--db", db) as daemon:
        assert daemon.finished("kept")["totals"]["records"] == 45


def test_a_moved_folder_reads_the_same_and_refreshes_on_its_schedule(db, tmp_path, new_site):
    register = Register(permits(45))
    urls = [new_site(register).url(), new_site(Register(permits(5))).url()]

    def readings(daemon):
        [form] = daemon.all("a/forms")
        record = daemon.all("a/records")[0]
        page = record["page"]
        paths = ["sites", "forms", f"forms/{form['id']}", "records", "changes", f"pages/{page}"]
        paths += [f"pages/{page}/html", "export/records?format=csv", "records?search=LE"]
        paths += [f"records?form={form['id']}&sort={name}" for name in record["fields"]]
        paths += [f"forms/{form['id']}/{part}" for part in ("queries", "dates", "source")]
        paths += ["databases", "forms?on_hold=true"]
        paths += [f"forms/{form['id']}/columns", f"refreshes?form={form['id']}"]
        answers = {path: daemon.send("GET", f"a/{path}") for path in paths}
        assert {answer.status for answer in answers.values()} == {200}
        return {path: answer.body for path, answer in answers.items()}

    with serving(tmp_path, urls) as daemon:
        for name, url in zip("ab", urls, strict=True):
            daemon.finished(daemon.start(url, name=name))
        register.records[1]["holder"] = "Earlier"
        daemon.send("POST", "a/refresh")
        daemon.finished("a")
        before, [earlier] = readings(daemon), daemon.all("a/changes")
    assert smartcrawler("move", "--dir", tmp_path, "--db", db).code == 0

    with serving(tmp_path / "empty", urls, "--db", db) as daemon:
        assert readings(daemon) == before
        routes = daemon.ask("GET", "/openapi.json").json["paths"]
        for path in (path.replace("{name}", "b") for path in routes if "get" in routes[path]):
            assert "{" in path or daemon.ask("GET", path).status == 200, path
        record = daemon.all("a/records")[0]
        of_form, year = f"a/forms/{record['form']}", record["fields"]["issued"][:4]
        daemon.send("PUT", f"{of_form}/columns", {"rename": {"Year": "When"}})
        for whole in (False, True):
            lesson = {"examples": [{"Year": year}], "replace": whole}
            assert daemon.send("POST", f"a/pages/{record['page']}/teach", lesson).status == 200
            asked = f"a/export/records?form={record['form']}&filter=Year:{year}&format=json"
            found = [row["values"]["When"] for row in daemon.send("GET", asked).json]
            assert len(found) == sum(row["issued"].startswith(year) for row in register.records)
            assert daemon.send("DELETE", f"{of_form}/lessons/1").status == 200
        daemon.send("PUT", f"{of_form}/columns", {})
        assert readings(daemon) == before
        register.records[0]["holder"] = "Changed"
        daemon.send("PATCH", "a/options", {"refresh_every": 1})
        [later] = eventually(lambda: daemon.all("a/changes", since=earlier["sequence"]))
        assert later["record"]["fields"]["holder"] == "Changed"


def test_a_crawl_with_no_records_says_why_and_obeys_a_mark_and_dates(db, tmp_path, new_site):
    rows = permits(30)
    bare = Register(extra_routes={"/": "Nothing is here."})
    urls = [new_site(Register(rows, controls=("dates",))).url(), new_site(bare).url()]
    with serving(tmp_path, urls, "--db", db) as daemon:
        crawl = daemon.finished(daemon.start(*urls, name="a", topic="lava", approve_first=True))
        causes = {cause["step"]: cause for cause in crawl["status"]["why_no_records"]}
        assert (crawl["ending"], set(causes)) == ("no records", {"mark relevant", "add page"})
        daemon.send("PUT", f"a/sites/{causes['mark relevant']['site']}/mark", {"relevant": True})
        assert daemon.finished("a")["ending"] == "needs you"
        [form] = daemon.all("a/databases")
        dates = {form["id"]: {"from": "2025-01-01"}}
        daemon.send("PATCH", "a/options", {"approve_first": False, "dates": dates})
        assert daemon.finished("a")["ending"] == "done"
        assert numbers(daemon, "a") == [r["number"] for r in rows if r["issued"] >= "2025"]
