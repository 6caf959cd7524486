"""What a form's controls are for: text to type, menus to choose from, ranges, and presentation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from smartcrawler.page import words
from smartcrawler.page.forms.form import TICKED_KINDS, Control, Option, Panel
from smartcrawler.sources.html_form.hints import caption, hints, means_all, real_choices, says
from smartcrawler.sources.html_form.ranges import EARLIEST, find_ranges, is_date, is_year
from smartcrawler.sources.inputs import Box, Inputs, Menu, Values

_MOST_BOXES = 4
_LONGEST_TEXT = 100_000
_TYPED = frozenset({"text", "search", "textarea", "number", "date", "month", "tel"})
_SIGN = re.compile(r"[<>=!≤≥≠]+")


def read_inputs(panel: Panel, today: date) -> Inputs:
    controls = list(_grouped([c for c in panel.controls if c.is_field and c.name]))
    choosable = [c for c in controls if c.kind in (*_TYPED, "select") and not page_sizes(c)]
    ranges = tuple(find_ranges(choosable, today))
    bounds = {piece.name for found in ranges for piece in found.low + found.high}
    base: Values = {}
    for control in (c for c in choosable if c.name in bounds):
        base |= _cleared(control)
    rest = [c for c in controls if c.name not in bounds and not page_sizes(c)]

    selects = [c for c in rest if c.kind == "select" and not _is_layout(c)]
    orders = [c for c in selects if says(c, "order")]
    modes = [c for c in selects if c not in orders and _is_mode(c)]
    menus = [_menu(c, base) for c in selects if c not in orders + modes]
    menus += [_tick(c, base) for c in rest if c.kind == "checkbox" and not _is_presentation(c)]

    typed = [c for c in rest if c.kind in _TYPED and not c.readonly and not _is_setting(c)]
    # Neither a prompt such as "Search..." nor a day that the form starts with is what we seek.
    base |= {c.name: "" for c in typed if c.value}
    years = {str(year): str(year) for year in range(today.year, EARLIEST.year - 1, -1)}
    menus += [Menu(c.name, caption(c), years) for c in typed if is_year(c)]
    typed = sorted((c for c in typed if not is_year(c) and not is_date(c)), key=_likelihood)
    return Inputs(
        base,
        tuple(map(_box, typed[:_MOST_BOXES])),
        tuple(menus),
        ranges,
        tuple(map(_presentation, orders)),
        needs_text=panel.method == "POST" and bool(typed) and typed[0].required,
    )


def page_sizes(control: Control) -> dict[int, str]:
    """If it is a menu of how many hits a page shows, the value of each size."""
    sizes = {
        int(o.value): o.value for o in control.options if o.value.isdecimal() and not o.disabled
    }
    sizes.pop(0, None)
    is_round = all(size % 5 == 0 or size % 12 == 0 or size % 8 == 0 for size in sizes)
    if len(sizes) < max(2, len(control.options) - 2) or not is_round:
        return {}
    said = f"{hints(control)} {' '.join(option.label.lower() for option in control.options)}"
    is_measure = words.find("input_measure", said) or re.search("[$€£]", said)
    return sizes if words.find("input_page_size", said) and not is_measure else {}


def _grouped(controls: Sequence[Control]) -> Iterator[Control]:
    """Radio buttons or checkboxes of one name are read as a menu."""
    groups: dict[str, list[Control]] = {}
    for control in controls:
        if control.kind in TICKED_KINDS:
            groups.setdefault(control.name, []).append(control)
    for control in controls:
        group = groups.get(control.name, [control])
        if len(group) == 1:
            yield control
        elif control is group[0]:
            options = [Option(c.value, c.label, c.checked) for c in group]
            if control.kind == "checkbox" and all(c.checked for c in group):
                options = [replace(option, selected=False) for option in options]
            yield Control("select", control.name, label=control.heading, options=tuple(options))


def _cleared(control: Control) -> Values:
    """A range is left open unless a query sets it, as far as the form allows."""
    if control.kind != "select":
        return {control.name: ""} if control.value else {}
    narrowing = real_choices(control)
    is_set = any(o.selected and o.value in narrowing for o in control.options)
    blank = next((o.value for o in control.options if o.value not in narrowing), "")
    return {control.name: blank} if is_set else {}


def _choices_mean(control: Control, meaning: str) -> int:
    labels = (option.label.lower().strip() for option in control.options)
    return sum(bool(words.pattern(meaning).fullmatch(label)) for label in labels)


def _is_layout(control: Control) -> bool:
    return says(control, "layout") or (
        _choices_mean(control, "input_layout_choice") >= max(2, len(control.options) - 1)
    )


def _is_mode(control: Control) -> bool:
    signs = sum(bool(_SIGN.fullmatch(option.label.strip())) for option in control.options)
    values = sum(option.value.lower() in ("and", "or") for option in control.options)
    return (
        says(control, "mode")
        or max(values, signs + _choices_mean(control, "input_mode_choice")) > 1
    )


def _is_presentation(tick: Control) -> bool:
    return any(says(tick, meaning) for meaning in ("order", "layout", "mode"))


def _presentation(control: Control) -> Menu:
    choices = {o.value: o.label for o in control.options if not o.disabled}
    chosen = next((o.value for o in control.options if o.selected), None)
    return Menu(control.name, caption(control), choices, chosen)


def _menu(control: Control, base: Values) -> Menu:
    choices = real_choices(control)
    menu = Menu(control.name, caption(control), choices, is_required=control.required)
    chosen = next((option for option in control.options if option.selected), None)
    if chosen is not None and chosen.value not in choices and means_all(chosen):
        return menu
    open_ones = [o for o in control.options if o.value not in choices and not o.disabled]
    if open_ones:
        widest = next(filter(means_all, open_ones), open_ones[0])
        base |= {} if widest.selected else {control.name: widest.value}
        return menu
    if chosen is None or chosen.value not in choices:
        return menu
    base[control.name] = chosen.value
    return replace(menu, default=chosen.value)


def _tick(control: Control, base: Values) -> Menu:
    """Its caption only says which state to begin with. Both are tried."""
    base[control.name] = control.value if says(control, "widening") else ""
    choices = {"": "off", control.value: "on"}
    return Menu(control.name, caption(control), choices, base[control.name], is_tick=True)


def _is_setting(control: Control) -> bool:
    """A box that holds a number from the start, such as the rows to show, or words to leave out."""
    return (control.value.isdecimal() and not is_year(control)) or says(control, "excluding")


def _likelihood(control: Control) -> tuple[bool, ...]:
    return (
        not control.required,
        not (control.kind == "search" or says(control, "main_box")),
        not says(control, "surname"),
        not says(control, "name"),
    )


def _box(control: Control) -> Box:
    return Box(
        control.name,
        caption(control),
        control.min_length or 1,
        control.max_length or _LONGEST_TEXT,
        wants_name=says(control, "surname") or says(control, "name"),
    )
