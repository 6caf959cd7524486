"""The default learner, taught by values, on the layouts that sites use."""

import random

import pytest

from smartcrawler_extractors import ExampleError, ExampleWarning, LearningError, learn
from tests.support.example_pages import BOOKS, book_page, column, page, table

pytestmark = pytest.mark.filterwarnings("error::smartcrawler_extractors.ExampleWarning")

ROW_LAYOUTS = {
    "table": "<table><tr><th>Name<th>Town<th>No.¦<tr><td>{name}<td>{town}<td>{code}¦</table>",
    "bare table": "<table>¦<tr><td>{name}<td>{town}<td>{code}¦</table>",
    "two rows": "<table>¦<tr><td colspan=2><b>{name}</b><tr><td>{town}<td>{code}¦</table>",
    "cards": "¦<div class=hit><h3>{name}</h3><p class=at>{town}</p><small>{code}</small></div>¦",
    "nameless divs": "<div>¦<div><div>{name}</div><div>{town}</div><div>{code}</div></div>¦</div>",
    "one text": "<ol>¦<li>{name} ({town}), no. {code}¦</ol>",
    "separators": "¦<p>{name} | {town} | {code}</p>¦",
    "labels": "¦<p><b>Name:</b> {name}<br><b>Town:</b> {town}<br><b>No:</b> {code}</p>¦",
    "definitions": "<dl>¦<dt>{name}<dd>{town}<dd>{code}¦</dl>",
    "siblings": "¦<h3>{name}</h3><p>{town}</p><div>{code}</div>¦",
    "lines": "<b>Hits</b><hr>¦Filed as {code}<br><a href=x>{name}</a><br>{town}<br><br>¦",
    "rules": "¦<b>{name}</b><br>{town}<br><i>{code}</i><hr>¦",
    "only lines": "¦{name}, {town}: {code}<br>¦",
    "own tables": "¦<table><tr><th>Who<td>{name}<tr><th>At<td>{town}<tr><th>#<td>{code}</table>¦",
    "preformatted": "<pre>¦<a href=x>{name}</a>   {town}   [{code}]\n¦</pre>",
}
NAMES = ["Ann Lee", "Bo", "Chidi Eze Obi", "Dara O'Neil", "Émile Roux", "Fay Wu", "Gus", "Hal Poe"]
TOWNS = ["Leeds", "New Ulm", "São Paulo", "Oslo", "Rio de Oro", "Turku", "Ely", "Cape Town"]


def people(seed, count):
    chance = random.Random(seed)
    pairs = zip(chance.sample(NAMES, count), chance.sample(TOWNS, count), strict=True)
    return [{"name": n, "town": t, "code": str(chance.randrange(10, 99999))} for n, t in pairs]


def listing(layout, rows):
    opening, row, closing = ROW_LAYOUTS[layout].split("¦")
    return page(opening + "".join(row.format(**one) for one in rows) + closing)


@pytest.mark.parametrize("given", [[0], [2], [1, 3], range(5)], ids=str)
@pytest.mark.parametrize("layout", ROW_LAYOUTS)
def test_a_row_or_two_teach_every_row_of_another_page(layout, given):
    rows, others = people(1, 5), people(2, 8)
    wrapper = learn([(listing(layout, rows), [rows[index] for index in given])])
    wanted = [{name: [value] for name, value in row.items()} for row in others]
    assert wrapper.extract(listing(layout, others)) == wanted


def test_links_and_images_are_made_absolute_when_the_address_is_known():
    cards = "".join(
        f'<li class=hit><img src="i/{n}.png"><a href="/p?id={n}&amp;v=1">Item {n}</a>'
        for n in "123"
    )
    html = page(f"<ul>{cards}</ul>")
    example = {"name": "Item 1", "link": "https://shop.test/p?id=1&v=1", "photo": "i/1.png"}
    wrapper = learn([(html, [example])])
    assert wrapper.link_fields == ("link", "photo")
    assert column(wrapper.extract(html), "link") == [f"/p?id={n}&v=1" for n in "123"]
    assert wrapper.extract(html, "https://shop.test/a/b")[2] == {
        "name": ["Item 3"],
        "link": ["https://shop.test/p?id=3&v=1"],
        "photo": ["https://shop.test/a/i/3.png"],
    }
    based = html.replace("<head>", "<head><base href=/cdn/>")
    assert wrapper.extract(based, "https://shop.test/a/")[0]["photo"] == [
        "https://shop.test/cdn/i/1.png"
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "<table>¦<tr><td>{}:<td>{}¦</table>",
        "<table>¦<tr><th>{}<td>{}¦</table>",
        "<dl>¦<dt>{}<dd>{}¦</dl>",
        "¦<b>{}:</b> {}<br>¦",
        "<ul>¦<li>{}: {}¦</ul>",
        "¦<div class=row><span class=label>{}</span><span>{}</span></div>¦",
    ],
)
def test_a_detail_page_is_read_by_its_labels_wherever_they_move(layout):
    def detail(**facts):
        opening, row, closing = layout.split("¦")
        return page(opening + "".join(row.format(*fact) for fact in facts.items()) + closing)

    example = detail(Owner="Ann Lee", Status="Active", County="Kent", Issued="3 May 2020")
    wrapper = learn([(example, [{"owner": "Ann Lee", "status": "Active", "county": "Kent"}])])
    moved = detail(Number="77", County="Fife", Owner="Bo Wu", Issued="1 June 1999")
    assert wrapper.extract(moved) == [{"owner": ["Bo Wu"], "county": ["Fife"]}]


def test_columns_are_followed_by_their_headers():
    wrapper = learn(
        [(table(["Name", "Age"], [["Ann", 31], ["Bo", 45]]), [{"name": "Ann", "age": 31}])]
    )
    moved = table(["Age", "Town", "Name"], [[20, "Ely", "Cy"]])
    assert wrapper.extract(moved) == [{"name": ["Cy"], "age": ["20"]}]


def test_fields_that_are_equal_in_the_example_keep_their_own_columns():
    html = table(["Team", "A", "B"], [["Ely", 0, 0], ["Ayr", 3, 1]])
    wrapper = learn([(html, [{"team": "Ely", "won": 0, "lost": 0}])])
    assert wrapper.extract(html)[1] == {"team": ["Ayr"], "won": ["3"], "lost": ["1"]}


def test_a_cell_left_empty_in_one_example_row_is_a_slip_and_not_a_rule():
    html = table(["Team", "Won"], [["Ely", 7], ["Ayr", 3], ["Rye", 5], ["Usk", 1]])
    with pytest.warns(ExampleWarning, match="gives '7' in place of nothing"):
        wrapper = learn([(html, [{"team": "Ely"}, {"team": "Ayr", "won": 3}])])
    assert column(wrapper.extract(html), "won") == ["7", "3", "5", "1"]


def test_a_cell_that_spans_rows_belongs_to_each():
    html = page(
        "<table><tr><th>County<th>Town<tr><td rowspan=2>Kent<td>Deal<tr><td>Dover"
        "<tr><td>Fife<td>Crail</table>"
    )
    records = learn([(html, [{"county": "Kent", "town": "Deal"}])]).extract(html)
    assert column(records, "county") == ["Kent", "Kent", "Fife"]


def test_a_heading_belongs_to_the_rows_under_it():
    html = page("<h2>May</h2><ul><li>Fair<li>Race</ul><h2>June</h2><ul><li>Fete<li>Gala</ul>")
    given = [{"month": "May", "event": "Fair"}, {"month": "May", "event": "Race"}]
    records = learn([(html, given)]).extract(html)
    assert column(records, "event") == ["Fair", "Race", "Fete", "Gala"]
    assert column(records, "month") == ["May", "May", "June", "June"]


def test_values_listed_in_one_text_are_parted():
    example = page("<h1>Dune</h1><p class=tags>desert, spice, worms</p>")
    wrapper = learn([(example, [{"title": "Dune", "tag": ["desert", "spice", "worms"]}])])
    found = wrapper.extract(page("<h1>Emma</h1><p class=tags>match making, class</p>"))
    assert found == [{"title": ["Emma"], "tag": ["match making", "class"]}]


def test_list_items_lose_their_bullets_and_notes_as_the_example_did():
    def recipe(*items):
        return page(f"<h1>Soup</h1><ul class=needs>{''.join(f'<li>{i}' for i in items)}</ul>")

    example = recipe("• 1 leek<div>from Wales</div>", "• salt", "• 2 l water")
    wrapper = learn([(example, [{"need": ["1 leek", "salt", "2 l water"]}])], kind="detail")
    found = wrapper.extract(recipe("• rice", "• <b>3</b> eggs<div>free range</div>"))
    assert found == [{"need": ["rice", "3 eggs"]}]


def test_words_that_a_search_highlights_do_not_cut_a_value():
    def hits(*titles):
        return page("".join(f"<div class=hit><h3><a href=x>{t}</a></h3></div>" for t in titles))

    wrapper = learn([(hits("<b>Rivers</b>", "Old <b>rivers</b> run"), [{"title": "Rivers"}])])
    assert column(wrapper.extract(hits("A <b>lake</b> dries", "Ponds")), "title") == [
        "A lake dries",
        "Ponds",
    ]


def test_a_list_may_run_through_the_sections_of_a_document():
    def manual(**sections):
        entry = "<dl class=function><dt>{0}</dt><dd>Does {0}.</dd></dl>".format
        parts = (f"<section id={k}>{''.join(map(entry, v))}</section>" for k, v in sections.items())
        return page("".join(parts))

    example = manual(powers=["exp", "log"], angles=["sin", "cos"])
    wrapper = learn([(example, [{"name": "exp", "about": "Does exp."}])])
    assert column(wrapper.extract(example), "name") == ["exp", "log", "sin", "cos"]


def test_kind_settles_whether_a_page_is_a_list():
    html = book_page(BOOKS)
    assert learn([(html, [{"title": "Dune"}])], kind="detail").extract(html) == [
        {"title": ["Dune"]}
    ]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "hold no values"),
        ([("<p>a</p>", [{"x": ""}])], "hold no values"),
        (["<p>a</p>"], "example 1 must be a pair"),
        ([("<p>a</p>", "a")], "must be a list"),
        ([("<p>a</p>", ["a"])], "a record must be"),
        ([("<p>a</p>", [{"x": {"y": "a"}}])], "'x' must be text"),
        ([("<p>a</p>", [{"": "a"}])], "name of a field"),
        ([("<p>a</p>", [{"x": ["a"] * 20_001}])], "a few rows will do"),
        ([("<p>a</p>", [{f"x{n}": "a" for n in range(101)}])], "the limit is 100"),
        ([("<div id=app></div><script>go()</script>", [{"x": "a"}])], "filled in by scripts"),
    ],
)
def test_malformed_examples_are_explained(examples, message):
    with pytest.raises(ExampleError, match=message):
        learn(examples)


def test_an_unknown_learner_lists_the_known_ones():
    with pytest.raises(LearningError, match="default, nlr, sm, ft"):
        learn([("<p>a</p>", [{"x": "a"}])], "wien")
