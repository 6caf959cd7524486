"""Every labelled value of a record's own page is kept, and none doubles a column of the list."""

import pytest

from smartcrawler.page.document import Document
from smartcrawler.records.details import detail_fields, detail_wrapper
from smartcrawler.store.views.records import shown_fields
from tests.support.lookups import records

ROWS = records(6)
FACTS = (
    "<tr><td class=l>Licensee</td><td>{name}</td></tr><tr><td class=l>Licence no</td><td>{ref}</td>"
    "</tr><tr><td class=l>Issued</td><td>{date}</td></tr><tr><td class=l>Bond</td><td>Active</td>"
)


def page(row, more="", rows=""):
    html = (
        f"<nav><a href=/>Home</a></nav><h1>{row['name']}</h1><h2>{row['town']} {row['name']}</h2>"
        f"<p>Registered trader</p><table>{FACTS.format(**row)}{rows}</table>{more}"
        "<footer><h3>Office</h3><p>Phone: 555 0100</p></footer>"
    )
    return Document(html, "https://example.org/r")


def listed(row):
    return {"name": [row["name"]], "number": [row["ref"]], "status": ["Active"]}


def read(last, **sample):
    wrapper = detail_wrapper([(page(row, **sample), listed(row)) for row in ROWS[:5]])
    return shown_fields(listed(ROWS[5]), detail_fields(wrapper, last, listed(ROWS[5])))


def test_a_value_that_the_list_has_too_gets_no_second_column():
    found = read(page(ROWS[5]))
    values = list(found.values())
    assert [values.count([ROWS[5][name]]) for name in ("name", "ref", "date")] == [1, 1, 1]
    assert found["bond"] == found["status"] == ["Active"]  # equal by chance


@pytest.mark.parametrize(
    "markup",
    [
        {"rows": "<tr><td class=l>Disciplinary action</td><td>Struck off</td></tr>"},
        {"more": "<p>Disciplinary action: Struck off</p>"},
        {"more": "<div class=alert><h3>Disciplinary action</h3>\n<p>Struck off</p></div>"},
        {"more": "<h4>Disciplinary action</h4> <ul><li>Struck off</ul>"},
        {"more": "<dl><dt>Disciplinary action</dt> <dd>Struck off</dd></dl>"},
        {"more": "<div><label>Disciplinary action</label> <span>Struck off</span></div>"},
        {"more": "<p><strong>Disciplinary action</strong><br>Struck off</p>"},
        {"more": "<table><tr><th>Year<th>Disciplinary action<tr><td>2019<td>Struck off</table>"},
    ],
)
def test_a_label_that_the_first_pages_lack_is_kept(markup):
    assert read(page(ROWS[5], **markup))["disciplinary_action"] == ["Struck off"]


def test_a_section_that_said_the_same_on_the_first_pages_is_kept():
    section = "<h3>Sanctions</h3><p>{}</p>"
    found = read(page(ROWS[5], section.format("Fined</p><p>Warned")), more=section.format("None"))
    assert found["sanctions"] == ["Fined", "Warned"]
