"""A field's rule, from one or two values that were pointed at."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.records.teaching.aligning import aligned
from smartcrawler.records.teaching.learning import learn_rule
from smartcrawler.records.teaching.lessons import LESSONS, Layout, Lesson, taught_fields


def taught(cells, rows, examples):
    lines = (f"<tr><td>R-{at}0<td>{cell}" for at, cell in enumerate(cells))
    html = f"<table><tr><th>No<th>Text{''.join(lines)}</table>"
    rows = [{"no": [f"R-{at}0"]} | row for at, row in enumerate(rows)]
    rule = learn_rule("x", examples, (html, "http://a.example/"), rows, Layout.LIST)
    stored = LESSONS.dump_json([Lesson(0, Layout.LIST, ["x"], [rule])])
    found = taught_fields(
        LESSONS.validate_json(stored), Layout.LIST, rows, lambda wrapper: wrapper.extract(html)
    )
    return [row.get("x", [""])[0] for row in found]


@pytest.mark.parametrize(
    "lines",
    [
        ["[A Coruña], Spain", "[Lyon], France", "[Port of Spain], Trinidad"],
        ["Honiara, [Solomon Islands]", "Nadzab, Lae, [PG]", "[]Nowhere"],
        ["[Sewage] spill in Fox Brook", "[Mine water] spill in Ash Lake", "[Oil] spill in Tay"],
        ["Sewage spill in [Fox Brook]", "Mine water spill in [Ash]", "Oil spill in [Loch na Gar]"],
        ["Lyon, France [522969]", "Port of Spain, Trinidad [37074]", "Ely, UK [20112]"],
        ["Dune ([1965]) by Herbert", "Emma ([1815])", "It ([1986]) by King"],
        ["Filed: [1/2/2020] | Open", "Filed: [11/12/2021] | Closed", "Filed: [3/4/2019] | Open"],
        ["[1,975] bytes", "[351] bytes", "[12,000] bytes"],
    ],
)
def test_one_example_cuts_a_line(lines):
    wanted = [line[line.index("[") + 1 : line.index("]")] for line in lines]
    texts = [line.replace("[", "").replace("]", "") for line in lines]
    # The site has marked the searched word in the first.
    cells = [f"<b>{texts[0][0]}</b>{texts[0][1:]}", *texts[1:]]
    assert taught(cells, [{"text": [text]} for text in texts], {0: wanted[:1]}) == wanted


def test_a_second_example_settles_which_comma_is_meant():
    texts = ["Ely, UK", "Washington, D.C., US", "Bath, Somerset, UK"]
    examples = {0: ["Ely"], 1: ["Washington, D.C."]}
    assert taught(texts, [{"text": [t]} for t in texts], examples)[2] == "Bath, Somerset"


def test_markup_parts_what_no_separator_does():
    pairs = [("Ann Lee", "Kent"), ("Bo", "East Sussex"), ("Cy van Dam", "Fife")]
    cells = [f"<b>{name}</b> <i>{place}</i>" for name, place in pairs]
    rows = [{"text": [" ".join(pair)]} for pair in pairs]
    assert taught(cells, rows, {0: ["Ann Lee"]}) == [name for name, _ in pairs]


def test_a_value_that_no_column_holds_goes_to_its_own_record():
    cells = ["<b>open</b>", "<b>open</b> <i>urgent</i>", "<b>shut</b>", "<b>shut</b> <i>late</i>"]
    rows = [{"text": [state]} for state in ("open", "open", "shut", "shut")]
    assert taught(cells, rows, {1: ["urgent"]}) == ["", "urgent", "", "late"]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), max_size=12))
def test_a_sure_alignment_is_never_wrong_however_alike_the_rows_are(drawn):
    rows = [{"name": [name]} for name, _ in drawn]
    places = [at for at, (_, is_found) in enumerate(drawn) if is_found]
    found = aligned([rows[at] for at in places], rows, sure=True)
    assert found.items() <= dict(enumerate(places)).items()
    assert len(places) < len(rows) or len(found) == len(rows)
