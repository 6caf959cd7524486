"""The transducer model of Sleiman, Hernández, Fernández and Corchuelo.

A transducer is (S, T, i, f, M). A transition (a, L1|R1 -> L2|R2, b) holds four regular
expressions: L1 is how the value of `a` ends and R1 what follows it; L2 is what precedes the value
of `b` and R2 how that starts. Taking it emits the text from the current offset to the end of L1 as
a slot labelled M(a), and moves the offset to the end of L2.

Two things are added to the paper's model. A slot may be read by several nested transducers: each
on its own, so that fields can overlap and a missing one cannot derail the rest, or as alternatives.
And in L1 and R1, `{depth}` stands for the depth at which the slot began, so that a condition can
name the end tag of the slot's own element.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from smartcrawler_extractors.caching import cached_property

INITIAL = -1
FINAL = -2
DEPTH = "{depth}"


class Disambiguation(StrEnum):
    """Which transition to take when the conditions of several hold."""

    FIRST = "first"
    MOST_USED = "most-used"
    EARLIEST = "earliest"


@dataclass(frozen=True)
class Condition:
    l1: str = ""
    r1: str = ""
    l2: str = ""
    r2: str = ""


@dataclass(frozen=True)
class Transition:
    """`source` and `target` index the states. `weight` counts its uses in training."""

    source: int
    condition: Condition
    target: int
    weight: int = 1


@dataclass(frozen=True)
class State:
    """With nothing nested, its slots are values of the field `label`.

    Otherwise each slot is a record or, when `record` is false, a region to look inside. Of
    nested `alternatives`, only the first that finds anything counts.
    """

    label: str
    nested: tuple["Transducer", ...] = ()
    record: bool = False
    alternatives: bool = False


@dataclass(frozen=True)
class Transducer:
    states: tuple[State, ...]
    transitions: tuple[Transition, ...]
    disambiguation: Disambiguation = Disambiguation.EARLIEST

    @cached_property
    def loop(self) -> "tuple[Delimiters, bool] | None":
        """What `single_state` was given, if it made this one. Such a transducer has no choices."""
        if len(self.states) != 1 or len(self.transitions) not in (2, 3):
            return None
        enter, leave = self.transitions[0].condition, self.transitions[-1].condition
        delimiters = Delimiters(enter.l2, leave.r1, enter.r2, leave.l1)
        repeated = len(self.transitions) == 3
        made = single_state(self.states[0], delimiters, repeated=repeated)
        same = (made.transitions, made.disambiguation) == (self.transitions, self.disambiguation)
        return (delimiters, repeated) if same else None


class Delimiters(NamedTuple):
    """A slot lies between `before` and `after`; it begins with `starts` and ends with `ends`."""

    before: str
    after: str
    starts: str = ""
    ends: str = ""


def single_state(state: State, delimiters: Delimiters, *, repeated: bool = False) -> Transducer:
    """The transducer that emits the first slot with these delimiters, or every one."""
    leave = (delimiters.ends, delimiters.after)
    enter = (delimiters.before, delimiters.starts)
    transitions = [Transition(INITIAL, Condition("^", "", *enter), 0)]
    if repeated:
        transitions.append(Transition(0, Condition(*leave, *enter), 0))
    transitions.append(Transition(0, Condition(*leave, "", "$"), FINAL))
    return Transducer((state,), tuple(transitions))
