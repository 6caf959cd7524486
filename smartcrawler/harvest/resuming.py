"""What a new run makes of a stored state: it goes on, asks the gaps again, or begins a new pass."""

from collections.abc import Sequence
from dataclasses import replace

from smartcrawler.harvest.query import Query
from smartcrawler.harvest.state import Beliefs, Plan, State
from smartcrawler.harvest.wanted import Wanted
from smartcrawler.sources.source import Cursor


def resume(state: State, round_: int, wanted: Wanted) -> None:
    is_other_task = state.round != round_ or state.wanted != wanted.fingerprint
    if is_other_task or (state.beliefs.needs is None and not state.runs) or _is_hindered(state):
        _begin_again(state)
    state.round, state.wanted, state.is_narrowed = round_, wanted.fingerprint, wanted.narrows
    state.is_finished, state.setbacks, state.pauses = False, 0, 0
    state.beliefs.refusals = {m: v for m, v in state.beliefs.refusals.items() if v == "too many"}
    for gap in state.plan.gaps:
        if gap.run:
            gap.run.is_retry = gap.run.is_tested = gap.run.was_divided = False
            gap.run.cursor = gap.run.cursor or (None if gap.run.holes else Cursor())
    for run in state.runs:
        # Loading the form again may have made the site forget which list it was showing.
        if run.cursor and not run.cursor.is_export:
            run.cursor = replace(run.cursor, attempt=max(1, run.cursor.attempt))


def recall_samples(state: State, samples: Sequence[tuple[int, int, Query]]) -> None:
    """Words that were of use in an earlier round are asked again, and those of this one are not."""
    spent = {term for round_, _, query in samples if round_ == state.round for term in query.terms}
    useful = {q.terms: q for _, new, q in samples if new and not spent.issuperset(q.terms)}
    state.plan.repeats, state.plan.spent = list(useful.values()), sorted(spent)


def _is_hindered(state: State) -> bool:
    return state.is_finished and state.plan.was_hindered and not any(g.run for g in state.plan.gaps)


def _begin_again(state: State) -> None:
    """How the inputs behave is kept. How much the site shows is found out anew."""
    old = state.beliefs
    state.beliefs = Beliefs(
        empty=old.empty,
        has_looked_twice=old.has_looked_twice,
        largest_page=old.largest_page,
        cannot_export=old.cannot_export,
        boxes=old.boxes if old.good else {},
        ranges=old.ranges if old.good else {},
    )
    state.plan, state.runs, state.first_query, state.was_down = Plan(), [], state.queries, False
