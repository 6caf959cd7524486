"""Learning a field's rule from the values that a user points at."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from smartcrawler.domain import Fields
from smartcrawler.errors import InputError
from smartcrawler.records.history.variation import comparable
from smartcrawler.records.teaching.cuts import Cut, cuts_for
from smartcrawler.records.teaching.lessons import VALUE, FieldRule, Layout
from smartcrawler_extractors import OTHER_TEXT, ExtractionError, Tape, learn

_LONGEST_ANCHOR = 300
_MOST_CUTS = 200
_NEARLY_ALL = 0.9
_NUMBER = re.compile(r"\S*\d\S*")

Examples = Mapping[int, list[str]]
"""A field's values, by the place of their row."""


def learn_rule(
    name: str,
    examples: Examples,
    page: tuple[str, str],
    rows: Sequence[Fields],
    layout: Layout,
    others: Sequence[Fields] = (),
) -> FieldRule:
    """Of the rules that give the most examples back, the one that fills the most rows.

    `page` is its HTML and its address. `others` are some more of the table's rows.
    """
    (html, url), failures, sample = page, list[str](), [*rows, *others]
    cuts = list(islice(cuts_for(examples, sample), _MOST_CUTS))
    if cut := next((cut for cut in cuts if _is_sure(cut, examples, sample)), None):
        return FieldRule(name, cut)
    tape = Tape(html)

    def score(rule: FieldRule) -> tuple[int, int]:
        found = rule.values(rows, layout, lambda wrapper: wrapper.extract(tape, url))
        return len(examples) - len(missed(examples, found)), len(found)

    tried = []
    by_markup = _by_markup(name, examples, html, rows, layout, failures)
    for rule in chain(by_markup, (FieldRule(name, cut) for cut in cuts)):
        tried.append((score(rule), rule))
        if tried[-1][0] == (len(examples), len(rows)):
            break
    if not tried:
        raise InputError(failures[-1])
    return max(tried, key=lambda one: one[0])[1]


def _is_sure(cut: Cut, examples: Examples, rows: Sequence[Fields]) -> bool:
    """Surer than any markup: it stands at a separator, or it is a number in nearly every row."""
    found = cut.values(rows)
    if missed(examples, found) or 2 * len(found) < sum(cut.column in row for row in rows):
        return False
    numbers = sum(bool(_NUMBER.fullmatch(values[0])) for values in found.values())
    return not cut.counts_words or numbers >= _NEARLY_ALL * len(found)


def _by_markup(
    name: str,
    examples: Examples,
    html: str,
    rows: Sequence[Fields],
    layout: Layout,
    failures: list[str],
) -> Iterator[FieldRule]:
    for anchors in _anchors(examples, rows) if layout is Layout.LIST else [[]]:
        records = [
            {f"anchor {n}": rows[at][anchor][0] for n, anchor in enumerate(anchors)}
            | {VALUE: values if values[1:] else values[0]}
            for at, values in sorted(examples.items())
        ]
        try:
            wrapper = learn([(html, records)], kind="list" if layout is Layout.LIST else "detail")
        except ExtractionError as error:
            failures.append(str(error).removeprefix("page 1: ").replace(repr(VALUE), repr(name)))
        else:
            yield FieldRule(name, wrapper=wrapper.to_json())


def missed(examples: Examples, found: Mapping[int, list[str]]) -> list[int]:
    """A link may be given as the page writes it, and is found in full."""

    def is_given(values: list[str], got: list[str]) -> bool:
        ours, theirs = comparable(values).casefold(), comparable(got).casefold()
        return ours == theirs or (theirs.startswith("http") and ours.lstrip("./") in theirs)

    return [at for at, values in examples.items() if not is_given(values, found.get(at, []))]


def _anchors(examples: Examples, rows: Sequence[Fields]) -> Iterator[list[str]]:
    """Columns to learn along with the field: those that best tell the rows apart come first."""

    def is_usable(name: str, at: int) -> bool:
        value, *others = rows[at].get(name) or [""]
        is_plain = 0 < len(value) <= _LONGEST_ANCHOR and not (others or value.startswith("http"))
        return is_plain and not any(one in value or value in one for one in examples[at])

    def kinds(name: str) -> int:
        return len({tuple(row[name]) for row in rows if name in row})

    names = [name for name in rows[min(examples)] if not name.endswith(OTHER_TEXT)]
    usable = [name for name in names if all(is_usable(name, at) for at in examples)]
    best = sorted(usable, key=kinds, reverse=True)
    yield from [best[:3]] * (len(best) > 1)
    yield from ([name] for name in best[:3])
    yield []
