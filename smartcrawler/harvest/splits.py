"""Dividing a query that a site will not answer in full (after Sheng et al. 2012).

A `Split` is one way to divide one query: by a menu, by half of a range, or by a longer prefix.
Its parts are asked likeliest first, and what they bring corrects what is expected of the rest.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from smartcrawler.harvest.paging import Paging
from smartcrawler.harvest.query import Move, Offer, Query, Result
from smartcrawler.harvest.syntax import Syntax
from smartcrawler.harvest.vocabulary import Vocabulary

_MEMORY = 0.9
_LONGEST_START = 3
_BARREN_AFTER = 4


@dataclass(slots=True)
class Split:
    kind: Literal["menu", "range", "prefix"]
    field_name: str
    parent: Query
    rows: float
    """With `new` and `weight`, a fading sum over the parts asked so far. It starts as a guess."""
    new: float
    weight: float = 1.0
    family: str = ""
    """The split at the top of its tree."""
    parts: dict[str, dict[str, str]] = field(default_factory=dict)
    """For a menu or a range, the values that each part still to be asked sets."""
    spelling: str = ""
    """For a range of dates, their format."""
    syntax: Syntax | None = None
    seen_letters: Counter[str] = field(default_factory=Counter)
    """For a prefix, what followed it in the parent's rows."""
    known: set[str] = field(default_factory=set)
    """The longer prefixes that the parent's rows have already dealt with."""
    asked: set[str] = field(default_factory=set)
    answered: bool = False
    _size: int = 0
    _alone: set[str] = field(default_factory=set)
    _offer: tuple[object, Offer] | None = None
    _weights: dict[str, float] | None = None

    def __post_init__(self) -> None:
        self._size = len(self.parts)
        trust = 1 / self._size if self._size else 0.03 if not self.stem else 0.15
        self.rows, self.new, self.weight = self.rows * trust, self.new * trust, trust

    @property
    def name(self) -> str:
        return f"{self.kind} {self.field_name}{self.spelling} {self.parent.key}"

    @property
    def stem(self) -> str:
        is_own = self.parent.is_prefix and self.parent.box == self.field_name
        return self.parent.terms[0] if is_own else ""

    def waiting(self, vocabulary: Vocabulary) -> dict[str, float]:
        """Each part still to be asked, with the share of the parent's rows expected in it."""
        if self._weights is None:
            every = self._prefixes(vocabulary) if self.syntax else self._even_shares()
            left = ((part, share) for part, share in every.items() if part not in self.asked)
            self._weights = dict(sorted(left, key=lambda pair: -pair[1]))
        return self._weights

    def _even_shares(self) -> dict[str, float]:
        return dict.fromkeys(self.parts, 1 / max(1, self._size))

    def _prefixes(self, vocabulary: Vocabulary) -> dict[str, float]:
        assert self.syntax is not None
        odds, seen = vocabulary.next_letters(self.stem), self.seen_letters.total()
        trust = 0.7 * seen / (seen + 10)
        shares = {
            self.stem + letter: (1 - trust) * odds.get(letter, 0)
            + trust * self.seen_letters[letter] / (seen or 1)
            for letter in sorted(odds.keys() | self.seen_letters.keys())
        }
        for _ in range(len(self.stem) + 1, min(self.syntax.min_length, _LONGEST_START)):
            shares = {
                prefix + letter: share * odds
                for prefix, share in shares.items()
                for letter, odds in vocabulary.next_letters(prefix).items()
            }
        shares = {p: s for p, s in shares.items() if self.syntax.accepts(p) and p not in self.known}
        whole = sum(shares.values())
        return {prefix: share / whole for prefix, share in shares.items()}

    def offer(self, vocabulary: Vocabulary, paging: Paging) -> Offer | None:
        waiting = self.waiting(vocabulary)
        if not waiting:
            return None
        grounds = (len(self.asked), self.weight, paging.cap, paging.page_size, self._joiner)
        if self._offer is None or self._offer[0] != grounds:
            self._offer = (grounds, self._fresh_offer(waiting, paging))
        return self._offer[1]

    @property
    def _joiner(self) -> str | None:
        return self.syntax.joiner if self.syntax else None

    def _fresh_offer(self, waiting: dict[str, float], paging: Paging) -> Offer:
        chosen = self._packed(waiting, paging)
        hits = max(sum(waiting[part] for part in chosen) * self.rows / self.weight, 1e-6)
        gain = paging.gain(hits, min(1.0, self.new / max(self.rows, 1e-6)))
        if not self.answered and len(self.asked) >= _BARREN_AFTER:
            gain /= len(self.asked) ** 2 / _BARREN_AFTER
        return Offer(gain, self._query(tuple(chosen), gain))

    def _packed(self, waiting: dict[str, float], paging: Paging) -> list[str]:
        """Where a box takes `OR`, rare prefixes share a request."""
        chosen = [next(iter(waiting))]
        if self.syntax is None or not self.syntax.joiner or chosen[0] in self._alone:
            return chosen
        room = paging.full_query * self.weight / max(self.rows, 1e-6) - waiting[chosen[0]]
        for part, share in list(waiting.items())[1:]:
            if share <= room and part not in self._alone and self.syntax.has_room([*chosen, part]):
                chosen.append(part)
                room -= share
        return chosen

    def _query(self, parts: tuple[str, ...], gain: float) -> Query:
        parent = self.parent
        if self.syntax is None:
            values = parent.values | self.parts[parts[0]]
            box, terms, is_prefix = parent.box, parent.terms, parent.is_prefix
        else:
            values = parent.values | {self.field_name: self.syntax.text(parts, is_prefix=True)}
            box, terms, is_prefix = self.field_name, parts, True
        return Query(values, Move.PART, box, terms, is_prefix, self.name, parts, gain)

    def observe(self, query: Query, result: Result, was_cut: bool, vocabulary: Vocabulary) -> None:
        waiting = self.waiting(vocabulary)
        self.weight = self.weight * _MEMORY + sum(waiting.get(part, 0) for part in query.parts)
        shown = len(result.rows)
        hits = max(shown, result.total or 0) or was_cut * self.rows / self.weight
        unshown_share = max(result.new / max(shown, 1), 0.5 * was_cut)
        self.new = self.new * _MEMORY + result.new + (hits - shown) * unshown_share
        self.rows = self.rows * _MEMORY + hits
        self.answered |= bool(hits or result.revealed)
        self.pass_over(query)

    def unpack(self, query: Query) -> None:
        """Prefixes that overflowed a query together are asked again one by one."""
        self.asked.difference_update(query.parts)
        self._alone.update(query.parts)

    def pass_over(self, query: Query) -> None:
        self.asked.update(query.parts)
        self._weights = None
