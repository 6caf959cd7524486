"""A rule is one way to reach a slot: stages of delimiters, each read inside the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from smartcrawler_extractors.patterns import EVERYTHING
from smartcrawler_extractors.runtime import run_loop
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import (
    Delimiters,
    State,
    Transducer,
    single_state,
)


class Stage(NamedTuple):
    delimiters: Delimiters
    repeated: bool = False

    def spans(self, tape: Tape, region: Span) -> list[Span]:
        return list(run_loop(self.delimiters, self.repeated, tape, region))


@dataclass(frozen=True)
class Rule:
    """`cost` estimates how likely it is to break on another page.

    `anchor` is the class, label or text that it relies on, if it relies on no count of siblings.
    Such a rule finds nothing, and not the wrong thing, when its field is missing.
    """

    cost: float
    stages: tuple[Stage, ...]
    anchor: str | None = None

    @classmethod
    def of(cls, cost: float, delimiters: Delimiters, anchor: str | None = None) -> "Rule":
        return cls(cost, (Stage(delimiters),), anchor)

    def then(self, inner: "Rule") -> "Rule":
        return Rule(self.cost + inner.cost, self.stages + inner.stages, self.anchor)

    def dearer(self, extra: float) -> "Rule":
        return replace(self, cost=self.cost + extra)

    def repeating(self) -> "Rule":
        return replace(self, stages=(Stage(self.stages[0].delimiters, True), *self.stages[1:]))

    def transducer(self, state: State) -> Transducer:
        for delimiters, repeated in reversed(self.stages):
            transducer = single_state(state, delimiters, repeated=repeated)
            state = State(state.label, (transducer,))
        return transducer


def first_of(rules: Sequence[Rule], state: State) -> Transducer:
    """The transducer that follows the first of the rules that finds anything."""
    parts = tuple(rule.transducer(state) for rule in rules)
    if len(parts) == 1:
        return parts[0]
    return single_state(State(state.label, parts, alternatives=True), EVERYTHING)


def cheapest_first(rules: Sequence[Rule]) -> list[Rule]:
    """Without repeats, and in an order that does not depend on the order of the examples."""
    unique: dict[tuple[Stage, ...], Rule] = {}
    for rule in sorted(rules, key=lambda rule: (round(rule.cost, 6), repr(rule.stages))):
        unique.setdefault(rule.stages, rule)
    return list(unique.values())
