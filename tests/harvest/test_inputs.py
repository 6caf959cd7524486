from datetime import date

import pytest

from smartcrawler.errors import InputError
from smartcrawler.inputs.days import read_day
from smartcrawler.page.forms.panels import panels
from smartcrawler.page.parse import parse_html
from smartcrawler.sources.html_form.controls import read_inputs


def inputs_of(controls):
    page = parse_html(f"<form>{controls}<button>Search</button></form>", "http://x.test/")
    return read_inputs(panels(page.forms[0])[0], date(2025, 6, 30))


def menu(name, *labels):
    return f'<select name="{name}">{"".join(f"<option>{label}" for label in labels)}</select>'


def test_a_choice_that_only_begins_like_all_is_a_choice():
    places = ("Ada", "Allen", "All Saints", "Anywhere Creek", "Bay")
    (found,) = inputs_of(menu("county", "Any county", *places)).menus
    assert (tuple(found.choices), found.default) == (places, None)


def test_a_menu_that_sorts_is_no_filter():
    inputs = inputs_of(menu("sort", "Name", "Date") + menu("kind", "All", "A", "B"))
    assert ([m.name for m in inputs.menus], [m.name for m in inputs.orders]) == (["kind"], ["sort"])


def labelled_menu(label, name, choices):
    options = "".join(f'<option value="{at}">{text}' for at, text in enumerate(choices, 1))
    return f'<p><label>{label} <select name="{name}">{options}</select></label></p>'


@pytest.mark.parametrize(
    ("first", "second", "is_range"),
    [
        (("Town", "town", "Ayr Bude Cove"), ("Type", "type", "Taxi Skip Sign"), False),
        (("From", "from", "Ayr Bude Cove"), ("To", "to", "Ayr Bude Cove"), False),
        (("Bedrooms", "beds", "1 2 3"), ("Bathrooms", "baths", "1 2 3"), False),
        (("Filed", "a", "2023 2024 2025"), ("Decided", "b", "2023 2024 2025"), False),
        (("From", "a", "2023 2024 2025"), ("To", "b", "2023 2024 2025"), True),
        (("Vuosi", "v1", "2023 2024 2025"), ("", "v2", "2023 2024 2025"), True),
        (("Min. rooms", "a", "1 2 3"), ("Max. rooms", "b", "1 2 3"), True),
    ],
)
def test_two_menus_with_equal_values_are_a_range_only_if_they_say_so(first, second, is_range):
    menus = (labelled_menu(label, name, shown.split()) for label, name, shown in (first, second))
    inputs = inputs_of("".join(menus))
    assert (len(inputs.ranges), len(inputs.menus)) == ((1, 0) if is_range else (0, 2))


def test_a_date_in_three_boxes_is_one_date():
    boxes = (
        f'<input name="{end}-{part}">'
        for end in ("from", "to")
        for part in ("day", "month", "year")
    )
    (days,) = inputs_of("".join(boxes)).ranges
    span = (date(2024, 2, 29).toordinal(), date(2025, 1, 3).toordinal())
    assert list(days.spell(span, "").values()) == ["29", "2", "2024", "3", "1", "2025"]


@pytest.mark.parametrize(
    "typed",
    [
        "2024-03-31",
        "31.03.2024",
        "3/31/2024",
        "31/3/2024",
        "31st March 2024",
        "Mar 31, 2024",
        "2024-03",
        "march 2024",
    ],
)
def test_a_day_may_be_typed_in_any_way_that_has_one_meaning(typed):
    assert read_day(typed, "--to", is_end=True) == date(2024, 3, 31)


@pytest.mark.parametrize(
    ("typed", "cause"), [("3/4/2024", "2024-03-04 or 2024-04-03"), ("2024-02-30", "not a date")]
)
def test_a_day_in_doubt_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_day(typed, "--from")
