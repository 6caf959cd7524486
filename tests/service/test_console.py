"""The console in a real Chromium."""

import csv
import re
from html import escape
from urllib.parse import quote

from smartcrawler.demo.web import serve_demo
from smartcrawler.service.web.sandbox import POLICY
from tests.service.browser import expect, point_at
from tests.service.daemon import serving
from tests.support.chromium import needs_chromium
from tests.support.command import in_background
from tests.support.register import Register, permits
from tests.support.server import reply
from tests.support.walled import Walled

pytestmark = needs_chromium

TOKEN = "a-token-for-these-tests"


def open_tab(page, name):
    link = page.get_by_role("navigation", name="This crawl").get_by_role("link", name=name)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")


def test_from_a_topic_to_a_csv_with_a_taught_field(page, tmp_path):
    with (
        in_background(serve_demo()) as demo,
        serving(
            tmp_path / "run",
            [demo.seed, demo.sites["violations"], demo.sites["permits"]],
            environment={"SMARTCRAWLER_TOKEN": TOKEN},
        ) as daemon,
    ):
        page.goto(daemon.url)
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Start your first crawl").click()
        page.get_by_role("textbox", name="Topic").fill(demo.topic)
        page.get_by_role("button", name="Start crawl").click()
        expect(page.get_by_role("alert")).to_contain_text("at least one web address")
        page.get_by_role("textbox", name="Sites to start from").fill(demo.seed)
        page.get_by_label("Ask me before submitting").check()
        page.get_by_role("button", name="Start crawl").click()
        expect(page.locator("[data-total=records]")).to_have_text("0")
        page.get_by_role("table", name="Databases").get_by_role("button", name="Approve").click()
        truth = demo.records["violations"]
        expect(page.locator("[data-total=records]")).to_have_text(f"{len(truth):,}")
        expect(page.get_by_role("button", name="Refresh now")).to_be_visible()

        open_tab(page, "Records")
        page.get_by_role("link", name="Page", exact=True).first.click()
        point_at(page, lambda frame: frame.locator("td").nth(1))
        value = page.get_by_label("Its value").input_value()
        page.keyboard.type("Taught")
        expect(page.get_by_role("columnheader", name="Taught")).to_be_visible()
        page.get_by_role("button", name="Try it on the whole table").click()
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("button", name="Undo")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        with download.value.path().open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
    field = next(name for record in truth for name in record if record[name] == value)
    assert sorted(row["Taught"] for row in rows) == sorted(record[field] for record in truth)
    assert demo.faults == []
    assert all(url.startswith(daemon.url) for url in page.asked)


def test_markup_and_scripts_from_a_site_do_nothing(page, daemon, new_site):
    witness = new_site({"*": "Nothing may load this."})
    aim = witness.url("/loaded")
    markup = f"\"'><img src={aim} onerror=alert(1)><script>alert(2)</script>"
    active = (
        f'<base href="{aim}"><link rel=stylesheet href="{aim}"><link rel=prefetch href="{aim}">'
        f'<style>@import "{aim}"; body {{ background: url({aim}) }}</style>'
        f'<script src="{aim}"></script><script>alert(3); top.location = "{aim}"</script>'
        f'<img src="{aim}" onerror="alert(4)"><svg onload="alert(5)"><image href="{aim}"/></svg>'
        f'<object data="{aim}"></object><video src="{aim}" poster="{aim}" autoplay></video>'
        f'<a href="javascript:alert(6)" ping="{aim}" onclick="alert(7)">A trap</a>'
    )

    class Hostile(Register):
        def form(self):
            return super().form().replace("Keywords", f"Keywords {escape(markup)}")

        def _page(self, content, form=True):
            html = super()._page(content.replace("County", escape(f"County {markup}")), form)
            return html.replace("Permit search", escape(markup)) + active * bool(content)

    records = [permit | {"holder": markup, "trade": "javascript:alert(8)"} for permit in permits(9)]
    records[0]["holder"] = "Plain"
    routes = Hostile(records).routes
    site = new_site(routes | {"/robots.txt": reply("", content_type="text/plain")})
    seed = site.url(f"/?{quote(markup)}")
    name = daemon.finished(daemon.start(seed, topic=f"permits, {markup}", seeds_only=True))["name"]
    record = daemon.all(f"{name}/records")[1]
    archived = f"{name}/pages/{record['page']}"
    lesson = {"examples": [{markup: record["fields"]["permit_no"], "__proto__": markup}]}
    lesson["examples"][0]["constructor"] = "javascript:alert(8)"
    assert daemon.send("POST", f"{archived}/teach", lesson).json["records"] == 9

    views = (
        "overview",
        "sites",
        "forms",
        f"databases/{record['form']}/queries",
        "records",
        f"databases/{record['form']}/table",
        f"databases/{record['form']}/columns",
    )
    for view in (*views, f"records?search={quote(markup)}", f"pages/{record['page']}"):
        page.goto("about:blank")
        page.goto(f"{daemon.url}#/crawls/{name}/{view}")
        expect(page.locator("main")).to_contain_text("<script>alert(2)</script")
        assert page.locator("main :is(img, script, [href^=javascript], [onerror])").count() == 0
    point_at(page, "A trap")
    expect(page.get_by_label("Its value")).to_have_value("A trap")

    answer = page.goto(f"{daemon.url}api/crawls/{archived}/html")
    assert answer.headers["content-security-policy"] == POLICY
    assert not re.search(r"<(script|link|base|object|svg|video)", answer.text())
    page.get_by_text("A trap").click()
    # The policy alone is enough, too: this is the page as the site sent it.
    raw = {
        "body": active,
        "content_type": "text/html",
        "headers": {"content-security-policy": POLICY},
    }
    page.route("**/raw", lambda route: route.fulfill(**raw))
    page.goto(f"{daemon.url}raw")
    assert (witness.log, page.url) == ([], f"{daemon.url}raw")


def test_values_given_to_a_finished_form_are_tried(page, daemon, new_site):
    register = Register(permits(45), controls=("last_name",), shortest_name=6)
    site = new_site(register.routes)
    name = daemon.finished(daemon.start(site.url()))["name"]
    [form] = daemon.all(f"{name}/forms")
    found = {record["fields"]["holder"] for record in daemon.all(f"{name}/records")}
    holders = sorted({record["holder"] for record in register.records} - found)[:2]
    expected = form["records"] + sum(record["holder"] in holders for record in register.records)
    assert expected > form["records"]

    page.goto(f"{daemon.url}#/crawls/{name}/databases/{form['id']}/values")
    page.get_by_role("button", name="Give values to try").click()
    page.get_by_role("textbox", name="Values").fill(f" {holders[0]} \n\n{holders[1]}\n")
    page.get_by_role("button", name="Try them").click()
    expect(page.locator("#toasts")).to_contain_text("2 values will be tried")
    crawl = daemon.finished(name)
    assert crawl["options"]["values"] == {f"{form['id']}:Last name": holders}
    assert crawl["totals"]["records"] == expected


def test_values_belong_to_one_form_and_are_shown_and_removed(page, daemon, new_site):
    rows = permits(30)
    sites = [new_site(Register(rows, controls=("county",)).routes) for _ in range(2)]
    name = daemon.start(*(site.url() for site in sites), approve_first=True)
    daemon.finished(name)
    narrowed, other = daemon.all(f"{name}/forms")
    county = rows[0]["county"]

    page.goto(f"{daemon.url}#/crawls/{name}/databases/{narrowed['id']}/values")
    page.get_by_role("button", name="Give values to try").click()
    page.get_by_role("textbox", name="Values").fill(f"{county}x")
    page.get_by_role("button", name="Try them").click()
    expect(page.get_by_role("alert")).to_contain_text(f"choices are '{county}'")
    page.get_by_role("textbox", name="Values").fill(county.lower())
    page.get_by_role("button", name="Try them").click()
    expect(page.get_by_text("For this form only")).to_be_visible()
    daemon.send("PATCH", f"{name}/options", {"approve_first": False})
    some = sum(row["county"] == county for row in rows)
    assert daemon.finished(name)["totals"]["records"] == 30 + some
    assert daemon.get(f"{name}/forms/{other['id']}")["records"] == 30

    open_tab(page, "Settings")
    page.get_by_role("button", name="Remove the values for County").click()
    page.get_by_role("button", name="Remove them").click()
    expect(page.get_by_text("Values to try")).to_be_hidden()
    assert daemon.finished(name)["totals"]["records"] == 60


def test_an_older_tab_saves_only_its_change_and_an_approval_can_be_taken_back(
    page, daemon, new_site
):
    site = new_site()
    name = daemon.finished(daemon.start(site.url(), harvest=False))["name"]
    page.goto(f"{daemon.url}#/crawls/{name}/settings")
    page.get_by_label("Harvest records").check()
    daemon.send("PATCH", f"{name}/options", {"approve_first": True})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Ask me before submitting")).to_be_checked()
    assert daemon.finished(name)["totals"]["records"] == 0

    open_tab(page, "Forms")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("button", name="Take approval back")).to_be_visible()
    assert daemon.finished(name)["totals"]["records"] == 45
    page.get_by_role("button", name="Take approval back").click()
    expect(page.get_by_text("Declined by you")).to_be_visible()
    site.log.clear()
    daemon.send("POST", f"{name}/refresh")
    assert (daemon.finished(name)["status"]["refreshes"], site.log) == (1, [])


def test_terms_are_shown_as_text_and_accepted_with_a_button(page, daemon, new_site):
    walled = Walled()
    walled.text = "No &lt;b&gt;resale&lt;/b&gt; of the register."
    name = daemon.finished(daemon.start(new_site(walled.routes).url()))["name"]
    assert daemon.ask("POST", f"/api/crawls/{name}/terms/{'0' * 16}/accept").status == 404
    page.goto(f"{daemon.url}#/crawls/{name}")
    expect(page.get_by_label("The terms")).to_have_text("No <b>resale</b> of the register.")
    assert walled.presses == 0
    page.get_by_role("button", name="Accept these terms").click()
    expect(page.locator("[data-total=records]")).to_have_text("90")
    expect(page.get_by_label("The terms")).to_have_count(0)
    assert walled.presses == 1
