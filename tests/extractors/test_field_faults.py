"""What goes wrong for users of other tools that extract by example."""

import random
from itertools import permutations

import pytest

from smartcrawler_extractors import ExampleError, ExampleWarning, LearningError, learn
from tests.support.example_pages import BOOKS, OTHER_BOOKS, book_page, column, page, table

pytestmark = pytest.mark.filterwarnings("error::smartcrawler_extractors.ExampleWarning")


@pytest.mark.parametrize(
    ("markup", "typed", "value"),
    [
        ("12&nbsp;km", "12 km", "12 km"),
        ("\n   padded \t cell\n ", "padded cell", "padded cell"),
        ("Why?", "Why?", "Why?"),
        ("&euro; 9,-", "€ 9,-", "€ 9,-"),
        ("42", 42, "42"),
        ("(a+b)* [c] \\d", "(a+b)* [c] \\d", "(a+b)* [c] \\d"),
        ("R&amp;D &lt;lab&gt;", "R&D <lab>", "R&D <lab>"),
        ("<b>bold</b> start", " bold  start ", "bold start"),
        ("9.50", 9.5, "9.50"),
        ("12.00", "12", "12.00"),
        ("1.299,00", "1299", "1.299,00"),
        ("00501", "501", "00501"),
        ("O’Neil – Jr", "O'NEIL - JR", "O’Neil – Jr"),
        ("2024-03-15", "3/15/2024", "2024-03-15"),
        ("March 5, 2024", "05-Mar-24", "March 5, 2024"),
        ("Cafe\u0301", "Café", "Cafe\u0301"),
    ],
)
def test_an_example_is_found_however_the_page_spells_it(markup, typed, value):
    html = table(["Name", "Note"], [["Ann", markup], ["Bo", "plain"]])
    wrapper = learn([(html, [{"name": "Ann", "note": typed}])])
    assert column(wrapper.extract(html), "note") == [value, "plain"]


def test_a_value_may_be_part_of_a_text():
    example = page("<p>Year: 1987, Pages: 210</p>")
    wrapper = learn([(example, [{"year": "1987", "pages": "210"}])])
    found = wrapper.extract(page("<p>Year: 2003, Pages: 1,045</p>"))
    assert found == [{"year": ["2003"], "pages": ["1,045"]}]


def test_one_row_gives_its_siblings_as_records():
    wrapper = learn(
        [(book_page(BOOKS), [{"title": "Dune", "author": ["Frank Herbert"], "price": "9.50"}])]
    )
    assert wrapper.extract(book_page(BOOKS)) == BOOKS
    assert wrapper.extract(book_page(OTHER_BOOKS)) == OTHER_BOOKS


@pytest.mark.parametrize("missing", ["", "<span class=price></span>"])
def test_a_missing_field_shifts_nothing_and_equal_values_stay(missing):
    five = "<span class=price>5</span>"
    rows = zip(("Pen", "Ink", "Nib"), (five, missing, five), strict=True)
    html = page("".join(f"<div class=item><b>{name}</b> {price}</div>" for name, price in rows))
    records = learn([(html, [{"name": "Pen", "price": 5}])]).extract(html)
    assert column(records, "name") == ["Pen", "Ink", "Nib"]
    assert column(records, "price") == ["5", None, "5"]


def test_every_example_is_reproduced_whatever_the_order():
    examples = [
        (page(f"<h1>{name}</h1>{markup.format(price)}"), [{"name": [name], "price": [price]}])
        for name, markup, price in [
            ("Pen", "<span class=price>{}</span>", "5.00"),
            ("Ink", "<s>9.99</s><em class=sale>{}</em>", "7.49"),
            ("Nib", "<table><tr><th>Cost<td>{}</table>", "0.80"),
        ]
    ]
    wrappers = {learn(order) for order in permutations(examples)}
    assert len(wrappers) == 1
    assert [next(iter(wrappers)).extract(html) for html, _ in examples] == [
        records for _, records in examples
    ]


def test_examples_that_contradict_each_other_are_named():
    html = page("<h1>Pen</h1><p class=a>red</p><p class=b>steel</p>")
    given = [(html, [{"name": "Pen", "note": note}]) for note in ("red", "red", "steel")]
    with pytest.warns(ExampleWarning, match="page 3: 'note' .* 'red' in place of 'steel'"):
        learn(given)


def test_a_value_that_is_not_there_names_its_field_and_the_nearest_text():
    with pytest.raises(ExampleError, match=r"'author' value 'Frank Hebert'.*'Frank Herbert'"):
        learn([(book_page(BOOKS), [{"title": "Dune", "author": "Frank Hebert"}])])


def test_a_block_page_is_called_one():
    blocked = "<title>Just a moment...</title><p>Checking your browser</p>"
    with pytest.raises(ExampleError, match="block page"):
        learn([(blocked, BOOKS[:1])])


def test_a_field_that_follows_no_rule_is_named():
    html = page(f"<h1>Pen</h1><p>{' '.join(f'w{n}x' for n in range(60))}</p>")
    noisy = [(html, [{"name": "Pen"}])] * 5 + [(html, [{"name": "Pen", "word": "w31x"}])]
    with pytest.raises(LearningError, match="could not learn the field 'word'"):
        learn(noisy)


def test_the_work_does_not_grow_with_the_rows_that_were_not_given(monkeypatch):
    from smartcrawler_extractors.default.fields import FieldLearner

    def readings(count):
        rows = [[f"Firm {n}", random.Random(n).randrange(10**6)] for n in range(count)]
        calls, values = [], FieldLearner._values
        with monkeypatch.context() as patch:
            patch.setattr(FieldLearner, "_values", lambda *a: calls.append(1) or values(*a))
            learn([(table(["Firm", "Sum"], rows), [{"firm": "Firm 0", "sum": rows[0][1]}])])
        return len(calls)

    assert 0 < readings(1000) <= 1.2 * readings(50)
