"""The words of the records so far, and how many unseen records each one is likely to hold."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from smartcrawler.domain import Fields
from smartcrawler.harvest.query import Row
from smartcrawler.learn.words import words

MAX_TERMS = 100_000
_MAX_WORDS_PER_VALUE = 200
_FEWEST_ANSWERS = 25
"""The first keywords come from a few related records, and overlap far more than later ones."""
_LETTER_FREQUENCY = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        (8, 5, 5, 4, 8, 2, 3, 5, 5, 1, 2, 5, 5, 4, 6, 3, 0.2, 6, 7, 5, 3, 1.5, 2, 0.2, 1, 0.7),
        strict=True,
    )
)
_VOWELS = "aeiou"
_ONSETS = (
    "bl br ch cl cr dr fl fr gl gr kh kl kn kr mc ng ph pl pr rh sc sh sk sl sm sn sp st sw th tr "
    "wh wr zh"
)


@dataclass(slots=True)
class Term:
    field: str
    """Where it was first seen."""
    known: int = 0
    recaptured: int = 0
    """How many of the known records a second query has also returned."""
    from_one_query: int = 0
    """The most of them that any one query was the first to find."""
    latest_query: int = -1
    from_latest: int = 0

    @property
    def unseen_share(self) -> float:
        """Of the records that hold the term, the share that we lack.

        Good-Turing: what was seen once tells of what was never seen. But a term that came with one
        query, as "Peru" comes with "America", may have been used up by it, so that query's records
        are no evidence, and the more there are the more likely that is.
        """
        elsewhere = self.known - self.from_one_query
        seen_once = max(0, elsewhere - self.recaptured)
        doubt = 1 + math.sqrt(self.from_one_query) / 2
        return min(0.9, (seen_once + 0.5) / (elsewhere + self.recaptured + doubt))

    @property
    def hits(self) -> float:
        return self.known / (1 - self.unseen_share)


def row_words(fields: Fields) -> Iterator[tuple[str, str]]:
    """Each word, with its field."""
    for name, values in fields.items():
        for value in values:
            if not value.startswith(("http://", "https://", "/")):
                yield from ((word, name) for word in words(value)[:_MAX_WORDS_PER_VALUE])


class Vocabulary:
    def __init__(self) -> None:
        self.terms: dict[str, Term] = {}
        self.captures: Counter[int] = Counter()
        """How many queries returned each record."""
        self._queries = 0
        self._words = self._answers = 0
        self._recent_rows = self._recent_new = 0.0
        self._after: dict[str, Counter[str]] = {}
        """Which letters follow a word's first letters (marked `^`), or one letter anywhere."""

    def add(self, rows: list[Row]) -> None:
        """The rows of one query."""
        self._queries += 1
        if rows:  # one long answer must not outweigh many short ones
            self._answers += 1
            weight = math.sqrt(min(len(rows), 25))
            unknown = sum(row.id not in self.captures for row in rows) / len(rows)
            self._recent_rows = self._recent_rows * 0.85 + weight
            self._recent_new = self._recent_new * 0.85 + weight * unknown
        for record, fields in {row.id: row.fields for row in rows}.items():
            self.captures[record] += 1
            if self.captures[record] > 2:
                continue
            for word, field in dict(reversed(list(row_words(fields)))).items():
                if self.captures[record] == 1:
                    self._count(word, field)
                elif term := self.terms.get(word):
                    term.recaptured = min(term.known, term.recaptured + 1)

    @property
    def words_per_record(self) -> float:
        return self._words / max(1, len(self.captures))

    def _count(self, word: str, field: str) -> None:
        self._words += 1
        term = self.terms.get(word)
        if term is None:
            if len(self.terms) >= MAX_TERMS or len(word) > 30:
                return
            term = self.terms[word] = Term(field)
            self._spell(word)
        term.known += 1
        term.from_latest = term.from_latest + 1 if term.latest_query == self._queries else 1
        term.latest_query = self._queries
        term.from_one_query = max(term.from_one_query, term.from_latest)

    def _spell(self, word: str) -> None:
        if not word.isalpha():
            return
        for at, letter in enumerate(word[:8]):
            for context in ([f"^{word[:at]}"] if at < 4 else []) + ([word[at - 1]] if at else []):
                self._after.setdefault(context, Counter())[letter] += 1

    def next_letters(self, prefix: str) -> dict[str, float]:
        """How likely each letter is to follow `prefix` at the start of a word."""
        last = prefix[-1:]
        odds = {
            letter: weight * _fit(last, letter, is_second=len(prefix) == 1)
            for letter, weight in _LETTER_FREQUENCY.items()
        }
        # What was seen is a biased sample, the more so the longer the context: trust has a ceiling.
        anywhere = 0.6 if len(prefix) > 1 else 0.0
        for context, most_trust in ((last, anywhere), (f"^{prefix}", 0.4 if prefix else 0.3)):
            seen = self._after.get(context, Counter())
            count, whole = seen.total(), sum(odds.values())
            trust = most_trust * count / (count + 15)
            odds = {
                letter: (1 - trust) * odds.get(letter, 0) / whole
                + trust * seen[letter] / (count or 1)
                for letter in sorted(odds.keys() | seen.keys())
            }
        return odds

    @property
    def novelty(self) -> float:
        """The share of new records in the latest answers."""
        return self._recent_new / self._recent_rows if self._recent_rows else 1.0

    def estimated_records(self) -> int | None:
        """Capture and recapture: the share of known records in the latest answers is taken for the
        share of the database that is known. It says nothing while most of them are new."""
        if self._answers < _FEWEST_ANSWERS or self.novelty > 0.5:
            return None
        return round(len(self.captures) / (1 - self.novelty))


def _fit(last: str, letter: str, *, is_second: bool) -> float:
    """Vowels and consonants tend to alternate, in any language written in these letters, and few
    pairs of consonants can begin a word."""
    if not last:
        return 0.4 if letter in _VOWELS else 1.0
    if (letter in _VOWELS) != (last in _VOWELS):
        return 4.0
    if not is_second:
        return 1.0
    return 0.5 if last in _VOWELS or letter == "y" else 2.0 if last + letter in _ONSETS else 0.03
