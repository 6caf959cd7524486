"""Learning a field's rule from the values that a user points at."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from smartcrawler.domain import Fields
from smartcrawler.errors import InputError
from smartcrawler.records.history.variation import comparable
from smartcrawler.records.teaching.cuts import cuts_for
from smartcrawler.records.teaching.lessons import VALUE, FieldRule, Layout
from smartcrawler_extractors import OTHER_TEXT, ExtractionError, Tape, learn

_LONGEST_ANCHOR = 300
_MOST_CUTS = 200
_MOST = 0.5

Examples = Mapping[int, list[str]]
"""A field's values, by the place of their row."""


def learn_rule(
    name: str, examples: Examples, html: str, url: str, rows: Sequence[Fields], layout: Layout
) -> FieldRule:
    """Of the rules that give the most examples back, the one that fills the most rows."""
    tape, failures = Tape(html), list[str]()

    def score(rule: FieldRule) -> tuple[int, int]:
        found = rule.values(tape, url, rows, layout)
        return len(examples) - len(missed(examples, found)), len(found)

    cuts = list(islice(cuts_for(examples, rows), _MOST_CUTS))
    # A value that is a whole column or stands at a separator is surer than any markup.
    for cut in (cut for cut in cuts if not cut.counts_words):
        given, filled = score(rule := FieldRule(name, cut))
        if given == len(examples) and filled >= _MOST * sum(cut.column in row for row in rows):
            return rule
    tried = []
    by_markup = _by_markup(name, examples, html, rows, layout, failures)
    for rule in chain(by_markup, (FieldRule(name, cut) for cut in cuts)):
        tried.append((score(rule), rule))
        if tried[-1][0] == (len(examples), len(rows)):
            break
    if not tried:
        raise InputError(failures[-1])
    return max(tried, key=lambda one: one[0])[1]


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
