"""A panel as the set of features that the Form Classifier weighs.

A record lookup asks for the same names as a sign-up does. So words are weighed apart for forms that
ask for a way to answer (email, telephone, password, message) and for those that do not.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from smartcrawler.page.forms.form import TICKED_KINDS, Control, Panel
from smartcrawler.page.forms.names import (
    KINDS_OF_RECORD,
    LOOKING_UP,
    QUERY_FIELD,
    RANGE,
    RECORD_NUMBER,
    SEARCHING,
    SHOWING,
    command_words,
    face_words,
    offers_any,
    own_name,
    target_words,
    words_of,
)
from smartcrawler.page.forms.safety.evidence import speaks_of_searching

_MAX_FIELDS = 30
_GRAM = 4
_POSITION = re.compile(
    r"\b(offset|skip|start (row|record|index|at)|first (row|record)|(go|jump) to page"
    r"|page (no|num\w*))\b|^(page|start|p|pg)( page)?$"
)
_PRESENTATION = re.compile(
    r"sort|\border( by)?$|order ?by|per ?page|page ?size|\blimit|\brows?\b"
    r"|\b(num|max|of) (rows|results|hits)"
    r"|\b(view|display|layout|format|style|theme|skin|lang|locale|currency)"
)
_PERSONAL_KINDS = frozenset({"password", "email", "tel", "textarea", "file"})
_PERSONAL = re.compile(r"mail|phone|passw|\b(your|user|login|qty|quantity|coupon|promo|message)")
_BY_SETTING = re.compile(r"^(name|label|letters|method|shape|button):(?!\(a )")


def role_of(field: Control) -> str:
    """Whether a field picks a `position` in a list, its `presentation`, a `link`, or `records`."""
    name, label = words_of(own_name(field.name)), words_of(field.label)
    if _POSITION.search(name) or _POSITION.search(label):
        return "position"
    if _PRESENTATION.search(name) or (field.options and _PRESENTATION.search(label)):
        return "presentation"
    if field.options and field.options[-1].value.startswith(("/", "http")):
        return "link"
    return "records"


def features(panel: Panel) -> set[str]:
    """Each reads `part:value`, so that the strongest can be shown as reasons."""
    found = set(_structure(panel))
    for part, words in _parts(panel):
        found.update(_word_features(part, words))
    if not _is_personal(panel):
        return found.union(_signs_of_a_lookup(panel))
    # "Last name", "POST" and "Submit" are mostly seen on sign-ups. Weighed apart there, they do
    # not count against a lookup, which asks for the same names but for no way to answer.
    return {_BY_SETTING.sub(r"\1 in a personal form:", feature) for feature in found}


def _is_personal(panel: Panel) -> bool:
    fields = panel.controls[:_MAX_FIELDS]
    if SEARCHING.fullmatch(face_words(panel)):  # a directory of people has their addresses
        return any(field.kind == "password" for field in fields)
    return any(f.kind in _PERSONAL_KINDS for f in fields) or bool(_PERSONAL.search(_asked(fields)))


def _asked(fields: Iterable[Control]) -> str:
    return " , ".join(words_of(f"{own_name(f.name)} {f.label[:60]}") for f in fields)


def _structure(panel: Panel) -> Iterator[str]:
    kinds = Counter(field.kind for field in panel.controls)
    typed = sum(n for kind, n in kinds.items() if kind != "select" and kind not in TICKED_KINDS)
    yield f"method:{panel.method}"
    yield f"shape:{panel.method}, {min(typed, 3)} boxes, {min(kinds['select'], 2)} menus"
    yield f"shape:{min(typed, 4)} boxes"
    yield f"shape:{panel.button.kind if panel.button else 'no'} button"
    for kind, count in kinds.items():
        yield f"control:{kind}"
        yield f"control:{min(count, 3)} {kind}"
    roles = Counter(role_of(field) for field in panel.controls[:_MAX_FIELDS])
    yield f"shape:fields for {' and '.join(sorted(roles))}"
    if SHOWING.match(face_words(panel)):
        yield f"shape:shows by {min(roles['records'], 1)} or more criteria"
    if kinds.keys() == {"select"} and panel.button:
        yield f"shape:{panel.method}, only menus, {min(roles['records'], 2)} for records"
    for field in panel.controls[:_MAX_FIELDS]:
        if offers_any(field):
            yield "option:(all or any)"
        if field.required:
            yield f"control:required {field.kind}"
        if QUERY_FIELD.search(words_of(own_name(field.name))):
            yield "name:(a query)"


def _signs_of_a_lookup(panel: Panel) -> Iterator[str]:
    fields = [field for field in panel.controls[:_MAX_FIELDS] if role_of(field) == "records"]
    asked = _asked(fields)
    criteria = len({field.name for field in fields if field.kind not in TICKED_KINDS})
    has_number = RECORD_NUMBER.search(asked)
    if has_number:
        yield "label:(a record's number)"
    if RANGE.search(asked):
        yield "label:(a range)"
    if criteria > 1 or has_number:
        yield "shape:criteria, and no way to answer"
        if KINDS_OF_RECORD.search(words_of(panel.heading)):
            yield "heading:(a kind of record)"
        # A box in a site's template stands under any title, but a longer form is its page's point.
        called = words_of(f"{panel.heading} {panel.form.page_title} {target_words(panel)}")
        called += f" {face_words(panel)}"
        if SEARCHING.search(called) or LOOKING_UP.search(called) or speaks_of_searching(panel):
            yield from ("heading:(a word for searching)", "form:(a word for searching)")


def _parts(panel: Panel) -> Iterator[tuple[str, str]]:
    form, button = panel.form, panel.button
    yield "button", face_words(panel)
    yield "heading", words_of(panel.heading)
    yield "action", command_words(panel)
    if panel.action != form.page_url or panel.method == "POST":
        yield "action", target_words(panel)
    if button:
        yield "markup", words_of(f"{own_name(button.name)} {button.markup}")
    if not form.wraps_page:
        yield "markup", words_of(form.markup)
    for field in panel.controls[:_MAX_FIELDS]:
        yield from _field_parts(field)


def _field_parts(field: Control) -> Iterator[tuple[str, str]]:
    yield "name", words_of(own_name(field.name))
    yield "markup", words_of(field.markup)
    shown = field.value[:40] if field.kind in ("text", "search") else ""
    yield "label", words_of(f"{field.label[:60]} {field.placeholder} {shown}")
    if field.options:
        yield "option", words_of(field.options[0].label)


@lru_cache(maxsize=4096)  # a site's forms repeat on every page
def _word_features(part: str, words: str) -> tuple[str, ...]:
    found = [f"{part}:{word}" for word in words.split()]
    if SEARCHING.search(words):
        found += f"{part}:(a word for searching)", "form:(a word for searching)"
    if part == "button" and SHOWING.search(words):
        found.append("button:(a word for showing)")
    if part in ("button", "name", "action"):
        for padded in (f" {word} " for word in words.split()):
            found += (f"letters:{padded[at : at + _GRAM]}" for at in range(len(padded) - _GRAM + 1))
    return tuple(found)
