"""How a text box matches. It is found by probing, and every later answer has a vote."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import product

from smartcrawler.harvest.planner.beliefs.known import Cells, Known, columns_of, folded
from smartcrawler.harvest.query import TURNED_AWAY, UNANSWERED, Answer, Purpose, Query
from smartcrawler.harvest.state import BoxBelief, Tally
from smartcrawler.learn.words import words
from smartcrawler.sources.inputs import Box

_MOST_OF_THE_ROWS = 0.9
_ROWS_THAT_VOTE = 40
_COLUMNS_TRIED = 3
_COMMON_STEMS = ("b", "h", "m", "ba", "ma", "ro", "mar", "sch")
_WORD = re.compile(r"[^\W_]+")
_WILDCARDS = ("*", "%")
_JOINERS = (" OR ", " or ", " ")
_STEM_OF_PROSE = 4
"""Short enough that stemming cannot pass for prefix matching, and too long to match by chance."""


class Matching(Enum):
    UNKNOWN = auto()
    START = auto()
    """The beginning of one column. Different prefixes then share no record."""
    WORD_START = auto()
    INSIDE = auto()
    WORDS = auto()
    UNSEEN = auto()
    """It matches something that the rows do not show."""


class Syntax:
    def __init__(self, box: Box, belief: BoxBelief) -> None:
        self.box = box
        self.belief = belief

    @property
    def name(self) -> str:
        return self.box.name

    @property
    def min_length(self) -> int:
        return max(self.box.min_length, self.belief.min_length)

    @property
    def matching(self) -> Matching:
        tally = self.belief.stems
        if tally.within_a_word * 4 >= tally.rows > 0:
            kinds = (
                (Matching.START, max((n for c, n in tally.starts.items() if c), default=0)),
                (Matching.WORD_START, tally.word_starts.get("", 0)),
                (Matching.INSIDE, tally.insides.get("", 0)),
            )
            for kind, rows in kinds:
                if rows >= _MOST_OF_THE_ROWS * tally.rows:
                    return kind
            if self.belief.wildcard:  # a text search shows only a part of what it searches
                return Matching.WORD_START
        if self.belief.matches_words:
            return Matching.WORDS
        # A letter that stands alone in all its rows shows only that it is a word.
        is_a_word = not tally.within_a_word and tally.insides.get("", 0) * 2 > tally.rows
        return Matching.UNSEEN if tally.rows and not is_a_word else Matching.UNKNOWN

    @property
    def takes_stems(self) -> bool:
        return self.matching in (Matching.START, Matching.WORD_START, Matching.INSIDE)

    @property
    def column(self) -> str:
        """The one that it matches most."""
        tally, matching = self.belief.stems, self.matching
        votes = tally.starts if matching is Matching.START else tally.word_starts
        votes = tally.insides if matching is Matching.INSIDE else votes
        return max((column for column in votes if column), key=votes.__getitem__, default="")

    def count(self, rows: Sequence[Cells], text: str, *, is_stem: bool) -> int:
        """How many of the rows the site is expected to give for the text."""
        text, matching, column = folded(text), self.matching, self.column
        plain = folded if self.belief.folds_accents else str.lower
        if matching is Matching.START:
            return sum(plain(row.get(column, "")).startswith(text) for row in rows)

        def matches(row: Cells) -> bool:
            values = [folded(row.get(name, "")) for name in self.belief.columns or row]
            holding = [value for value in values if text in value]
            if matching is Matching.INSIDE:
                return bool(holding)
            found = (word for value in holding for word in words(value))
            return any(word.startswith(text) if is_stem else word == text for word in found)

        return sum(map(matches, rows))

    def typed(self, query: Query, text: str, *, is_stem: bool = True) -> Query:
        values = query.values | {self.name: self._spelt(text) + self.belief.wildcard * is_stem}
        texts = query.texts | {self.name: text}
        return replace(query, values=values, texts=texts, input=self.name, arm="stem" * is_stem)

    def _spelt(self, text: str) -> str:
        """Many databases ignore case only from a to z, so an accent gets the names' own case."""
        if text.isascii() or self.matching not in (Matching.START, Matching.WORD_START):
            return text
        return (
            text.upper()
            if self.belief.is_in_capitals
            else text.capitalize()
            if self.box.wants_name
            else text
        )

    def observe(self, query: Query, answer: Answer, rows: Sequence[Cells]) -> None:
        text = query.texts.get(self.name, "")
        self._observe_length(text, answer)
        if query.purpose is Purpose.PROBE and query.input == self.name:
            self._observe_probe(query, answer, rows)
        if text and rows and len(query.terms) < 2:
            self._vote(text, rows[:_ROWS_THAT_VOTE], is_stem=query.arm.startswith("stem"))

    def _observe_length(self, text: str, answer: Answer) -> None:
        belief = self.belief
        if text and answer.ending not in UNANSWERED:
            belief.shortest_answered = min(belief.shortest_answered or len(text), len(text))
        elif answer.min_length and not answer.rows:
            belief.min_length = max(belief.min_length, answer.min_length)
        elif 0 < len(text) < _STEM_OF_PROSE and answer.ending in TURNED_AWAY:
            belief.too_short = [*belief.too_short[-9:], text]
        if belief.shortest_answered:
            # One refusal may have had another cause, such as too many hits.
            refused = Counter(len(text) for text in set(belief.too_short))
            lengths = (n + 1 for n, times in refused.items() if times > 1)
            believed = max([belief.min_length, *lengths])
            belief.min_length = min(believed, belief.shortest_answered)

    def _vote(self, text: str, rows: Sequence[Cells], *, is_stem: bool) -> None:
        belief, plain = self.belief, folded(text)
        tally = belief.stems if is_stem else Tally()
        start = re.compile(rf"(?<![^\W_]){re.escape(plain)}")
        whole = re.compile(rf"{start.pattern}s?(?![^\W_])")
        by_column: Counter[str] = Counter()
        is_by_start = text.isalpha() and self.matching in (Matching.START, Matching.WORD_START)
        column = self.column
        for row in rows:
            held = {name: value for name, v in row.items() if plain in (value := folded(v))}
            tally.rows += 1
            is_word = any(map(whole.search, held.values()))
            tally.within_a_word += bool(held) and not is_word
            belief.matches_words |= is_word and len(text) > 2
            is_loose = not any(text.lower() in value.lower() for value in row.values())
            belief.folds_accents |= bool(held) and is_loose
            # A name that begins with an accent shows nothing if another word has the plain letter.
            cell = row.get(column, "")
            if is_by_start and start.search(folded(cell)):
                belief.folds_accents |= not any(
                    w.startswith(text.lower()) for w in _WORD.findall(cell.lower())
                )
            belief.is_in_capitals = cell.isupper() if cell else belief.is_in_capitals
            by_column.update(held.keys())
            _count(tally.insides, list(held))
            _count(tally.word_starts, [name for name, v in held.items() if start.search(v)])
            _count(tally.starts, [name for name, v in held.items() if v.startswith(plain)])
        # A short text turns up by chance in other columns too, but in fewer rows.
        most = max(by_column.values(), default=0) if len(text) > 1 or len(rows) > 9 else 10**9
        belief.columns += [
            name for name, n in by_column.items() if n >= 0.8 * most and name not in belief.columns
        ]

    def _observe_probe(self, query: Query, answer: Answer, rows: Sequence[Cells]) -> None:
        belief = self.belief
        belief.probed.append(query.part)
        kind, _, sign = query.part.partition(":")[2].partition(":")
        seen = {word for row in rows for value in row.values() for word in words(value)}
        if kind == "wildcard" and _completes(query.texts[self.name], seen):
            belief.wildcard, belief.stems = sign, Tally()
        elif kind == "join" and seen.issuperset(query.terms):
            belief.joiner = sign

    def probe(
        self,
        context: Query,
        known: Known,
        rows: list[Cells] | None = None,
        *,
        wants_stems: bool = True,
    ) -> Query | None:
        """The next query that would show how it matches, made of the known rows' own values."""
        if self.takes_stems or (self.matching is Matching.UNSEEN and not known.is_prose):
            return None
        context = replace(context, purpose=Purpose.PROBE, terms=())
        probes = self._matching_probes(
            context, known, rows or known.sample, wants_stems=wants_stems
        )
        return next((probe for probe in probes if probe.part not in self.belief.probed), None)

    def _matching_probes(
        self, context: Query, known: Known, rows: list[Cells], *, wants_stems: bool
    ) -> Iterator[Query]:
        belief = self.belief
        length = max(self.min_length, _STEM_OF_PROSE if known.is_prose or belief.too_short else 1)
        columns = belief.columns or self._likely_columns(rows)
        for stem in () if rows else _COMMON_STEMS:
            if self.min_length <= len(stem) <= self.min_length + 1:
                yield replace(self.typed(context, stem), part=f"{stem}:stem:")
        # A surname may stand last in its cell.
        ends = (0, -1) if self.box.wants_name else (0,)
        for column, end in product(columns[:_COLUMNS_TRIED], ends):
            firsts = [found[end] for row in rows[:200] if (found := words(row.get(column, "")))]
            stems = Counter(word[:length] for word in firsts if len(word) > length + 1)
            if stems and not (belief.matches_words and self._has_tried("stem")):
                stem = stems.most_common()[-1 if length >= _STEM_OF_PROSE else 0][0]
                yield replace(self.typed(context, stem), part=f"{column}{end} {length}:stem:")
            if (word := max(firsts[:20], key=len, default="")) and not belief.matches_words:
                yield replace(self.typed(context, word, is_stem=False), part=f"{column}{end}:word:")
        rare = self._rare_words(known) if belief.matches_words and wants_stems else []
        for sign, word in zip(_WILDCARDS, rare, strict=False):
            typed = self.typed(context, word[: max(_STEM_OF_PROSE, self.min_length)])
            values = typed.values | {self.name: typed.values[self.name] + sign}
            yield replace(typed, values=values, part=f":wildcard:{sign}")

    def _has_tried(self, kind: str) -> bool:
        return any(f":{kind}:" in probe for probe in self.belief.probed)

    def _likely_columns(self, rows: Sequence[Cells]) -> list[str]:
        said = set(words(f"{self.box.label} {self.name}"))

        def likelihood(column: str) -> tuple[int, float]:
            values = [row[column] for row in rows[:100] if column in row]
            worded = {value for value in values if value[:3].isalpha()}
            return -len(said.intersection(words(column))), -len(worded)

        return sorted(columns_of(rows[:100]), key=likelihood)

    def _rare_words(self, known: Known) -> list[str]:
        """Each from a record of its own."""
        rows = [
            [word for name in self.belief.columns for word in words(row.get(name, ""))]
            for row in known.sample[:300]
        ]
        times = Counter(word for row in rows for word in set(row))
        usable = (
            [w for w in row if w.isalpha() and len(w) >= 6 and w[:_STEM_OF_PROSE] not in times]
            for row in rows
        )
        rarest = (min(row, key=times.__getitem__) for row in usable if row)
        return sorted(dict.fromkeys(rarest), key=times.__getitem__)

    def joining_probe(self, context: Query, known: Known) -> Query | None:
        """Whether it takes OR."""
        is_open = self.belief.matches_words and self.belief.joiner is None
        rare = tuple(self._rare_words(known)[:2]) if is_open else ()
        for sign in _JOINERS if len(rare) == 2 else ():
            if (part := f":join:{sign}") not in self.belief.probed:
                values = context.values | {self.name: sign.join(rare)}
                return Query(values, Purpose.PROBE, part=part, input=self.name, terms=rare)
        return None


def _count(votes: dict[str, int], columns: list[str]) -> None:
    for column in [*columns, ""] if columns else ():
        votes[column] = votes.get(column, 0) + 1


def _completes(stem: str, seen: set[str]) -> bool:
    return any(word.startswith(stem) and len(word) > len(stem) + 1 for word in seen)
