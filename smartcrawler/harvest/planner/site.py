"""All that a planner knows of one database: its inputs, what is believed of them, and its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from smartcrawler.harvest.planner.beliefs.alphabet import Alphabet
from smartcrawler.harvest.planner.beliefs.boxes import Syntax
from smartcrawler.harvest.planner.beliefs.dates import Calendar
from smartcrawler.harvest.planner.beliefs.known import Cells, Known
from smartcrawler.harvest.query import Answer, Ending, Purpose, Query
from smartcrawler.harvest.state import Beliefs, BoxBelief, Node, Plan, RangeBelief, State
from smartcrawler.harvest.wanted import Wanted
from smartcrawler.learn.words import words
from smartcrawler.sources.inputs import Inputs, Menu, Range


@dataclass(slots=True)
class Site:
    state: State
    inputs: Inputs
    today: date
    wanted: Wanted = field(default_factory=Wanted)
    page_words: Sequence[str] = ()
    """Those of the form's own page and of the topic, to begin with."""
    known: Known = field(default_factory=Known)
    _alphabet: tuple[int, Alphabet] | None = None

    @property
    def beliefs(self) -> Beliefs:
        return self.state.beliefs

    @property
    def plan(self) -> Plan:
        return self.state.plan

    @property
    def syntaxes(self) -> list[Syntax]:
        beliefs = self.beliefs.boxes
        return [Syntax(box, beliefs.setdefault(box.name, BoxBelief())) for box in self.inputs.boxes]

    def syntax(self, name: str) -> Syntax:
        return next(syntax for syntax in self.syntaxes if syntax.name == name)

    @property
    def dated(self) -> Range | None:
        """The range that a user's dates apply to."""
        times = [bounds for bounds in self.inputs.ranges if bounds.is_time]
        swept = (bounds for bounds in times if bounds.name == self.wanted.sweep)
        return next(swept, next(iter(times), None)) if self.wanted.has_dates else None

    @property
    def calendars(self) -> list[Calendar]:
        beliefs = self.beliefs.ranges
        return [
            Calendar(
                self._narrowed(b),
                beliefs.setdefault(b.name, RangeBelief()),
                self.today,
                b.widest[1],
            )
            for b in self.inputs.ranges
        ]

    def _narrowed(self, bounds: Range) -> Range:
        if bounds is not self.dated:
            return bounds
        since, until, (low, high) = self.wanted.since, self.wanted.until, bounds.widest
        ends = (bounds.step_of(since) if since else low, bounds.step_of(until) if until else high)
        if bounds.is_bounded:
            ends = (min(max(ends[0], low), high), max(min(ends[1], high), low))
        return replace(bounds, widest=ends, is_bounded=bounds.is_bounded or bool(since))

    def calendar(self, name: str) -> Calendar:
        return next(calendar for calendar in self.calendars if calendar.name == name)

    @property
    def forced_menus(self) -> list[Menu]:
        """Those that cannot be left open, so that each of their choices has to be asked for."""
        return [
            menu
            for menu in self.inputs.menus
            if menu.default is not None and not menu.is_tick and menu.name not in self.beliefs.idle
        ]

    def is_trying_dates(self, query: Query) -> bool:
        is_probe = query.purpose is Purpose.PROBE and query.input in self.beliefs.ranges
        return is_probe and not self.beliefs.ranges[query.input].is_confirmed

    def begin_again(self) -> None:
        """What was asked so far was not what it was taken for."""
        plan = self.plan
        self.state.plan = Plan(
            lifted=plan.lifted,
            repeats=plan.repeats,
            last_node=plan.last_node,
            is_repeated=True,
            most=plan.most,
        )

    def root(self, combination: int = 0) -> Query:
        given = self.wanted.combination(combination)
        return Query(self.inputs.base | self.beliefs.widening | given, fixed=tuple(given))

    def lacking(self, query: Query) -> str:
        """The first input that the query has to set before it can be asked."""
        dated = [self.dated.name] if self.dated else []
        needed = [*(menu.name for menu in self.forced_menus), *dated, *(self.beliefs.needs or ())]
        for name in needed:
            if name not in query.fixed and name not in query.spans and name not in query.texts:
                return name
        short = (n for n, text in query.texts.items() if len(text) < self.syntax(n).min_length)
        return next(short, "")

    def asks_everything(self, query: Query) -> bool:
        menus = (menu for menu in self.inputs.menus if menu.name not in self.wanted.values)
        is_chosen = any(m.name in query.fixed and m.name not in self.beliefs.idle for m in menus)
        is_cut = any(span != self.calendar(name).widest for name, span in query.spans.items())
        return self.wanted.combinations == 1 and not (
            is_chosen or is_cut or any(query.texts.values())
        )

    @property
    def cap(self) -> int | None:
        return self.wanted.cap or self.beliefs.cap

    def is_cut(self, answer: Answer) -> bool:
        """Whether the site is taken to have held rows back."""
        if answer.ending in (Ending.CAPPED, Ending.CUT_SHORT) or answer.says_capped:
            return True
        if answer.ending is not Ending.COMPLETE:
            return False
        beliefs = self.beliefs
        is_vouched_for = beliefs.announces_cap or (beliefs.counts_beyond_cap and answer.exact_total)
        is_at_cap = answer.rows + answer.repeats == self.cap and not is_vouched_for
        return answer.counts_more or is_at_cap

    def rows_under(self, node: Node) -> list[Cells]:
        """The known rows that its parts are expected to show, or a sample of them."""
        own = self.known.rows_of(node.answer.number) if node.answer else []
        return self.known.sample if node.unproven or not own else own

    @property
    def alphabet(self) -> Alphabet:
        size = len(self.known.sample)
        if self._alphabet is None or size > self._alphabet[0] * 1.3:
            found = {w for row in self.known.sample for v in row.values() for w in words(v)[:12]}
            self._alphabet = (size, Alphabet(sorted(filter(str.isalpha, found))))
        return self._alphabet[1]

    def describe(self, query: Query) -> str:
        """As a user would say it."""
        said = [self.inputs.range(name).describe(span) for name, span in query.spans.items()]
        said = [
            text
            for text, (name, span) in zip(said, query.spans.items(), strict=True)
            if span != self.inputs.range(name).widest
        ]
        for menu in self.inputs.menus:
            if menu.name in query.fixed and (value := query.values.get(menu.name)):
                said.append(f"{menu.label} “{menu.choices.get(value, value)}”")
        for box in self.inputs.boxes:
            if text := query.values.get(box.name):
                said.append(f"{box.label} “{text}”")
        return ", ".join(said) or "the search for everything"
