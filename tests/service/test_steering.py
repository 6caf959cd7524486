"""Starting and steering crawls in the console, and a database's own page."""

import re
import tomllib
from datetime import timedelta

from tests.service.browser import expect
from tests.service.daemon import serving
from tests.service.sites import Stalling
from tests.support.chromium import needs_chromium
from tests.support.register import LATEST, Register, permits

pytestmark = needs_chromium


def state(page):
    return page.locator("main h1 + [role=status]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_mistake_is_shown_at_its_field_and_pasted_sites_are_kept(page, daemon):
    page.goto(f"{daemon.url}#/new")
    sites, ready = page.get_by_label("Sites to start from"), page.get_by_label("Ready-made")
    ready.select_option(index=1)
    first = sites.input_value()
    ready.select_option(index=2)
    assert "" != sites.input_value() != first
    sites.fill("http://127.0.0.1:1/")
    ready.select_option(index=1)
    expect(sites).to_have_value("http://127.0.0.1:1/")
    expect(page.get_by_label("Run JavaScript")).to_be_checked()

    for label, typed, said in (
        ("Name", "My Crawl", "Name: use only small letters"),
        ("Most requests in all", "99999999999", "Most requests in all: it should be less than"),
        ("Scope", "", "Sites to start from: none is inside"),
    ):
        page.locator("details").evaluate("details => details.open = true")
        control = page.get_by_label(re.compile(f"^{label}"))
        control.fill(typed)
        page.get_by_text("More options").click()
        button(page, "Start crawl").click()
        expect(page.get_by_role("alert")).to_contain_text(said)
        if typed:
            expect(control).to_be_focused()
            control.fill("")


def test_a_database_has_its_queries_answers_dates_source_and_report(page, daemon, new_site):
    rows = permits(60)
    site = new_site(Register(rows, controls=("dates",)).routes)
    name = daemon.finished(daemon.start(site.url(), approve_first=True))["name"]
    assert "awaiting approval" in daemon.all(f"{name}/sites")[0]["stop_reason"]
    page.goto(f"{daemon.url}#/crawls/{name}")
    page.get_by_role("link", name="Permit search").click()
    tabs = page.get_by_role("navigation", name="This database")

    tabs.get_by_role("link", name="Values and dates").click()
    since = (LATEST - timedelta(days=300)).isoformat()
    page.get_by_label("From").fill(since)
    page.get_by_label("To", exact=True).fill("2001-01-01")
    button(page, "Save dates").click()
    expect(page.get_by_role("alert")).to_contain_text("is after the last")
    page.get_by_label("To", exact=True).fill("")
    button(page, "Save dates").click()
    expect(page.locator("#toasts")).to_contain_text("saved")
    button(page, "Approve").click()
    wanted = sorted(row["number"] for row in rows if row["issued"] >= since)
    expect(page.locator(".about")).to_contain_text(f"Complete{len(wanted)} records")
    assert sorted(r["fields"]["permit_no"] for r in daemon.all(f"{name}/records")) == wanted
    expect(page.get_by_label("From")).to_have_value(since)

    tabs.get_by_role("link", name="Queries").click()
    page.get_by_role("button", name="Show the answer to Issued from").first.click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("register of permits")
    expect(page.locator("iframe")).to_have_attribute("sandbox", "allow-same-origin")
    button(page, "Close").click()

    tabs.get_by_role("link", name="Source file").click()
    shown = page.get_by_label("The source file").text_content()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text("utf-8") == shown
    assert tomllib.loads(shown)["page"] == site.url()

    with page.expect_popup() as report:
        page.get_by_role("link", name="Report").click()
    expect(report.value.locator("body")).to_contain_text("1 complete, 0 partial")
    expect(report.value.get_by_role("cell", name="Permit search").first).to_be_visible()

    [form] = daemon.all(f"{name}/databases")
    daemon.send("PATCH", f"{name}/options", {"dates": {form["id"]: {}}})
    assert daemon.finished(name)["totals"]["records"] == 60


def test_all_forms_that_wait_are_counted_and_each_has_its_own_name(page, daemon, new_site):
    forms = "".join(
        f'<form action="/find{letter}{other}"><label>Holder {letter}{other} <input name=q></label>'
        "<label>County <select name=county><option>Elm<option>Fir</select></label>"
        "<button>Search</button></form>"
        for letter in "abcd"
        for other in "abcdefghijklm"
    )
    name = daemon.start(new_site({"/": forms}).url(), approve_first=True)
    assert daemon.finished(name)["status"]["forms_on_hold"] == 52
    assert len({form["name"] for form in daemon.all(f"{name}/databases")}) == 52
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{daemon.url}#/crawls/{name}")
    expect(state(page)).to_have_text("Waiting for you")
    expect(page.locator(".notice")).to_contain_text("and 51 more like it")
    page.get_by_role("link", name="See the forms").click()
    assert page.get_by_role("checkbox").bounding_box()["width"] > 12
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    daemon.send("POST", f"{name}/pause")
    page.goto(f"{daemon.url}#/crawls/{name}/overview")
    expect(page.get_by_text("52 forms need you")).to_be_visible()

    daemon.send("POST", f"{name}/cancel")
    form, before = daemon.all(f"{name}/forms")[0], daemon.all(f"{name}/sites")
    for view in ("overview", "forms", "sites", "settings", f"databases/{form['id']}/values"):
        page.goto(f"{daemon.url}#/crawls/{name}/{view}")
        expect(page.locator("main:not([aria-busy]) h1 + [role=status]")).to_have_text("Cancelled")
        expect(page.locator("main button", has_not_text="Delete crawl")).to_have_count(0)
    assert (
        daemon.send("PUT", f"{name}/sites/{form['site']}/mark", {"relevant": False}).status == 409
    )
    assert daemon.all(f"{name}/sites") == before


def test_a_limit_is_no_finish_and_requests_add_up_over_a_paused_schedule(page, daemon, new_site):
    name = daemon.start(new_site().url(), max_pages=4, refresh_every=86400)
    daemon.finished(name)
    page.goto(f"{daemon.url}#/crawls/{name}")
    expect(state(page)).to_have_text("Stopped at a limit")
    row = page.get_by_role("table", name="Databases").locator("tbody")
    expect(row).to_contain_text(re.compile("PartialNot finished: .* limit of 4 requests in all"))
    row.get_by_role("button", name="Raise the limit").click()
    button(page, "Carry on").click()
    expect(state(page)).to_have_text("Finished")
    expect(row).to_contain_text("45CompleteAll 45")

    before = daemon.get(name)["totals"]["requests"]
    daemon.send("POST", f"{name}/refresh")
    refreshed = daemon.finished(name)
    total = before + refreshed["status"]["requests"]
    assert total > before
    page.reload()
    expect(page.locator("[data-total=requests]")).to_have_text(str(total))
    button(page, "Pause").click()
    expect(state(page)).to_have_text("Paused")
    assert daemon.get(name)["next_run_at"] is None
    button(page, "Resume").click()
    expect(page.get_by_text("The next refresh is at")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    button(page, "Delete crawl").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)


def test_a_near_miss_is_harvested_once_it_is_marked(page, daemon, new_site):
    missed = new_site(Register(permits(9)).routes)
    links = f'<title>Volcanoes</title>All on volcanoes. <a href="{missed.url()}">Volcanoes</a>'
    home = new_site(Register(permits(5, seed=1)).routes)
    home.routes["/"] = links + Register().form()
    name = daemon.finished(daemon.start(home.url(), topic="volcanoes"))["name"]
    page.goto(f"{daemon.url}#/crawls/{name}")
    expect(page.locator("[data-total=records]")).to_have_text("5")
    button(page, "Mark relevant").click()
    expect(page.locator("[data-total=records]")).to_have_text("14")
    expect(page.get_by_text("Nearly on the topic")).to_have_count(0)


def test_a_page_added_on_a_site_marked_no_is_refused(page, daemon, new_site):
    register = Stalling(permits(45))
    site = new_site(register.routes)
    name = daemon.start(site.url())
    assert register.reached.wait(60)
    page.goto(f"{daemon.url}#/crawls/{name}/sites")
    page.get_by_role("button", name="is not relevant").click()
    expect(page.get_by_text("You marked it as off the topic")).to_be_visible()
    register.release.set()
    button(page, "Add sites").click()
    page.get_by_label("Addresses").fill(site.url("/find?q=roofing"))
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("Addresses: you marked 127.0.0.1")
    assert daemon.finished(name)["totals"]["records"] < 45


def test_an_open_page_asks_for_a_new_token_and_can_sign_out(page, tmp_path, new_site):
    url, token = new_site({"/": "Nothing here."}).url(), "a-token-for-these-tests"
    with serving(tmp_path, [url]) as first:
        name = first.finished(first.start(url))["name"]
        page.goto(f"{first.url}#/crawls/{name}/settings")
        page.get_by_label("Most requests in all").fill("77")
        expect(button(page, "Sign out")).to_be_hidden()
    port = f"--port={first.address.rpartition(':')[2]}"
    with serving(tmp_path, [url], port, environment={"SMARTCRAWLER_TOKEN": token}):
        page.get_by_label("Token").fill(token)
        expect(page.get_by_label("Most requests in all")).to_be_hidden()
        page.keyboard.press("Enter")
        expect(page.get_by_label("Most requests in all")).to_have_value("77")
        expect(button(page, "Save")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        button(page, "Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        assert page.request.get(f"{first.url}api/crawls").status == 401
