"""A field that is a part of a column's text, such as the country in "Lyon, France".

It is cut from the stored value, so it does not mind how the site marks up each row.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from smartcrawler.domain import Fields

_MOST_WORDS = 3
_USUAL = 0.7
"""The share of a column's values that have some words, if those are no part of the data."""


@dataclass(frozen=True, slots=True)
class Edge:
    separator: str
    number: int
    """Which of its occurrences, counted from 0, or from the end with -1."""

    def span(self, text: str) -> tuple[int, int] | None:
        spans = _occurrences(self.separator, text)
        return spans[self.number] if -len(spans) <= self.number < len(spans) else None


@dataclass(frozen=True, slots=True)
class Cut:
    column: str
    start: Edge | None
    end: Edge | None
    """It is looked for after the start. With none, the value runs to the end of the text."""

    @property
    def counts_words(self) -> bool:
        return any(edge and edge.separator.isspace() for edge in (self.start, self.end))

    def values(self, rows: Sequence[Fields]) -> dict[int, list[str]]:
        parts = (list(filter(None, map(self._part, row.get(self.column, ())))) for row in rows)
        return {at: found for at, found in enumerate(parts) if found}

    def _part(self, text: str) -> str:
        if self.start:
            text = text[span[1] :] if (span := self.start.span(text)) else ""
        if self.end:
            text = text[: span[0]] if (span := self.end.span(text)) else ""
        return text.strip()


def _occurrences(separator: str, text: str) -> list[tuple[int, int]]:
    edges = (r"\b" * separator[0].isalnum(), r"\b" * separator[-1].isalnum())
    return [found.span() for found in re.finditer(re.escape(separator).join(edges), text)]


def cuts_for(examples: Mapping[int, list[str]], rows: Sequence[Fields]) -> Iterator[Cut]:
    """Those that give the first example, the likeliest first."""
    at = min(examples)
    value = " ".join(examples[at][0].split())
    for column in sorted(rows[at], key=lambda name: len("".join(rows[at][name]))):
        texts = [text for row in rows for text in row.get(column, ())]
        for text in rows[at][column]:
            for start, end in _occurrences(value, text)[:_MOST_WORDS]:
                before, after = text[:start], text[end:]
                starts = _starts(before, text, texts) if before else [None]
                ends = _ends(after, text[start:], len(value), texts) if after else [None]
                yield from (Cut(column, *edges) for edges in product(starts, ends))


def _starts(before: str, text: str, texts: list[str]) -> list[Edge | None]:
    edges: list[Edge | None] = []
    for separator in (one[::-1] for one in _separators(before[::-1], [t[::-1] for t in texts])):
        ends = [end for _, end in _occurrences(separator, text)]
        if len(before) in ends:
            number = ends.index(len(before))
            # What ends a line is better found from its end.
            numbers = sorted((number, number - len(ends)), key=lambda n: -n - 1.5 if n < 0 else n)
            edges += (Edge(separator, n) for n in numbers)
    return edges


def _ends(after: str, rest: str, place: int, texts: list[str]) -> list[Edge | None]:
    edges: list[Edge | None] = []
    for separator in _separators(after, texts):
        starts = [start for start, _ in _occurrences(separator, rest)]
        if place in starts:
            number = starts.index(place)
            numbers = sorted((number, number - len(starts)), key=lambda n: -n - 1 if n < 0 else n)
            edges += (Edge(separator, n) for n in numbers)
    return edges


def _separators(beyond: str, texts: list[str]) -> list[str]:
    """What follows a value: its punctuation, or else words that most rows have, or a space."""
    gap = re.split(r"\w", beyond)[0]
    if gap.startswith(tuple("()[]")):  # what stands beyond a bracket may be left out
        return [gap[0]]
    words = (re.match(rf"(?:\W*[^\W\d]+){{{count}}}", beyond) for count in range(1, _MOST_WORDS))
    usual = [
        found[0] + " " * beyond[found.end() :].startswith(" ")
        for found in words
        if found and sum(bool(_occurrences(found[0], t)) for t in texts) >= _USUAL * len(texts)
    ]
    return list(filter(None, [gap, *usual] if gap.strip() else [*usual, gap]))
