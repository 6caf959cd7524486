"""Matching the values that a user gives to the fields and choices of forms.

They come as a mapping. A key is `FIELD`, for every form that has the field, or `ID:FIELD`, for
one form. A field or a choice may be named as the site names it, or by its caption.
"""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from smartcrawler.learn.words import squashed
from smartcrawler.page.forms.form import TICKED_KINDS
from smartcrawler.sources.making import PANEL
from smartcrawler.sources.source_file import SourceFile, parsed
from smartcrawler.store.tables.forms import StoredForm

Given = Mapping[str, Sequence[str]]

_OF_ONE_FORM = re.compile(r"([0-9a-f]{8,16}):\s*(.+)", re.DOTALL)
_MOST_NAMED = 8


@dataclass(slots=True)
class FormField:
    name: str
    captions: list[str] = field(default_factory=list)
    choices: dict[str, str] = field(default_factory=dict)
    """The caption of each value. A field that takes any text has none."""

    @property
    def caption(self) -> str:
        return next(filter(None, self.captions), self.name)

    def meanings(self, typed: Iterable[str]) -> dict[str, list[str]]:
        """The values that each text may stand for, by its closest spelling."""
        if not any(self.choices):  # free text, or a menu that another one fills
            return {text: [text] for text in typed}
        index: dict[tuple[int, str], list[str]] = {}
        for value, caption in self.choices.items():
            for key in {(-1, value), *_spellings(value), *_spellings(caption)}:
                index.setdefault(key, []).append(value)
        return {
            text: next((index[key] for key in ((-1, text), *_spellings(text)) if key in index), [])
            for text in typed
        }


def _spellings(text: str) -> list[tuple[int, str]]:
    """From the strictest. `C++` and `C#` differ only until the last."""
    return [pair for pair in enumerate((text, text.casefold(), squashed(text))) if pair[1]]


def fields_of(form: StoredForm) -> list[FormField]:
    own = parsed(form.source_file).api if form.source_file else None
    api = own or (SourceFile.model_validate(form.source).api if form.source else None)
    if api and not api.in_browser:
        asked = (one for one in api.inputs if not one.is_range)
        return [FormField(one.name, [one.label], dict(one.choices)) for one in asked]
    found: dict[str, FormField] = {}
    for control in PANEL.validate_python(form.panel).controls if form.panel else ():
        if not (control.is_field and control.name):
            continue
        one = found.setdefault(control.name, FormField(control.name))
        one.captions.append(control.label)
        one.choices |= {o.value: o.label for o in control.options if not o.disabled}
        if control.kind in TICKED_KINDS:
            one.choices[control.value] = control.label
    return list(found.values())


def in_captions(values: Mapping[str, str], fields: Sequence[FormField]) -> dict[str, str]:
    """A query as the site's visitors would see it. Fields with one caption keep their names."""
    counts = Counter(one.caption for one in fields)
    named = {one.name: one for one in fields if counts[one.caption] == 1}
    shown = ((named.get(name) or FormField(name), value) for name, value in values.items() if value)
    return {one.caption: one.choices.get(value) or value for one, value in shown}


def values_for(form: StoredForm, given: Given) -> dict[str, list[str]]:
    """What to ask of a form, by control name, with each choice as the site would send it.

    Empty if the form may be asked for anything. A name with no values means that nothing may be
    asked: a mistake must not turn a watch list into the whole database.
    """
    found: dict[str, list[str]] = {}
    for key, named in _matches(form, given):
        if len(named) == 1:
            meanings = named[0].meanings(given[key]).values()
            found[named[0].name] = list(dict.fromkeys(m[0] for m in meanings if len(m) == 1))
        elif named or split_key(key)[0]:
            found[key] = []
    return found


def field_named(form: StoredForm, said: str) -> str:
    """The control's name, or else what was said."""
    _, named = next(_matches(form, {said: ()}), (said, []))
    return named[0].name if len(named) == 1 else said


def keys_by_field(form: StoredForm, given: Given) -> dict[str, str]:
    """The key whose values each of the form's fields gets."""
    return {one.name: key for key, named in _matches(form, given) for one in named}


def split_key(key: str) -> tuple[str, str]:
    """The form's id, which may be empty, and the field."""
    bound = _OF_ONE_FORM.fullmatch(key)
    return (bound[1], bound[2]) if bound else ("", key)


def _matches(form: StoredForm, given: Given) -> Iterator[tuple[str, list[FormField]]]:
    """Each key that concerns the form, with the fields it may mean. The form's own come last."""
    fields = fields_of(form) if given else []
    for key in sorted(given, key=lambda key: bool(split_key(key)[0])):
        form_id, said = split_key(key)
        if f"{form.id:016x}".startswith(form_id):
            yield key, [one for one in fields if one.name == said] or _captioned(said, fields)


def _captioned(said: str, fields: list[FormField]) -> list[FormField]:
    wanted = set(_spellings(said))
    return [
        one
        for one in fields
        if any(
            wanted.intersection(_spellings(name))
            for name in (one.name, one.name.rpartition("$")[2], *one.captions)
        )
    ]


class ValueCheck:
    """Looks at forms one by one, until each given value has a form that takes it."""

    def __init__(self, given: Given, forms: Iterable[StoredForm] = ()) -> None:
        self._given = given
        self.unplaced = {key: list(values) for key, values in given.items()}
        """The values that no form has taken so far."""
        self._problems: dict[str, str] = {}
        self._captions: dict[str, dict[str, None]] = {key: {} for key in given}
        for form in forms:
            self.note(form)

    def note(self, form: StoredForm) -> None:
        for key, named in list(_matches(form, self.unplaced)):
            if not named:
                self._captions[key] |= dict.fromkeys(one.caption for one in fields_of(form))
            elif len(named) > 1:
                self._problems[key] = _ambiguous_field(key, named)
            else:
                self._place(key, named[0])

    def _place(self, key: str, named: FormField) -> None:
        left = {text: m for text, m in named.meanings(self.unplaced[key]).items() if len(m) != 1}
        if left:
            self.unplaced[key], self._problems[key] = list(left), _bad_choice(named, left)
        else:
            del self.unplaced[key]

    @property
    def problem(self) -> str:
        """Empty once every value has its place."""
        return "; ".join(self._problems.get(key) or self._no_field(key) for key in self.unplaced)

    def _no_field(self, key: str) -> str:
        (form_id, said), captions = split_key(key), self._captions[key]
        if form_id and not captions:
            return f"there is no search form {form_id} with a field to fill in"
        whose = f"the form {form_id} has no" if form_id else "no search form has a"
        return f"{whose} field {said!r}{_nearest(said, captions, 'fields')}"


def why_not_asked(form: StoredForm, given: Given) -> str:
    """Empty unless the given values leave nothing to ask of this form."""
    if all(values_for(form, given).values()):
        return ""
    own = {key: given[key] for key, named in _matches(form, given) if named or split_key(key)[0]}
    return ValueCheck(own, [form]).problem


def _ambiguous_field(key: str, named: list[FormField]) -> str:
    names = ", ".join(repr(one.name) for one in named[:_MOST_NAMED])
    return f"{split_key(key)[1]!r} could be {len(named)} fields, so name one of {names}"


def _bad_choice(menu: FormField, left: Mapping[str, list[str]]) -> str:
    text, meant = next(iter(left.items()))
    more = f" (nor are {len(left) - 1:,} more of the values)" if len(left) > 1 else ""
    if meant:
        values = ", ".join(f"{value!r} ({menu.choices[value]})" for value in meant[:_MOST_NAMED])
        return (
            f"{text!r} could be {len(meant)} choices of {menu.caption!r}, so give one of {values}"
        )
    captions = [caption or value for value, caption in menu.choices.items() if value]
    return (
        f"{text!r} is not a choice of {menu.caption!r}{more}{_nearest(text, captions, 'choices')}"
    )


def _nearest(said: str, known: Iterable[str], noun: str) -> str:
    by_spelling = {text.casefold(): text for text in known}
    best = difflib.get_close_matches(said.casefold(), by_spelling, _MOST_NAMED, cutoff=0)
    which = f"the nearest {noun}" if len(best) < len(by_spelling) else f"the {noun}"
    return f": {which} are {', '.join(repr(by_spelling[key]) for key in best)}" if best else ""
