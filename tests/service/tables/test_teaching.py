"""Teaching adds or corrects fields, keeps the rest, says what it will do, and can be undone."""

import pytest

from tests.service.tables.sites import Notices, Prose
from tests.support.register import Register, permits

TRUTH = permits(45)


def column(table, name):
    return [row.get(name) for row in table.rows]


def truth(name):
    return [permit[name] for permit in TRUTH]


@pytest.fixture(scope="module")
def notices(crawled):
    return crawled(Notices(permits(45)))


@pytest.fixture
def table(notices):
    """Each test's lessons are undone after it, which must give back the very same records."""
    asked = len(notices.site.log)
    yield notices
    notices.undo_all()
    assert (notices.records, len(notices.site.log)) == (notices.first, asked)


def test_two_fields_come_from_one_line_and_a_column_that_is_blank_in_that_row_stays(table):
    before = table.rows
    assert "note" not in before[0] and column(table, "note").count("appealed") > 3
    lesson = {0: {"Who": TRUTH[0]["holder"], "Where": TRUTH[0]["county"]}}
    foretold = table.teach(lesson, "teach?dry_run=true").json
    assert table.rows == before
    assert table.teach(lesson).json == foretold
    assert [foretold[count] for count in ("records", "records_gained", "records_lost")] == [
        45,
        0,
        0,
    ]
    assert [(f["field"], f["gained"], f["lost"]) for f in foretold["fields"]] == [
        ("Who", 45, 0),
        ("Where", 45, 0),
    ]
    pairs = zip(before, TRUTH, strict=True)
    assert table.rows == [row | {"Who": p["holder"], "Where": p["county"]} for row, p in pairs]


def test_pointing_at_a_second_record_leaves_the_first_field_whole(table):
    table.teach({0: {"Who": TRUTH[0]["holder"]}, 3: {"Where": TRUTH[3]["county"]}})
    table.teach({25: {"Year": TRUTH[25]["issued"][:4]}})
    assert (column(table, "Who"), column(table, "Where")) == (truth("holder"), truth("county"))
    assert column(table, "Year") == [day[:4] for day in truth("issued")]
    assert table.send("DELETE", f"forms/{table.form}/lessons/1").error[0] == 409


@pytest.mark.parametrize("name", ["trade", "Trade"])
def test_a_columns_name_is_refused_unless_it_is_to_be_corrected(table, name):
    lesson = {0: {name: TRUTH[0]["county"]}}
    assert "already a column" in table.teach(lesson).error[1]
    assert column(table, "trade") == truth("trade")
    [effect] = table.teach(lesson, correct=[name]).json["fields"]
    assert (effect["changed"], effect["samples"][0]) == (
        45,
        [truth("trade")[:1], truth("county")[:1]],
    )
    assert column(table, "trade") == truth("county")


def test_correcting_every_column_to_one_value_merges_no_records(table):
    names = ["holder", "trade", "issued"]
    table.teach({0: dict.fromkeys(names, TRUTH[0]["county"])}, correct=names)
    assert [[row[name] for name in names] for row in table.rows] == [
        [c] * 3 for c in truth("county")
    ]


def test_a_rare_field_goes_to_its_own_records(table):
    notes = column(table, "note")
    [effect] = table.teach({notes.index("appealed"): {"Status": "appealed"}}).json["fields"]
    assert column(table, "Status") == notes
    assert (effect["blank"], effect["blank_on"]) == (notes.count(None), table.first[0]["page"])


def test_a_list_can_be_read_anew_and_its_records_still_stay_apart(table):
    lesson = {at: {"Does": TRUTH[at]["trade"]} for at in (0, 1)}
    foretold = table.teach(lesson, "teach?dry_run=true", replace=True).json
    assert table.records == table.first
    lost = {field["field"]: field["lost"] for field in foretold["fields"]}
    assert (foretold["records_lost"], lost["holder"], lost["Does"]) == (0, 45, 0)
    table.teach(lesson, replace=True)
    assert table.rows == [{"Does": trade} for trade in truth("trade")]


def test_hiding_and_renaming_change_no_record_and_downloads_follow(table):
    path = f"forms/{table.form}/columns"
    views = {"hide": ["holder", "issued", "note"], "rename": {"trade": "Line of work"}}
    assert table.send("PUT", path, views).status == 204
    assert table.records == table.first
    rows = table.download()
    assert [row["Line of work"] for row in rows] == truth("trade")
    assert not rows[0].keys() & {"holder", "trade"}
    assert "already a hidden column" in table.teach({0: {"holder": "of"}}).error[1]
    twice = {"rename": {"trade": "A", "holder": "a"}}
    assert "two columns cannot have one name" in table.send("PUT", path, twice).error[1]
    table.send("PUT", path, {})
    assert "holder" in table.download()[0]


def test_with_details_fields_are_taught_on_both_pages_and_outlast_a_refresh(crawled):
    table = crawled(Notices(permits(25), has_links=True), details=True)
    before, first = table.rows, table.first[0]
    assert before[0]["inspector"] == "Inspector 00"
    table.teach({0: {"Who": table.register.records[0]["holder"]}})
    own_page = table.send("GET", f"pages/{first['page']}").json["records"][0]["own_page"]
    assert table.send("GET", f"pages/{own_page}").json["layout"] == "own page"
    refused = table.teach({0: {"trade": "00"}}, page=own_page, correct=["trade"])
    assert "correct it there" in refused.error[1]
    lesson = {0: {"Rank": "Inspector", "inspector": "00"}}
    assert table.teach(lesson, page=own_page, correct=["inspector"]).json["records"] == 25

    def taught(permit):
        return {"Who": permit["holder"], "Rank": "Inspector", "inspector": permit["number"][-2:]}

    wanted = [
        row | taught(permit) for row, permit in zip(before, table.register.records, strict=True)
    ]
    assert table.rows == wanted
    table.register.records.append(added := TRUTH[30] | {"holder": "Newcomer"})
    status = table.refresh()
    assert (status["new"], status["changed"], status["gone"]) == (1, 0, 0)
    assert table.rows[:25] == wanted and table.rows[25].items() >= taught(added).items()
    table.undo_all()
    assert table.rows[:25] == before and table.rows[25].keys() <= {*before[0], "note"}


def test_a_download_is_what_the_listing_shows(crawled):
    table = crawled(Register(permits(45)))
    view = (
        f"form={table.form}&search=ing&filter=issued:>=2024&filter=trade:n&sort=issued&descending=1"
    )
    listed = table.send("GET", f"records?{view}").json
    days = [p["issued"] for p in TRUTH if "ing" in p["trade"] and p["issued"] >= "2024"]
    assert [r["fields"]["issued"] for r in listed["items"]] == sorted(days, reverse=True)
    assert 0 < listed["matches"] == len(days) < 45
    ids = [record["id"] for record in listed["items"]]
    assert [row["record_id"] for row in table.download(view)] == ids
    assert [r["id"] for r in table.send("GET", f"export/records?{view}&format=json").json] == ids
    assert table.download(f"form={table.form}&filter=trade:nothing") == []
    for wrong in ("sort=issued", f"form={table.form}&sort=absent", f"form={table.form}&filter=x"):
        assert table.send("GET", f"records?{wrong}").error[0] == 422
        assert table.send("GET", f"export/records?{wrong}").error[0] == 422


def test_a_list_in_which_no_record_was_found_is_taught_whole_and_undone(crawled):
    table = crawled(Prose(permits(2)))
    assert table.first == []
    [form] = table.daemon.all(f"{table.name}/forms")
    table.form, truth = form["id"], table.register.records
    page = table.daemon.all(f"{table.name}/forms/{table.form}/pages")[0]["id"]
    lesson = {"examples": [{"No": permit["number"]} for permit in truth]}
    assert table.send("POST", f"pages/{page}/teach", lesson).json["records_gained"] == 2
    assert column(table, "No") == [permit["number"] for permit in truth]
    table.undo_all()
    assert table.records == []
