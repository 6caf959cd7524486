"""Learning a form's record key from a sample of its rows.

In order of preference: the link to its own page, a field that identifies it, a link that it
shares together with its short fields, or all its fields.
Rank numbers, scores and snippets change with the query, and are no part of any key.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations, groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from smartcrawler.domain import Fields
from smartcrawler.errors import InputError
from smartcrawler.learn.words import squashed
from smartcrawler.page.acting_links import unsafe_link
from smartcrawler.records.key import Kind, RecordKey, bare_link, parameters_of
from smartcrawler_extractors import OTHER_TEXT

_SCORE_NAME = re.compile(r"\b(score|relevan\w+|rank\w*|match\w*|similarity|weight)\b", re.I)
_SCORE = re.compile(r"\W*(\w+: ?)?\d+([.,]\d+)? ?%?\W*")
_COUNT = re.compile(r"(\w+: ?)?\d[\d.,]*( [^\W\d]+){0,2}")
_ORDINAL = re.compile(r"\W*(\d+)\W*")
_IDENTIFIER_NAME = re.compile(r"(\b|_)(id|no|nr|num|number|code|ref\w*|key|isbn|doi)\b|#", re.I)
_TIME = re.compile(r"\d:\d\d:\d\d")
_LAST_NUMBER = re.compile(r"(\d*)\D*$")
_WORDS_OF_PROSE = 8
_MOST_HEADINGS = 3


class Sample(NamedTuple):
    query_id: int
    rows: list[Fields]


@dataclass(slots=True)
class KeyEvidence:
    """What bears on the choice of a key, besides the rows."""

    given: list[str] = field(default_factory=list)
    """A user's choice."""
    unusable: list[str] = field(default_factory=list)
    """Fields that different records turned out to share."""
    absent: list[str] | None = None
    """If the site's export files are in use, the page's fields that they lack."""
    changing: list[str] = field(default_factory=list)
    """Fields that differed between two views of one page, such as a counter or a signed link."""


def learn_key(
    samples: Sequence[Sample],
    link_fields: Collection[str],
    evidence: KeyEvidence,
    varying: Collection[str] = (),
) -> RecordKey:
    """Raises `InputError` if a user's key names a field that the rows do not have."""
    unusable, absent = evidence.unusable + evidence.changing, evidence.absent or []
    rows = [row for sample in samples for row in sample.rows]
    names = list(dict.fromkeys(name for row in rows for name in row))
    texts = [name for name in names if name not in link_fields]
    volatile = {name for name in texts if _looks_volatile(name, samples)}
    has_snippets = any(_is_snippet(_column(name, rows)) for name in texts)
    for name in (name for name in texts if has_snippets and name not in volatile):
        if once := _listed_once(samples, name, volatile):
            samples, volatile = once, volatile | {name}
    links = [n for n in names if n in link_fields and _is_own_link(n, samples)]
    volatile |= _seen_to_vary(samples, links + [n for n in texts if n not in volatile], names)
    volatile |= {name for name in names if name in link_fields or name in absent}
    volatile |= {*evidence.changing, *varying} | ({OTHER_TEXT} & set(names))
    stable = [name for name in texts if name not in volatile]
    is_data = len(stable) >= (5 if has_snippets else 2) or not links

    def key(kind: Kind, fields: Sequence[str], parameters: tuple[str, ...] = ()) -> RecordKey:
        own_page, has_exports = next(iter(links), ""), evidence.absent is not None
        changing = tuple(sorted(volatile))
        return RecordKey(kind, tuple(fields), parameters, changing, own_page, has_exports, is_data)

    if evidence.given:
        return key("given", [_named(said, names) for said in evidence.given])
    for name in links:
        if name not in unusable and name not in absent:
            return key("link", [name], _telling_parameters(name, samples))
    for name in stable:
        if name not in unusable and _is_identifier(name, samples):
            return key("identifier", [name])
    shared = [n for n in names if n in link_fields and n not in absent + evidence.changing]
    fields = _shared_link_and_names(samples, shared, texts, stable)
    if not set(fields) <= set(unusable):
        return key("shared link", fields, _telling_parameters(fields[0], samples))
    return key("fields", stable or texts or names)


def _listed_once(samples: Sequence[Sample], heading: str, volatile: Set[str]) -> list[Sample]:
    """A text search may list a hit twice, as under "In the title" and "In the text".

    Empty unless this field holds such headings.
    """
    found = []
    for sample in samples:
        runs = [value for value, _ in groupby(_column(heading, sample.rows))]
        if len(runs) > min(_MOST_HEADINGS, len(set(runs))):
            return []
        first: dict[str, Fields] = {}
        kept = []
        for row in sample.rows:
            rest = repr([pair for pair in row.items() if pair[0] not in (heading, *volatile)])
            if first.setdefault(rest, row).get(heading) == row.get(heading):
                kept.append(row)
        found.append(Sample(sample.query_id, kept))
    return found if found != list(samples) else []


def may_change(rows: Sequence[Fields]) -> bool:
    """Whether the rows hold anything that a site might make anew for each view."""
    return any(_may_change(values[0]) for row in rows[:3] for values in row.values())


def _may_change(value: str) -> bool:
    return value.startswith("http") or bool(_TIME.search(value) or _COUNT.fullmatch(value))


def changing_fields(first: Sequence[Fields], second: Sequence[Fields], key: RecordKey) -> list[str]:
    """Those that differ in most rows between two views of one page, in whatever order."""

    def worded(row: Fields) -> str:
        return repr([values for values in row.values() if not _may_change(values[0])])

    def lasting(row: Fields, name: str) -> list[str]:
        is_key_link = key.kind in ("link", "shared link") and name == key.fields[0]
        return [bare_link(v, key.parameters) if is_key_link else v for v in row.get(name, ())]

    times = Counter(map(worded, first))
    before = {worded(row): row for row in first if times[worded(row)] == 1}
    pairs = [(before[worded(row)], row) for row in second if worded(row) in before]
    differing = Counter(n for a, b in pairs for n in a if lasting(a, n) != lasting(b, n))
    return [name for name, count in differing.items() if count > len(pairs) / 2]


def _shared_link_and_names(
    samples: Sequence[Sample], links: list[str], texts: list[str], stable: list[str]
) -> list[str]:
    """A text search may show several hits on one page, each with an excerpt around the query's
    words. The page and the hit's short fields then say which hit it is. Empty if they do not."""
    rows = [row for sample in samples for row in sample.rows]
    prose = [name for name in texts if name != "title" and _is_prose(_column(name, rows))]
    short = [name for name in stable if name not in prose]
    link = next((name for name in links if _names_a_page(name, samples)), None)
    if not (link and prose and short):
        return []

    def kinds(rows: list[Fields], names: list[str]) -> int:
        return len({repr([row.get(name) for name in (link, *names)]) for row in rows})

    is_enough = all(kinds(sample.rows, short) == kinds(sample.rows, stable) for sample in samples)
    return [link, *short] if is_enough else []


def _is_prose(values: list[str]) -> bool:
    return _is_snippet(values) or fmean(len(v.split()) for v in values or [""]) >= _WORDS_OF_PROSE


def _names_a_page(name: str, samples: Sequence[Sample]) -> bool:
    """Not so a link that most rows lack, or that only counts the rows."""
    columns = [_column(name, sample.rows) for sample in samples]
    if sum(map(len, columns)) < 0.9 * sum(len(sample.rows) for sample in samples):
        return False
    numbers = ([_LAST_NUMBER.findall(link)[0] for link in column] for column in columns)
    return not all(map(_counts_up, numbers))


def _named(said: str, names: list[str]) -> str:
    for name in names:
        if squashed(name) == squashed(said):
            return name
    raise InputError(f"--key is not used: there is no field {said!r}, only {', '.join(names)}")


def _column(name: str, rows: Sequence[Fields]) -> list[str]:
    return [values[0] for row in rows if (values := row.get(name))]


def _is_distinct(name: str, samples: Sequence[Sample]) -> bool:
    for sample in samples:
        column = _column(name, sample.rows)
        if len(set(column)) == len(sample.rows):
            continue
        rows = list({repr(row): row for row in sample.rows}.values())
        column = _column(name, rows)
        if len(column) < 0.9 * len(rows) or len(set(column)) < len(column):
            return False
    return True


def _is_own_link(name: str, samples: Sequence[Sample]) -> bool:
    column = _column(name, samples[0].rows)
    is_page = all(url.startswith("http") and not unsafe_link(url, "") for url in column)
    return is_page and _is_distinct(name, samples)


def _is_identifier(name: str, samples: Sequence[Sample]) -> bool:
    column = [value for sample in samples for value in _column(name, sample.rows)]
    is_code = all(len(value) <= 40 and value.count(" ") <= 1 for value in column)
    is_uniform = len({len(value) for value in column}) == 1 and len(column) >= 10
    is_uniform &= all(re.search(r"[A-Z]", value) and value.isupper() for value in column)
    is_named = bool(_IDENTIFIER_NAME.search(name))
    return is_code and (is_named or is_uniform) and _is_distinct(name, samples)


def _counts_up(values: Sequence[str]) -> bool:
    if not all(map(_ORDINAL.fullmatch, values)):
        return False
    numbers = [int(found[1]) for value in values if (found := _ORDINAL.fullmatch(value))]
    return all(b == a + 1 for a, b in pairwise(numbers))


def _looks_volatile(name: str, samples: Sequence[Sample]) -> bool:
    columns = [column for sample in samples if (column := _column(name, sample.rows))]
    values = [value for column in columns for value in column]
    is_rank = all(map(_counts_up, columns)) and any(c[0].strip(" .#)") == "1" for c in columns)
    is_rank &= not re.search(r"(\b|_)id\b", name, re.I)
    is_number = all(_SCORE.fullmatch(value) for value in values)
    is_score = is_number and bool(_SCORE_NAME.search(f"{name} {values[0]}"))
    return is_rank or is_score or _is_snippet(values) or _is_clock(columns)


def _is_clock(columns: list[list[str]]) -> bool:
    """The time at which each page was made, as in a column "as of"."""
    times = {column[0] for column in columns}
    is_one_a_page = all(len(set(column)) == 1 for column in columns)
    is_repeated = sum(map(len, columns)) >= 3 * len(columns)
    return is_one_a_page and is_repeated and len(times) > 1 and all(map(_TIME.search, times))


def _is_snippet(values: list[str]) -> bool:
    whole = " ".join(values)
    if "..." not in whole and "…" not in whole:
        return False
    return sum("..." in value or "…" in value for value in values) > 0.2 * len(values)


def _seen_to_vary(samples: Sequence[Sample], anchors: list[str], names: list[str]) -> set[str]:
    """The fields that differ when two queries show what is evidently one record."""
    anchor = next((name for name in anchors if _is_distinct(name, samples)), None)
    by_anchor: dict[str, dict[int, Fields]] = {}
    for sample in samples if anchor else ():
        for row in sample.rows:
            for value in row.get(anchor or "", ())[:1]:
                by_anchor.setdefault(value, {})[sample.query_id] = row
    pairs = [pair for seen in by_anchor.values() for pair in combinations(seen.values(), 2)]
    differing = [[n for n in names if a.get(n) != b.get(n)] for a, b in pairs if a != b]
    # Namesakes are rare, and differ in most fields. A snippet differs nearly every time.
    times = Counter(name for found in differing if len(found) <= len(names) / 2 for name in found)
    return {name for name, count in times.items() if count >= max(3, len(pairs) / 2)}


def _telling_parameters(name: str, samples: Sequence[Sample]) -> tuple[str, ...]:
    """Those that vary within a page. One that only counts the rows is left out if others do."""
    varying, positions, paths_vary = set(), set(), False
    for sample in samples:
        links = _column(name, sample.rows)
        paths_vary |= len({bare_link(link, ()) for link in links}) > 1
        queries = [parameters_of(link) for link in links]
        for parameter in {parameter for query in queries for parameter in query}:
            values = [query.get(parameter, "") for query in queries]
            if len(set(values)) > 1:
                varying.add(parameter)
                if _counts_up(values) and not _IDENTIFIER_NAME.search(parameter):
                    positions.add(parameter)
    if not (varying or paths_vary):  # one row a page: nothing to compare
        return tuple(parameters_of(_column(name, samples[0].rows)[0]))
    return tuple(sorted(varying - positions if varying - positions or paths_vary else varying))
