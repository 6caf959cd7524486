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
_LETTER_FREQUENCY = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        (8, 5, 5, 4, 8, 2, 3, 5, 5, 1, 2, 5, 5, 4, 6, 3, 0.2, 6, 7, 5, 3, 1.5, 2, 0.2, 1, 0.7),
        strict=True,
    )
)
_VOWELS = "aeiou"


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
        self._words = 0
        self._after: dict[str, Counter[str]] = {}
        """Which letters follow a word's first letters (marked `^`), or one letter anywhere."""

    def add(self, rows: list[Row]) -> None:
        """The rows of one query."""
        self._queries += 1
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
        # Vowels and consonants tend to alternate, in any language written in these letters.
        odds = {
            letter: weight * (4 if last and (letter in _VOWELS) != (last in _VOWELS) else 1)
            for letter, weight in _LETTER_FREQUENCY.items()
        }
        # What was seen is a biased sample, the more so the longer the context: trust has a ceiling.
        for context, most_trust in ((last, 0.6), (f"^{prefix}", 0.6 if prefix else 0.3)):
            seen = self._after.get(context, Counter())
            count, whole = seen.total(), sum(odds.values())
            trust = most_trust * count / (count + 15)
            odds = {
                letter: (1 - trust) * odds.get(letter, 0) / whole
                + trust * seen[letter] / (count or 1)
                for letter in sorted(odds.keys() | seen.keys())
            }
        return odds

    def estimated_records(self) -> int | None:
        """Chao's lower bound from capture and recapture, once queries overlap enough to tell."""
        times = Counter(self.captures.values())
        if times[2] < 10:
            return None
        return len(self.captures) + round(times[1] * (times[1] - 1) / (2 * (times[2] + 1)))
