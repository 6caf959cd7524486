"""What a text box understands: prefixes, `OR`, a minimum length. Found by probing."""

from collections import Counter
from dataclasses import dataclass, field

from smartcrawler.harvest.inputs import Box
from smartcrawler.harvest.query import Move, Query, Result
from smartcrawler.harvest.vocabulary import Vocabulary, row_words

_WILDCARDS = ("", "*", "%")
_JOINERS = (" OR ", " or ", " ")
_OPERATOR_WORDS = frozenset({"and", "or", "not", "near", "xor", "adj"})
MAX_JOINED = 12


@dataclass(slots=True)
class Syntax:
    box: Box
    base: dict[str, str]
    min_length: int
    wildcard: str | None = None
    """What to add to a prefix, if prefixes work at all."""
    joiner: str | None = None
    matched_fields: set[str] = field(default_factory=set)
    """The fields in which its terms have turned up."""
    _probed: set[str] = field(default_factory=set)

    def accepts(self, word: str) -> bool:
        return self.min_length <= len(word) <= self.box.max_length and word not in _OPERATOR_WORDS

    def text(self, terms: tuple[str, ...], *, is_prefix: bool) -> str:
        suffix = (self.wildcard or "") if is_prefix else ""
        return (self.joiner or " ").join(term + suffix for term in terms)

    def has_room(self, terms: list[str]) -> bool:
        """Whether that many terms can go in one query."""
        if len(terms) == 1:
            return True
        fits = len(self.text(tuple(terms), is_prefix=True)) <= self.box.max_length
        return self.joiner is not None and fits and len(terms) <= MAX_JOINED

    def is_full_text(self, vocabulary: Vocabulary) -> bool:
        """Then different prefixes share records. Those of one field, such as a surname, do not."""
        return len(self.matched_fields) > 1 or vocabulary.words_per_record > 15

    def observe(self, query: Query, result: Result) -> None:
        if result.min_length and not result.rows:
            self.min_length = max(self.min_length, result.min_length)
        if not query.terms:
            return
        found = [(word, name) for row in result.rows[:100] for word, name in row_words(row.fields)]
        # A short prefix turns up by chance in other fields too, but in fewer rows.
        matches = Counter(name for word, name in found if word[1:] and word.startswith(query.terms))
        most = max(matches.values(), default=0)
        self.matched_fields |= {name for name, count in matches.items() if count >= 0.8 * most}
        seen = {word for word, _ in found}
        if query.move is Move.PROBE:
            self._probed.add(query.arm)
            kind, _, sign = query.arm.partition(":")
            if kind == "join" and seen.issuperset(query.terms):
                self.joiner = sign
            elif kind == "prefix" and _completes(query.terms[0], result):
                self.wildcard = sign
        elif self.wildcard is None and len(query.terms) == 1 and len(result.rows) >= 3:
            stem = query.terms[0]
            self.wildcard = "" if len(stem) <= 3 and _completes(stem, result) else None

    def probe(self, vocabulary: Vocabulary) -> Query | None:
        """The next open question, asked with rare words that the box is known to match."""
        wildcards = [s for s in _WILDCARDS if f"prefix:{s}" not in self._probed]
        joiners = [s for s in _JOINERS if f"join:{s}" not in self._probed]
        asks_prefix = self.wildcard is None and bool(wildcards)
        if not self.matched_fields or not (asks_prefix or (self.joiner is None and joiners)):
            return None
        rare = sorted(
            (term.known, term.latest_query, word)
            for word, term in vocabulary.terms.items()
            if term.field in self.matched_fields and word.isalpha() and len(word) >= 6
            if word[: max(4, self.min_length)] not in vocabulary.terms
        )
        if asks_prefix and rare:
            # Short enough that stemming cannot pass for prefix matching.
            stem = rare[len(self._probed) % len(rare)][2][: max(4, self.min_length)]
            return self._query(stem + wildcards[0], (stem,), f"prefix:{wildcards[0]}")
        # Two words that different queries found first are not from one record.
        other = next((entry for entry in rare if entry[1] != rare[0][1]), None)
        if other and not asks_prefix:
            pair = (rare[0][2], other[2])
            return self._query(joiners[0].join(pair), pair, f"join:{joiners[0]}")
        return None

    def _query(self, text: str, terms: tuple[str, ...], arm: str) -> Query:
        name = self.box.name
        return Query(self.base | {name: text}, Move.PROBE, name, terms, arm=arm)


def _completes(stem: str, result: Result) -> bool:
    """Whether most rows matched by a longer word, and not by the stem itself or its plural."""
    rows = [{word for word, _ in row_words(row.fields)} for row in result.rows[:100]]
    longer = sum(
        stem not in row and any(stem in word and len(word) > len(stem) + 1 for word in row)
        for row in rows
    )
    return longer > 0 and longer >= len(rows) / (1.25 if len(stem) <= 3 else 4)
