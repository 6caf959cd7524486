"""The harvest's transitions, from one page to the next. `step` is all that changes its state.

A query ends as empty only on an answer that is recognised as empty. Whatever else has no rows is
asked again, and if it stays so, it is handed to the planner as a gap.

    event                                   then
    rows                                    the next page, or the query ends
    the first rows of all                   once: the same page again, to see what changes by itself
    a later page without rows               the end of the list, if nothing promised more
    a page fails                            once more; then it is stepped over, or the query fails
    a message that is not known             a control query, then one that cannot match, to compare
    two queries fail in a row               a control query; if that fails too, a pause
    a wall, or a confirmation               stop
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from smartcrawler.harvest.planner.beliefs.learning import note_good
from smartcrawler.harvest.planner.planner import Planner
from smartcrawler.harvest.query import TURNED_AWAY, Answer, Ending, Purpose, Query
from smartcrawler.harvest.state import Run, State
from smartcrawler.records.ledger import Row
from smartcrawler.sources.source import Cursor, Outcome, ResultPage
from smartcrawler.urls import fingerprint

TRIES_OF_A_PAGE = 2
PAUSES = (20, 60, 180)
"""In delays between requests. A site that is still down after them is left until the next run."""
_MOST_FAILED_OPENINGS = 8
_MOST_FORBIDDEN = 3
_OPENINGS_OF_A_SESSION = 5
_NONSENSE = "zqxjkwv"
_RECENT_PAGES = 30


@dataclass(frozen=True, slots=True)
class Received:
    page: ResultPage
    rows: Sequence[Row] = ()
    merged: int = 0
    """Rows that the key made one with others of the page."""
    is_filler: bool = False
    """The page shows only the list that stands in for hits."""
    may_change: bool = False
    may_export: bool = False


@dataclass(frozen=True, slots=True)
class Ask:
    run: Run
    cursor: Cursor


@dataclass(frozen=True, slots=True)
class Pause:
    delays: int


@dataclass(frozen=True, slots=True)
class Stop:
    why: Literal["finished", "failed", "forbidden"] | Outcome
    message: str = ""


Command = Ask | Pause | Stop


def step(state: State, event: Received | None, planner: Planner) -> tuple[list[Run], Command]:
    """Without an event it says how to go on. Also returns the runs that the event has changed."""
    machine = _Machine(state, planner)
    command = machine.receive(event) if event else None
    return machine.changed, command or machine.next()


class _Machine:
    def __init__(self, state: State, planner: Planner) -> None:
        self._state = state
        self._beliefs = state.beliefs
        self._planner = planner
        self.changed: list[Run] = []

    def next(self) -> Command:
        state = self._state
        if not state.runs:
            following = self._planner.next()
            if following is None:
                state.is_finished = True
                return Stop("finished")
            state.runs.append(
                self._again(following) if isinstance(following, Run) else self._new(following)
            )
        run = state.runs[-1]
        assert run.cursor is not None
        return Ask(run, replace(run.cursor, largest_page=self._beliefs.largest_page))

    def _new(self, query: Query, attempt: int = 0) -> Run:
        self._state.queries += 1
        return Run(query, Answer(self._state.queries), Cursor(attempt=attempt))

    def _again(self, run: Run) -> Run:
        run.is_retry, run.failures, run.answer.ending = True, 0, None
        run.onward, run.missed, run.holes = run.cursor, run.holes, []
        self._to_the_next_hole(run)
        return run

    def _to_the_next_hole(self, run: Run) -> None:
        run.detour = "hole" if run.missed else ""
        cursor = run.missed.pop(0) if run.missed else run.onward
        run.cursor, run.failures = cursor and replace(cursor, attempt=TRIES_OF_A_PAGE), 0

    def receive(self, event: Received) -> Command | None:
        run, page = self._state.runs[-1], event.page
        self.changed.append(run)
        if page.outcome is Outcome.CONFIRMED or (
            page.outcome in (Outcome.WALL, Outcome.SCRIPTED) and not event.rows
        ):
            run.answer.message = page.message
            return Stop(page.outcome, page.message)
        if run.query.purpose in (Purpose.CONTROL, Purpose.IMPOSSIBLE):
            return self._on_test(run, event)
        if run.detour in ("second look", "export"):
            self._on_detour(run, event)
        elif run.cursor and run.cursor.is_guess and self._is_past_the_end(run, event):
            self._beliefs.ends_with_its_pager, run.cursor = True, None
            self._end_if_past_the_last(run)
        elif event.rows and (page.is_too_large or not page.is_broken_off):
            self._on_rows(run, event)
        elif page.is_broken_off or (run.cursor and run.cursor.number > 1):
            self._on_later_page_missing(run, event)
        else:
            self._on_no_rows(run, event)
        return self._on_ended(run) if run.answer.ending else None

    def _is_past_the_end(self, run: Run, event: Received) -> bool:
        """A failure is asked for again only once such pages are known to be served."""
        has_failed = event.page.outcome is Outcome.ERROR or event.page.is_broken_off
        is_served = run.answer.guessed > 0
        run.answer.guessed += any(not row.is_repeat for row in event.rows)
        return all(row.is_repeat for row in event.rows) and not (has_failed and is_served)

    # Pages with rows

    def _take_rows(self, run: Run, event: Received) -> int:
        """Returns how many no earlier page of the query had."""
        answer = run.answer
        new = sum(row.is_new for row in event.rows)
        fresh = sum(not row.is_repeat for row in event.rows)
        answer.rows += fresh + event.merged * bool(fresh)
        answer.new += new
        answer.recent_new = [*answer.recent_new[1 - _RECENT_PAGES :], new]
        self._state.known += new
        if event.rows:
            self._state.setbacks = self._state.pauses = 0
        return fresh

    def _on_rows(self, run: Run, event: Received) -> None:
        answer, page = run.answer, event.page
        fresh, size = self._take_rows(run, event), len(event.rows) + event.merged
        run.failures = 0
        if run.detour == "hole":
            self._to_the_next_hole(run)
            self._end_if_past_the_last(run)
            return
        is_elsewhere = self._note_page(run, event)
        shown = fingerprint(*sorted(row.id for row in event.rows))
        if answer.pages > 1 and not fresh and not self._is_shifting(answer, page):
            # Past its end, a list may begin again. A pager that does nothing looks the same.
            run.cursor = None
            # Any other page of known rows shows that the order has shifted.
            answer.repeats += len(event.rows) * (shown not in answer.ends and not run.is_retry)
        else:
            answer.ends = [*answer.ends[:1], shown]
            answer.repeats += (len(event.rows) - fresh) * (answer.pages > 1 and not run.is_retry)
            answer.last_page_size = size
            run.cursor = None if answer.rows == answer.exact_total else page.next
            is_in_vain = self._beliefs.ends_with_its_pager or not answer.counts_more
            if run.cursor and run.cursor.is_guess and (is_in_vain or answer.repeats):
                run.cursor = None
        answer.ending = self._planner.ending(run, has_next=run.cursor is not None)
        if is_elsewhere or (page.has_unusable_next and answer.rows != answer.exact_total):
            answer.ending = answer.ending or Ending.CUT_SHORT
            answer.message = "its pager leads elsewhere" if is_elsewhere else "Next leads nowhere"
        if answer.pages == 1 and not answer.ending:
            self._after_the_first_page(run, event)
        elif answer.pages == 1 and event.may_change and not self._beliefs.has_looked_twice:
            run.postponed, answer.ending = answer.ending, None
            run.detour, run.onward, run.cursor = "second look", None, Cursor()
        self._end_if_past_the_last(run)

    def _is_shifting(self, answer: Answer, page: ResultPage) -> bool:
        return (
            page.next is not None
            and answer.rows + answer.repeats < (answer.exact_total or 0)
            and bool(answer.repeats)
        )

    def _note_page(self, run: Run, event: Received) -> bool:
        """Returns whether the pager has led into some other list."""
        answer, page, beliefs = run.answer, event.page, self._beliefs
        answer.pages += 1
        answer.says_capped |= page.is_capped
        beliefs.page_size = max(len(event.rows), beliefs.page_size * bool(beliefs.good), 5)
        if answer.pages == 1:
            answer.page_size = len(event.rows) + event.merged
            answer.beginning = fingerprint(*(row.id for row in event.rows), page.total)
            answer.revealed, answer.message = page.revealed, ""
            note_good(self._planner.site, run.query)
        before = answer.exact_total
        if page.total and (page.total_kind == "exact" or before is None):
            # A live table may grow or shrink a little while it is paged through.
            if before and abs(page.total - before) > before // 200 + (before > 500):
                return True
            answer.total, answer.total_kind = page.total, page.total_kind
        return False

    def _after_the_first_page(self, run: Run, event: Received) -> None:
        page, beliefs, size = event.page, self._beliefs, run.answer.page_size
        if (
            run.cursor
            and page.asked_size
            and size < 0.9 * page.asked_size
            and not beliefs.largest_page
        ):
            # The site may still turn its pages by the size that was asked for, and skip rows.
            beliefs.largest_page, beliefs.page_size = size, size
            run.answer.ending = Ending.ABANDONED
            self._state.runs[-1] = restarted = self._new(run.query)
            restarted.answer.new = run.answer.new
        elif (
            run.cursor
            and event.may_export
            and page.export
            and not beliefs.cannot_export
            and (page.total or 10**9) > 2 * size
        ):
            run.detour, run.onward, run.cursor = "export", run.cursor, page.export
        elif event.may_change and not beliefs.has_looked_twice:
            run.detour, run.onward, run.cursor = "second look", run.cursor, Cursor()

    def _on_detour(self, run: Run, event: Received) -> None:
        shown = run.answer.rows
        self._take_rows(run, event)
        if run.detour == "export":
            self._beliefs.cannot_export = not event.rows
            run.cursor = None if event.rows else run.onward
            run.answer.rows = len(event.rows) + event.merged or run.answer.rows
        else:  # the site may hold the page that it is on
            is_whole = bool(event.rows) and not event.page.is_broken_off
            self._beliefs.has_looked_twice = is_whole
            if not run.onward:  # a list whose order shifts is no longer for being seen twice
                run.answer.rows = shown
            run.cursor = event.page.next if is_whole and run.onward else run.onward
        run.detour, run.onward = "", None
        run.answer.ending, run.postponed = run.postponed, None
        self._end_if_past_the_last(run)

    def _end_if_past_the_last(self, run: Run) -> None:
        if run.cursor is None and not run.answer.ending:
            run.answer.ending = Ending.FAILED if run.holes else Ending.COMPLETE

    # Pages without

    def _on_later_page_missing(self, run: Run, event: Received) -> None:
        answer, page = run.answer, event.page
        self._take_rows(run, event)
        is_failure = page.is_broken_off or page.outcome in (
            Outcome.ERROR,
            Outcome.EXPIRED,
            Outcome.FORBIDDEN,
        )
        was_short = answer.last_page_size < answer.page_size
        is_end = (
            page.outcome is Outcome.EMPTY or page.is_bare or page.has_hits or self._is_empty(event)
        )
        is_owed = answer.counts_more or run.detour == "hole"
        if page.outcome is Outcome.CAPPED and not page.is_broken_off:
            answer.says_capped, run.cursor = True, None
        elif is_failure or not (is_end or (was_short and not is_owed and not page.is_foreign)):
            self._on_failure(run, page)
        elif not run.failures and (is_owed or (page.may_have_lapsed and not was_short)):
            self._retry(run)
        elif run.detour == "hole":
            self._to_the_next_hole(run)
        else:
            run.cursor = None
        self._end_if_past_the_last(run)

    def _retry(self, run: Run) -> None:
        assert run.cursor is not None
        run.failures += 1
        run.cursor = replace(run.cursor, attempt=run.cursor.attempt + 1)

    def _on_failure(self, run: Run, page: ResultPage) -> None:
        cursor, answer = run.cursor, run.answer
        assert cursor is not None
        answer.message = (
            "the page broke off" if page.is_broken_off else page.message or "a blank page"
        )
        is_forbidden = page.outcome is Outcome.FORBIDDEN
        if run.failures + 1 < TRIES_OF_A_PAGE and not is_forbidden:
            self._retry(run)
        elif run.detour == "hole":
            run.holes.append(cursor)
            self._to_the_next_hole(run)
        elif run.holes and run.holes[-1].number == cursor.number - 1 and not run.is_retry:
            run.cursor, answer.ending = run.holes.pop(), Ending.FAILED
        elif (
            cursor.stepped_over
            and not is_forbidden
            and not (run.holes and run.holes[-1].number == cursor.number - 1)
        ):
            run.holes.append(cursor)
            run.cursor, run.failures = cursor.stepped_over, TRIES_OF_A_PAGE - 1
        else:
            answer.ending = Ending.FORBIDDEN if is_forbidden else Ending.FAILED

    def _is_empty(self, event: Received) -> bool:
        page, known = event.page, self._beliefs.empty
        is_like = (
            known is not None
            and page.outcome is not Outcome.ERROR
            and known in (sorted(page.lines), sorted(page.literal_lines))
        )
        return page.outcome is Outcome.EMPTY or event.is_filler or (is_like and not page.has_hits)

    def _is_an_empty_list(self, query: Query, page: ResultPage) -> bool:
        """For a form of menus alone, of which nothing impossible can be asked. The page is its
        list with no rows and no message, where a refusal is known to have one."""
        is_plain = page.outcome is Outcome.NOT_UNDERSTOOD and page.is_bare and not page.has_hits
        is_chosen = not (query.texts or query.spans or page.revealed or self._impossible())
        is_ok = page.response is not None and page.response.ok
        return (
            is_plain and is_chosen and is_ok and bool(page.lines or self._beliefs.explains_refusals)
        )

    def _on_no_rows(self, run: Run, event: Received) -> None:
        answer, page = run.answer, event.page
        answer.total, answer.total_kind, answer.says_capped = (
            page.total,
            page.total_kind,
            page.is_capped,
        )
        answer.message, answer.lines = page.message, sorted(page.lines)
        answer.min_length, answer.revealed = page.min_length, page.revealed
        verdict = self._beliefs.refusals.get("|".join(answer.lines))
        is_blank = not page.lines and page.outcome is Outcome.NOT_UNDERSTOOD
        if page.outcome in (Outcome.ERROR, Outcome.EXPIRED, Outcome.FORBIDDEN):
            self._on_failure(run, page)
        elif is_blank and page.may_have_lapsed and not run.failures:
            self._retry(run)
        elif self._is_empty(event) or self._is_an_empty_list(run.query, page):
            answer.ending = Ending.EMPTY
            self._beliefs.words_its_empty_answer |= page.outcome is Outcome.EMPTY and bool(
                page.lines
            )
        elif page.outcome is Outcome.CAPPED or verdict == "too many" or _counts_too_many(page):
            answer.ending, answer.says_capped = Ending.CAPPED, True
        elif page.is_foreign and not run.failures:
            self._retry(run)
        else:
            self._on_unknown_message(run, page, is_lasting=verdict is not None)

    def _on_unknown_message(self, run: Run, page: ResultPage, *, is_lasting: bool) -> None:
        is_explained = page.min_length or page.revealed or page.outcome is Outcome.REFUSED
        is_settling = run.query.purpose in (Purpose.PART, Purpose.CHECK)
        # After many openings, a message not met before may be that of a lapsed session.
        said = self._state.plan.openings.values()
        is_late = len(said) >= _OPENINGS_OF_A_SESSION and self._beliefs.needs is None
        is_settling |= is_late and page.may_have_lapsed and "|".join(run.answer.lines) not in said
        if page.has_hits:
            run.answer.message = (
                f"no rows could be read on {page.response.url if page.response else ''}"
            )
        if is_settling and not (is_lasting or run.failures or page.min_length or page.revealed):
            self._retry(run)
            return
        if run.failures and page.lines and not page.is_foreign:
            self._beliefs.refusals.setdefault("|".join(run.answer.lines), "lasting")
        run.answer.ending = Ending.REFUSED if is_explained else Ending.NOT_UNDERSTOOD
        run.is_foreign = page.is_foreign
        self._beliefs.explains_refusals |= page.outcome is Outcome.REFUSED

    # The end of a query

    def _on_ended(self, run: Run) -> Command | None:
        state, beliefs, answer = self._state, self._beliefs, run.answer
        if state.runs[-1] is not run:  # it was begun again
            return None
        could_be_empty = answer.ending in TURNED_AWAY and not answer.total and not answer.min_length
        if beliefs.empty is None and self._impossible() and not run.is_tested:
            run.is_tested = True
            if could_be_empty:
                state.runs.append(self._control())
                return None
            is_lone_list = answer.pages == 1 and not answer.total and answer.rows == state.known
            if answer.ending is Ending.COMPLETE and is_lone_list:
                state.runs.append(self._new(self._impossible() or run.query))
                return None
        return self._settle(run)

    def _settle(self, run: Run) -> Command | None:
        state, answer = self._state, run.answer
        state.runs.remove(run)
        if answer.ending is Ending.NOT_UNDERSTOOD and run.is_foreign:
            answer.ending = Ending.FAILED
        is_failed = answer.ending in (Ending.FAILED, Ending.FORBIDDEN)
        is_news = answer.ending in TURNED_AWAY and self._beliefs.good and not run.is_retry
        state.setbacks = state.setbacks + 1 if is_failed or is_news else 0
        self._planner.observe(run)
        if self._beliefs.good is None:
            if answer.ending is Ending.FORBIDDEN and state.setbacks >= _MOST_FORBIDDEN:
                return Stop("forbidden", "forbidden by robots.txt")
            return (
                Stop("failed", answer.message)
                if state.setbacks >= _MOST_FAILED_OPENINGS // TRIES_OF_A_PAGE
                else None
            )
        is_trying_out = run.query.purpose in (Purpose.OPENING, Purpose.PROBE) and not is_failed
        if state.setbacks > 1 and state.setbacks.bit_count() == 1 and not is_trying_out:
            state.runs.append(self._control())
        return None

    def _control(self) -> Run:
        assert self._beliefs.good is not None
        return self._new(replace(self._beliefs.good, purpose=Purpose.CONTROL), TRIES_OF_A_PAGE)

    def _impossible(self) -> Query | None:
        """The good query, with nonsense in a box, or else with a day long ago."""
        site, good, tries = self._planner.site, self._beliefs.good, self._beliefs.impossible_tries
        if good is None:
            return None
        good = replace(good, purpose=Purpose.IMPOSSIBLE)
        syntaxes = sorted(site.syntaxes, key=lambda syntax: syntax.name not in good.texts)[:1]
        queries = [s.typed(good, _NONSENSE[: s.box.max_length], is_stem=False) for s in syntaxes]
        queries += [
            c.within(good, (c.widest[0], c.widest[0]))
            for c in site.calendars
            if c.format is not None and c.bounds.step == "day"
        ]
        return queries[tries] if tries < len(queries) else None

    def _on_test(self, test: Run, event: Received) -> Command | None:
        state, page, answer = self._state, event.page, test.answer
        state.runs.remove(test)
        self._take_rows(test, event)
        answer.pages, answer.message, answer.total = (
            int(bool(event.rows)),
            "" if event.rows else page.message,
            page.total,
        )
        answer.ending = Ending.ABANDONED if event.rows else Ending.FAILED
        waiting = state.runs[-1] if state.runs else None
        if test.query.purpose is Purpose.IMPOSSIBLE:
            self._on_impossible(test, event, waiting)
        elif not (event.rows or page.outcome is Outcome.CAPPED):
            return self._on_outage(page)
        elif state.was_down:
            self._recover(waiting)
            return None
        elif waiting and (impossible := self._impossible()):
            state.runs.append(self._new(impossible))
            return None
        return self._settle(waiting) if waiting else None

    def _on_impossible(self, test: Run, event: Received, waiting: Run | None) -> None:
        page, beliefs = event.page, self._beliefs
        is_failure = page.outcome in (
            Outcome.ERROR,
            Outcome.EXPIRED,
            Outcome.FORBIDDEN,
            Outcome.CAPPED,
        )
        if event.rows or page.has_hits or is_failure or page.min_length:
            beliefs.impossible_tries += bool(event.rows) or waiting is None or not waiting.is_retry
            return
        test.answer.ending, beliefs.empty = Ending.EMPTY, sorted(page.lines)
        if waiting and event.is_filler and not waiting.answer.rows:
            waiting.answer.ending = Ending.EMPTY
            self._state.beliefs.good = self._state.beliefs.needs = None
            self._state.plan = type(self._state.plan)(openings=self._state.plan.openings)
            waiting.query = replace(waiting.query, purpose=Purpose.OPENING)
            beliefs.widening.clear()
        elif waiting and not waiting.answer.rows and waiting.answer.lines == beliefs.empty:
            waiting.answer.ending = Ending.EMPTY

    def _on_outage(self, page: ResultPage) -> Command:
        state = self._state
        state.was_down = True
        state.runs.append(self._control())
        if state.pauses >= len(PAUSES):
            state.pauses = 0
            return Stop("failed", page.message or "the site has stopped answering")
        state.pauses += 1
        return Pause(PAUSES[state.pauses - 1])

    def _recover(self, waiting: Run | None) -> None:
        """What failed while the site was down has not had its chance."""
        self._state.was_down = False
        for gap in self._state.plan.gaps:
            if gap.run and gap.path[:1] == [gap.run.query.node]:
                gap.run.is_retry = False
        if waiting:
            waiting.answer.ending, waiting.is_tested, waiting.failures = None, False, 0
            waiting.cursor = Cursor(attempt=1)


def _counts_too_many(page: ResultPage) -> bool:
    """It says "more than 200" in place of any rows."""
    return page.total_kind == "at least" and page.next is None
