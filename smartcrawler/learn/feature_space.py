"""The feature space of Zhao et al.: the terms of links that led to something worth finding.

Sites and in-site links are described alike, by three term vectors: address, anchor and the text
around the anchor. So one class serves the Adaptive Site Learner and the Adaptive Link Learner.
"""

import heapq
import math
from collections import Counter
from typing import NamedTuple, Self

from smartcrawler.domain import Json
from smartcrawler.learn.vectors import Vector, dot, term_vector
from smartcrawler.learn.words import name_terms, terms

_SELECTED = 60
_REMEMBERED = 3000
_LONGEST_TEXT = 300
# In standard deviations above the count of hits that chance would give a term. Among
# thousands of terms, the usual two would let in dozens by chance.
_SIGNIFICANT = 3.0
# What is assumed of a term weighs as much as this many hits.
_PRIOR_HITS = 3.0


class Clues(NamedTuple):
    """What is known of a page before it is fetched."""

    address: list[str]
    anchor: list[str]
    context: list[str]

    @classmethod
    def of(cls, address: str, anchor: str, context: str) -> Self:
        return cls(
            name_terms(address[:_LONGEST_TEXT]),
            terms(anchor[:_LONGEST_TEXT]),
            terms(context[:_LONGEST_TEXT]),
        )


class _Tally:
    """How many links had each term, in each of the three parts."""

    def __init__(self, links: int = 0, parts: list[dict[str, int]] | None = None) -> None:
        self.links = links
        self.parts = [Counter(part) for part in parts or [{}, {}, {}]]

    def add(self, clues: Clues) -> None:
        self.links += 1
        for part, found in zip(self.parts, clues, strict=True):
            part.update(dict.fromkeys(found, 1))

    def forget_the_rare(self) -> None:
        self.parts = [Counter(dict(part.most_common(_REMEMBERED))) for part in self.parts]


class FeatureSpace:
    def __init__(self) -> None:
        self._hits = _Tally()
        self._misses = _Tally()
        self._selected: list[Vector] = []
        self.untried: list[Vector] = [{}, {}, {}]
        """For each part, how far a common term is still unknown, from 1 down to 0."""

    @property
    def hits(self) -> int:
        return self._hits.links

    @property
    def misses(self) -> int:
        return self._misses.links

    def add(self, clues: Clues, *, hit: bool) -> None:
        """It counts from the next `select`."""
        (self._hits if hit else self._misses).add(clues)

    def select(self) -> None:
        """Online feature selection: keep the terms that best tell hits from misses.

        The papers keep the most frequent terms of hits. Those are mostly frequent everywhere, so
        a term's weight here is the log of how much commoner it is among hits than by chance.
        """
        self._hits.forget_the_rare()
        self._misses.forget_the_rare()
        if not self.hits:
            return
        share = self.hits / (self.hits + self.misses + 1)
        self._selected, self.untried = [], []
        for hits, misses in zip(self._hits.parts, self._misses.parts, strict=True):
            expected = {term: share * count for term, count in (hits + misses).items()}
            # One link proves nothing, and its words are mostly the names of its own site.
            excess = {t: (n - expected[t]) / expected[t] ** 0.5 for t, n in hits.items() if n > 1}
            best = heapq.nlargest(_SELECTED, excess, key=excess.__getitem__)
            self._selected.append(
                {
                    term: math.log((hits[term] + _PRIOR_HITS) / (expected[term] + _PRIOR_HITS))
                    for term in best
                    if excess[term] >= _SIGNIFICANT
                }
            )
            self.untried.append(
                {t: _PRIOR_HITS / (_PRIOR_HITS + n) for t, n in expected.items() if n > 0.3}
            )

    def similarity(self, clues: Clues) -> float:
        """The sum of the three cosines, each times the length of its selected vector.

        So a part whose terms tell little counts for little.
        """
        return sum(
            dot(term_vector(found), selected)
            for found, selected in zip(clues, self._selected, strict=False)
            if not selected.keys().isdisjoint(found)
        )

    def to_json(self) -> Json:
        return {
            name: {"links": tally.links, "terms": [dict(part) for part in tally.parts]}
            for name, tally in (("hits", self._hits), ("misses", self._misses))
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        space = cls()
        space._hits, space._misses = (_read_tally(data[name]) for name in ("hits", "misses"))
        space.select()
        return space


def _read_tally(data: Json) -> _Tally:
    parts = [{term: int(count) for term, count in part.items()} for part in data["terms"]]
    links = int(data["links"])
    if len(parts) != len(Clues._fields) or not all(
        0 < count <= links < 2**53 for part in parts for count in part.values()
    ):
        raise ValueError("the counts do not add up")
    return _Tally(max(links, 0), parts)


class AdaptiveLearner:
    """Feeds a feature space, and selects its terms again often at first and then seldom."""

    def __init__(self, space: FeatureSpace, every: int) -> None:
        self.space = space
        self._every = every
        self._selected_at = (space.hits, space.misses)

    def learn(self, clues: Clues, *, hit: bool) -> bool:
        """True if the ranking has changed, so that what waits should be ranked again."""
        self.space.add(clues, hit=hit)
        hits, misses = self._selected_at
        if (
            self.space.hits - hits < min(self._every, max(2, hits // 4))
            and self.space.misses - misses < _REMEMBERED
        ):
            return False
        self.space.select()
        self._selected_at = (self.space.hits, self.space.misses)
        return self.space.hits > 0
