"""Runs a transducer over a tape.

RE2 never backtracks, the offset only moves forward, and a search's answer is kept until the offset
passes it. So each condition crosses the tape about once, however many slots there are.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

import re2

from smartcrawler_extractors.patterns import OWN_END
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.transducer import (
    DEPTH,
    FINAL,
    INITIAL,
    Delimiters,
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
    if loop := transducer.loop:
        return map(Slot, repeat(transducer.states[0]), run_loop(*loop, tape, region))
    return run_any(transducer, tape, region)


def find_slots(
    transducers: Iterable[Transducer], tape: Tape, region: Span, *, in_record: bool = True
) -> list[Slot]:
    """The values in a region, in page order. Outside a record, its records too, unread."""
    found: list[Slot] = []
    for transducer in transducers:
        _collect(transducer, tape, region, in_record, found)
    return sorted(found, key=itemgetter(1))


def _collect(
    transducer: Transducer, tape: Tape, region: Span, in_record: bool, found: list[Slot]
) -> None:
    for state, span in run(transducer, tape, region):
        if not state.nested or (state.record and not in_record):
            found.append(Slot(state, span))
            continue
        before = len(found)
        for nested in state.nested:
            _collect(nested, tape, span, in_record, found)
            if state.alternatives and len(found) > before:
                break


def run_loop(delimiters: Delimiters, repeated: bool, tape: Tape, region: Span) -> Iterator[Span]:
    """What `run_any` gives for a transducer with one state, several times as quickly."""
    origin = region.start
    data = tape.data[origin : region.end]
    before, after, starts, ends = delimiters
    start = _search(before, starts, data, 0)[1]
    while start is not None:
        if after == OWN_END and not ends:
            found = data.find(b"</%d " % tape.depth_at(origin + start), start)
            end: int | None = found if found >= 0 else len(data)
        else:
            end = _search(*_at_depth(ends, after, tape, origin + start), data, start)[1]
        if end is None:
            return
        yield Span(origin + start, origin + end)
        following = _search(before, starts, data, end)[1] if repeated else None
        start = None if following == start else following


def run_any(transducer: Transducer, tape: Tape, region: Span) -> Iterator[Slot]:
    """The paper's algorithm, for a transducer of any shape."""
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


def _at_depth(left: str, right: str, tape: Tape, offset: int) -> tuple[str, str]:
    if DEPTH not in right and DEPTH not in left:
        return left, right
    depth = str(tape.depth_at(offset))
    return left.replace(DEPTH, depth), right.replace(DEPTH, depth)


def _search(left: str, right: str, data: bytes, offset: int) -> tuple[int, int | None]:
    """The first match from an offset: where it starts, and where `left` ends in it."""
    if not left and right in ("", "$"):
        return (len(data), len(data)) if right else (offset, offset)
    if not left and right == "<@>":
        start = data.find(b"<@>", offset)
        return (start, start) if start >= 0 else (len(data), None)
    match = compile_pair(left, right).search(data, offset)
    if match is None:
        return len(data), None
    start, end = match.span()
    return start, match.end(1) if left and right else end if left else start


class _Scanner:
    def __init__(self, tape: Tape, region: Span) -> None:
        self._tape = tape
        self._origin = region.start
        self._data = tape.data[region.start : region.end]
        self._answers: dict[tuple[str, str], tuple[int, int, int | None]] = {}

    def attempt(self, transition: Transition, offset: int) -> _Move | None:
        condition = transition.condition
        l1, r1 = _at_depth(condition.l1, condition.r1, self._tape, self._origin + offset)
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
        known = self._answers.get((left, right))
        if not (known and known[0] <= offset <= known[1]):
            known = self._answers[left, right] = (offset, *_search(left, right, self._data, offset))
        return known[2]
