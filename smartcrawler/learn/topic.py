"""A topic: the user's keywords, and how much of a text they account for."""

from collections import Counter
from collections.abc import Iterable, Mapping

from smartcrawler.learn.words import terms, words

# "car" alone is weak evidence for "car rental".
_PART_OF_A_PHRASE = 0.2
# More words than this, with no comma, are a list and not a phrase.
_LONGEST_PHRASE = 3


class Topic:
    """With no keywords it is false, and everything counts as relevant."""

    def __init__(self, keywords: Iterable[str] = ()) -> None:
        self.keywords = tuple(keywords)
        phrases: list[frozenset[str]] = []
        for keyword in self.keywords:
            parts = [word for word in words(keyword) if terms(word)]
            split = parts if len(parts) > _LONGEST_PHRASE else [keyword]
            phrases += [frozenset(terms(part)) for part in split]
        self.terms = frozenset[str]().union(*phrases)
        self._single = {term for phrase in phrases if len(phrase) == 1 for term in phrase}
        self._phrases = [phrase for phrase in dict.fromkeys(phrases) if len(phrase) > 1]

    def __bool__(self) -> bool:
        return bool(self.terms)

    def mentions(self, counts: Mapping[str, int]) -> float:
        """How often the keywords occur in a text, given the count of each of its terms."""
        whole = {term: counts[term] for term in self._single if term in counts}
        total = float(sum(whole.values()))
        used = dict(whole)
        for phrase in self._phrases:
            if together := min(counts.get(term, 0) for term in phrase):
                total += together
                used.update({term: used.get(term, 0) + together for term in phrase})
        stray = (counts[term] - used.get(term, 0) for term in self.terms if term in counts)
        return total + _PART_OF_A_PHRASE * sum(count for count in stray if count > 0)

    def match(self, few_terms: list[str]) -> float:
        """From 0 to 1, for a short text such as an anchor: a first mention gives a half."""
        if self.terms.isdisjoint(few_terms):
            return 0.0
        found = self.mentions(Counter(few_terms))
        return found / (1 + found)

    def keywords_in(self, counts: Mapping[str, int]) -> list[str]:
        return [word for word in self.keywords if any(term in counts for term in terms(word))]
