"""Runs a transducer over a tape.

RE2 never backtracks, the offset only moves forward, and a search's answer is kept until the offset
passes it. So each condition crosses the tape about once, however many slots there are.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import re2

from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import (
    DEPTH,
    FINAL,
    INITIAL,
    Disambiguation,
    State,
    Transducer,
    Transition,
)

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.dot_nl = True


class Slot(NamedTuple):
    state: State
    span: Span


class _Move(NamedTuple):
    value_end: int
    to_final: bool
    next_start: int
    target: int


def run(transducer: Transducer, tape: Tape, region: Span) -> Iterator[Slot]:
    """The slots of one region, up to the final state or to where no transition holds."""
    scanner = _Scanner(tape, region)
    transitions = transducer.transitions
    if transducer.disambiguation is Disambiguation.MOST_USED:
        transitions = tuple(sorted(transitions, key=lambda transition: -transition.weight))
    earliest = transducer.disambiguation is Disambiguation.EARLIEST
    state, offset = INITIAL, 0
    while state != FINAL:
        best = None
        for transition in transitions:
            if transition.source == state and (move := scanner.attempt(transition, offset)):
                if best is None or move[:3] < best[:3]:
                    best = move
                if not earliest:
                    break
        if best is None:
            return
        if state != INITIAL:
            span = Span(region.start + offset, region.start + best.value_end)
            yield Slot(transducer.states[state], span)
        state, offset = best.target, best.next_start


@lru_cache(maxsize=2048)
def compile_pair(left: str, right: str) -> Any:
    """`left|right` as one expression. A group, which is slow, is used only when both are given."""
    source = f"({left})(?:{right})" if left and right else left or right
    return re2.compile(source.encode(), _OPTIONS)


class _Scanner:
    def __init__(self, tape: Tape, region: Span) -> None:
        self._tape = tape
        self._origin = region.start
        self._data = tape.data[region.start : region.end]
        self._answers: dict[tuple[str, str], tuple[int, int, int | None]] = {}

    def attempt(self, transition: Transition, offset: int) -> _Move | None:
        condition = transition.condition
        l1, r1 = condition.l1, condition.r1
        if DEPTH in r1 or DEPTH in l1:
            depth = str(self._tape.depth_at(self._origin + offset))
            l1, r1 = l1.replace(DEPTH, depth), r1.replace(DEPTH, depth)
        value_end = 0 if l1 == "^" and not r1 else self._boundary(l1, r1, offset)
        if value_end is None:
            return None
        next_start = self._boundary(condition.l2, condition.r2, value_end)
        if next_start is None:
            return None
        to_final = transition.target == FINAL
        if next_start == offset and not to_final and transition.source != INITIAL:
            return None  # Standing still could go on for ever.
        return _Move(value_end, to_final, next_start, transition.target)

    def _boundary(self, left: str, right: str, offset: int) -> int | None:
        """Where `left` ends and `right` starts, at their first match from an offset."""
        if not left and right in ("", "$"):
            return len(self._data) if right else offset
        known = self._answers.get((left, right))
        if known and known[0] <= offset <= known[1]:
            return known[2]
        match = compile_pair(left, right).search(self._data, offset)
        if match is None:
            start, boundary = len(self._data), None
        else:
            start, end = match.span()
            boundary = match.end(1) if left and right else end if left else start
        self._answers[left, right] = (offset, start, boundary)
        return boundary
