"""A table, its columns, its changes and teaching, in a real Chromium."""

import pytest

from tests.service.browser import expect, point_at
from tests.service.tables.sites import Notices, csv_rows
from tests.support.chromium import needs_chromium
from tests.support.register import Register, permits

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def notices(crawled):
    return crawled(Notices(permits(25), has_links=True), details=True)


def visit(page, table, part="table"):
    page.goto(f"{table.daemon.url}#/crawls/{table.name}/databases/{table.form}/{part}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def column(page, number):
    return page.locator(f".records tbody td:nth-child({number + 1})")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return csv_rows(download.value.path().read_bytes())


def test_a_table_is_paged_sorted_filtered_and_downloaded_as_it_is_shown(page, crawled):
    truth = permits(120)
    truth[70]["holder"] = "Østergaard and a partner with a long name"
    table = crawled(Register(truth, page_size=60))
    numbers, count = [p["number"] for p in truth], page.locator(".pages [role=status]")
    page.set_viewport_size({"width": 500, "height": 700})
    visit(page, table)
    expect(count).to_have_text("1–50 of 120 records")
    page.get_by_role("button", name="Next").scroll_into_view_if_needed()
    page.get_by_role("region", name="Records").evaluate("table => table.scrollTo(150, 0)")
    layout = "all => [scrollY, ...all.map(one => one.getBoundingClientRect().x)]"
    before = page.locator(".records th").evaluate_all(layout)
    press(page, "Next")
    expect(column(page, 1)).to_have_text(numbers[50:100])
    assert page.locator(".records th").evaluate_all(layout) == before
    press(page, "Previous")
    expect(column(page, 1)).to_have_text(numbers[:50])

    page.get_by_role("searchbox").fill("ostergaard")
    expect(count).to_have_text("1–1 of 1 match")
    page.get_by_role("searchbox").fill("roofing")
    page.get_by_label("Filter Issued").fill(">=2024")
    heading = page.locator(".records th", has_text="Issued")
    for order in ("ascending", "descending"):
        heading.get_by_role("button").press("Enter")
        expect(heading).to_have_attribute("aria-sort", order)
    days = [p["issued"] for p in truth if p["trade"] == "roofing" and p["issued"] >= "2024"]
    days.sort(reverse=True)
    page.reload()
    expect(column(page, 5)).to_have_text(days)
    expect(count).to_contain_text(f"of {len(days)} matches")
    assert [row["issued"] for row in downloaded(page)] == days
    page.get_by_label("Filter Issued").fill(">soon")
    expect(page.get_by_role("alert")).to_contain_text("2024-01-31")


def test_columns_are_renamed_hidden_and_moved_and_no_record_merges(page, notices):
    visit(page, notices, "columns")
    expect(page.get_by_label("Show Trade")).to_be_checked()
    for box in page.get_by_role("checkbox").all():
        box.uncheck()
    page.get_by_label("Show Issued").check()
    page.get_by_label("Show Trade").check()
    page.get_by_label("Name of Trade").fill("issued")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("cannot both be called")
    page.get_by_label("Name of Trade").fill("Line of work")
    press(page, "Move Issued up")
    press(page, "Save")
    expect(page.get_by_text("The columns are saved")).to_be_visible()
    page.get_by_role("link", name="Table", exact=True).click()
    expect(page.locator(".records th")).to_have_text(["Source", "Issued", "Line of work"])
    rows = downloaded(page)
    assert (list(rows[0])[:3], len(rows)) == (["issued", "Line of work", "link"], 25)
    notices.send("PUT", f"forms/{notices.form}/columns", {})


def test_two_fields_of_one_line_are_taught_tried_applied_and_undone(page, notices):
    truth, before = notices.register.records, notices.rows
    visit(page, notices)
    page.get_by_role("link", name="Teach fields").click()
    point_at(page, before[0]["holder"])
    page.keyboard.type("Trade")
    expect(page.get_by_text("There is already a column “Trade”")).to_be_visible()
    page.get_by_label("Field name").fill("Who")
    page.get_by_label("Its value").fill(truth[0]["holder"])
    press(page, "Another field from this text")
    page.keyboard.type("Where")
    page.get_by_label("Its value").last.fill(truth[0]["county"])
    point_at(page, before[1]["holder"])
    expect(page.get_by_label("Field name").last).to_have_value("Who")
    page.get_by_label("Its value").last.fill(truth[1]["holder"])
    press(page, "Try it on the whole table")
    expect(page.locator(".teach .notice")).to_contain_text("Records: 0 gained, 0 lost")
    expect(page.locator(".teach .notice")).to_contain_text("Values: 50 gained, 0 changed, 0 lost")
    assert notices.rows == before
    press(page, "Apply")
    expect(page.locator(".records th", has_text="Where")).to_be_visible()
    pairs = zip(before, truth, strict=True)
    assert notices.rows == [row | {"Who": p["holder"], "Where": p["county"]} for row, p in pairs]
    press(page, "Undo")
    expect(page.locator(".records th", has_text="Where")).to_have_count(0)
    assert notices.records == notices.first


def test_a_field_is_corrected_on_a_records_own_page_by_keyboard(page, notices):
    visit(page, notices)
    page.get_by_role("link", name="Page", exact=True).nth(2).click()
    page.get_by_role("link", name="The record's own page").click()
    expect(page.get_by_role("link", name="Its list of results")).to_be_visible()
    expect(page.locator(".glass")).to_have_attribute("data-ready", "true")
    page.get_by_role("application").focus()
    for _ in range(20):
        page.keyboard.press("ArrowRight")
        if page.locator(".glass .unseen").text_content() == "Inspector 14":
            break
    page.keyboard.press("Enter")
    page.keyboard.type("inspector")
    page.get_by_label("Correct the column").check()
    page.get_by_label("Its value").fill("14")
    press(page, "Try it on the whole table")
    expect(page.locator(".teach .notice")).to_contain_text("Inspector 00 → 00")
    press(page, "Apply")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    numbers = [permit["number"][-2:] for permit in notices.register.records]
    assert [row["inspector"] for row in notices.rows] == numbers
    visit(page, notices, "columns")
    expect(page.get_by_text("What you have taught")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("What you have taught")).to_have_count(0)
    assert notices.records == notices.first


def test_changes_shows_every_refresh_and_what_it_could_not_check(page, crawled):
    table = crawled(Register(permits(12)))
    table.register.records[3]["holder"] = "Earlier"
    table.refresh()
    find, table.site.routes["/find"] = table.site.routes["/find"], "<p>We are updating.</p>"
    table.refresh()
    table.site.routes["/find"] = find
    table.register.records[5]["holder"] = "Later"
    table.refresh()
    visit(page, table, "changes")
    refreshes = page.get_by_role("table", name="Refreshes").locator("tbody tr")
    expect(refreshes).to_contain_text(["1 changed", "0 changed", "1 changed"])
    assert [row.locator(".unchecked").count() for row in refreshes.all()] == [0, 1, 0]
    expect(page.locator("ins")).to_have_text(["Later", "Earlier"])
    assert [row["new"] for row in downloaded(page)] == ["Earlier", "Later"]
    page.get_by_role("link", name="Refresh 1").click()
    expect(page.locator("ins")).to_have_text(["Earlier"])
    assert [row["new"] for row in downloaded(page)] == ["Earlier"]
