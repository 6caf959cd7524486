"""Steering crawls through the API."""

import json
from contextlib import closing
from http.client import HTTPConnection

from tests.service.daemon import PATIENCE, eventually
from tests.service.sites import Stalling
from tests.support.command import smartcrawler
from tests.support.register import Register, permits


def searches(site):
    return [path for path in site.paths if path.startswith("/find")]


def test_a_crawl_gives_its_sites_forms_queries_and_records(daemon, harvested):
    assert daemon.get(harvested)["totals"] | {"requests": 0} == {
        "requests": 0,
        "sites": 1,
        "forms": 1,
        "records": 45,
    }
    [site], [form] = daemon.all(f"{harvested}/sites"), daemon.all(f"{harvested}/forms")
    assert (site["rank"], site["deep"], form["status"], form["coverage"]) == (1, True, "done", 1)
    queries = daemon.all(f"{harvested}/forms/{form['id']}/queries", limit=1)
    assert sum(query["new"] for query in queries) == 45
    records = daemon.all(f"{harvested}/records", limit=7)
    assert [r["fields"]["permit_no"] for r in records] == [p["number"] for p in permits(45)]
    page = daemon.get(f"{harvested}/pages/{records[-1]['page']}")
    assert records[-1].items() <= page["records"][-1].items()


def test_pause_stops_requests_and_resume_finishes(daemon, new_site):
    register = Stalling(permits(45))
    site = new_site(register.routes)
    name = daemon.start(site.url())
    eventually(register.reached.is_set)
    assert daemon.send("POST", f"{name}/refresh").error[0] == 409
    assert daemon.send("POST", f"{name}/pause").json["state"] == "paused"
    asked = len(site.log)
    register.release.set()
    daemon.finished(daemon.start(new_site().url()))  # time passes
    assert len(site.log) == asked
    daemon.send("POST", f"{name}/resume")
    assert daemon.finished(name)["totals"]["records"] == 45


def test_seeds_join_a_running_crawl_while_its_progress_streams_and_the_cli_reads(daemon, new_site):
    register = Stalling(permits(45))
    name = daemon.start(new_site(register.routes).url(), name="growing")
    eventually(register.reached.is_set)
    added = daemon.send("POST", f"{name}/seeds", {"seeds": [new_site().url(), "ftp://x"]}).json
    assert added["state"] == "running"
    assert "line 2" in added["warnings"][0]
    eventually(lambda: daemon.get(name)["totals"]["records"] >= 45)
    reading = ("--dir", daemon.dir, "--format", "jsonl")
    assert len(smartcrawler("sites", *reading, "--crawl", name).rows) == 2
    assert "growing" in smartcrawler("sites", *reading, "--crawl", "other").err
    with closing(HTTPConnection(daemon.address, timeout=PATIENCE)) as connection:
        connection.request("GET", f"/api/crawls/{name}/events")
        sent = (json.loads(one[5:]) for one in connection.getresponse() if one.startswith(b"data:"))
        events = [next(sent)]
        register.release.set()
        events += sent
    assert (events[0]["state"], events[-1]["state"]) == ("running", "finished")
    assert events[-1]["totals"]["records"] == events[-1]["timeline"][-1]["records"] == 90


def test_cancelling_is_final_and_keeps_the_records(daemon, new_site):
    register = Stalling(permits(45))
    site = new_site(register.routes)
    name = daemon.start(site.url())
    eventually(register.reached.is_set)
    assert daemon.send("POST", f"{name}/cancel").json["state"] == "cancelled"
    register.release.set()
    assert daemon.send("POST", f"{name}/resume").error[0] == 409
    assert daemon.send("POST", f"{name}/seeds", {"seeds": [site.url()]}).error[0] == 409
    assert len(daemon.all(f"{name}/records")) == 20


def test_two_crawls_share_one_hosts_pace_and_robots_file(daemon, new_site):
    site = new_site()
    names = [daemon.start(site.url(), delay=0.2, max_pages=4) for _ in range(2)]
    assert [daemon.finished(name)["totals"]["requests"] for name in names] == [4, 4]
    assert site.paths.count("/robots.txt") == 1
    assert site.log[-1].at - site.log[0].at >= 0.2 * (len(site.log) - 2)


def test_a_form_is_submitted_only_once_approved(daemon, new_site):
    wanted, unwanted = new_site(), new_site()
    name = daemon.start(wanted.url(), unwanted.url(), approve_first=True)
    assert len(daemon.finished(name)["status"]["needs_you"]) == 2
    daemon.send("POST", f"{name}/refresh")
    daemon.finished(name)
    assert searches(wanted) == searches(unwanted) == []
    for form in daemon.all(f"{name}/forms", status="awaiting approval"):
        decision = {"approved": form["page"] == wanted.url()}
        assert daemon.send("PUT", f"{name}/forms/{form['id']}/approval", decision).status == 200
    assert daemon.finished(name)["totals"]["records"] == 45
    assert searches(unwanted) == []


def test_approval_also_holds_the_forms_found_before_it_was_asked_for(daemon, new_site):
    site = new_site()
    name = daemon.finished(daemon.start(site.url(), harvest=False))["name"]
    daemon.send("PUT", f"{name}/options", {"approve_first": True})
    daemon.finished(name)
    assert searches(site) == []
    daemon.send("PUT", f"{name}/options", {})
    assert daemon.finished(name)["totals"]["records"] == 45


def test_a_scheduled_refresh_feeds_what_is_new_changed_and_gone(daemon, new_site):
    register = Register(permits(45))
    name = daemon.finished(daemon.start(new_site(register.routes).url()))["name"]
    changed, gone = register.records[3], register.records.pop(5)
    was, changed["holder"] = changed["holder"], "Someone Else"
    register.records.append(register.records[0] | {"number": "P-1", "holder": "Newcomer"})
    assert daemon.send("PUT", f"{name}/options", {"refresh_every": 1}).status == 200
    eventually(lambda: daemon.get(name)["status"]["refreshes"] >= 2)
    daemon.send("POST", f"{name}/pause")
    feed = daemon.all(f"{name}/changes", limit=1)
    assert sorted((c["change"], c["record"]["fields"]["permit_no"]) for c in feed) == [
        ("changed", changed["number"]),
        ("gone", gone["number"]),
        ("new", "P-1"),
    ]
    assert [c["before"]["holder"] for c in feed if c["change"] == "changed"] == [was]
    assert daemon.all(f"{name}/changes", since=feed[0]["sequence"]) == feed[1:]
    assert daemon.all(f"{name}/changes", newest_first="true", limit=2) == feed[::-1]


def test_marking_a_rejected_site_relevant_has_it_harvested(daemon, new_site):
    register = new_site()
    page = f'<title>Glaciers</title><p>Glaciers and ice. <a href="{register.url()}">A register</a>'
    name = daemon.start(new_site({"/": page}).url(), topic="glaciers, ice")
    assert daemon.finished(name)["totals"]["records"] == 0
    host = register.origin.removeprefix("http://")
    assert daemon.send("PUT", f"{name}/sites/{host}/mark", {"relevant": True}).status == 204
    assert daemon.finished(name)["totals"]["records"] == 45
    best = daemon.all(f"{name}/sites")[0]
    assert (best["site"], best["relevant"], best["marked"]) == (host, True, True)


def test_a_taught_wrapper_reads_the_archive_offline_and_outlasts_a_refresh(daemon, new_site):
    site, truth = new_site(), permits(45)
    name = daemon.finished(daemon.start(site.url()))["name"]
    page, asked = f"{name}/pages/{daemon.all(f'{name}/records')[0]['page']}", len(site.log)
    absent = {"examples": [{"id": "nowhere on the page"}]}
    assert "not on the page" in daemon.send("POST", f"{page}/teach", absent).error[1]
    lesson = {"examples": [{"id": truth[1]["number"], "who": truth[1]["holder"]}]}
    before = [record["fields"] for record in daemon.all(f"{name}/records")]
    wanted = [one | {"id": one["permit_no"], "who": one["holder"]} for one in before]
    assert daemon.send("POST", f"{page}/preview", lesson).json["records"] == wanted[:20]
    assert daemon.send("POST", f"{page}/teach", lesson).json["records"] == 45
    assert [record["fields"] for record in daemon.all(f"{name}/records")] == wanted
    assert len(site.log) == asked
    daemon.send("POST", f"{name}/refresh")
    assert daemon.finished(name)["status"]["refreshes"] == 1
    assert [record["fields"] for record in daemon.all(f"{name}/records")] == wanted
