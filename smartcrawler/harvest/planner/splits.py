"""The ways to divide a query that a site will not answer in full (after Sheng et al. 2012), and to
check one that it seems to have. The way that should cost the fewest requests is taken."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from smartcrawler.harvest.planner import prefixes, spans
from smartcrawler.harvest.planner.beliefs.boxes import Matching, Syntax
from smartcrawler.harvest.planner.beliefs.dates import Calendar
from smartcrawler.harvest.planner.beliefs.known import Cells, direction, folded
from smartcrawler.harvest.planner.site import Site
from smartcrawler.harvest.query import Answer, Ending, Query
from smartcrawler.harvest.state import Node, Split
from smartcrawler.sources.inputs import Menu

ENOUGH_VOUCHED = 600
"""Records. A check of so many finds a loss of one in a hundred all but certainly."""
AGAIN = "\0again"
_LONGEST_PREFIX = 12
_PASSES_OF_A_SHIFTING_LIST = 5
_ROWS_OF_A_LIFT, _EARLIER_WINDOWS = 10, 3
# What a way is expected to cost, in requests.
_LETTERS, _LETTERS_IN_ORDER, _OVERLAPPING_LETTERS, _PROBES = 30, 16, 200, 4
_LEAKY, _AGAIN, _WORDS = 60, 10_000, 20_000

Made = Split | Query | None
"""A query is a probe, whose answer is needed first."""


class _Way(NamedTuple):
    cost: float
    input: str
    make: Callable[[], Made]


def choose(site: Site, node: Node, *, is_check: bool, may_sample: bool) -> Made:
    """Notes in the node each input that it has tried."""
    ways = sorted(_ways(site, node, is_check=is_check), key=lambda way: way.cost)
    if node.reason == "lifted":
        ways = [way for way in ways if way.input == node.query.input]
    elif node.reason == "needs" and _is_indispensable(site, site.lacking(node.query)):
        ways = [way for way in ways if way.input.lstrip("~") == site.lacking(node.query)]
    elif not node.tried:
        first = node.prefers or (site.lacking(node.query) if node.reason == "needs" else "")
        ways.sort(
            key=lambda way: (
                way.input.lstrip("~") != first or (way.cost > _LEAKY and node.reason != "needs")
            )
        )
    for way in ways:
        if way.input in node.tried or (way.cost >= _WORDS and not may_sample):
            continue
        made = way.make()
        if not isinstance(made, Query):
            node.tried.append(way.input)
        if isinstance(made, Split):
            made.is_check = is_check
        if made:
            return made
    return None


def _is_indispensable(site: Site, name: str) -> bool:
    """A site that wants text takes nothing in its place, and nor does a user who gave dates."""
    return name in site.beliefs.boxes or (site.dated is not None and name == site.dated.name)


def is_better_divided(site: Site, query: Query, answer: Answer) -> bool:
    """Paging up to a cap is wasted, unless the parts can go on from the last row."""
    node, rows = Node(0, 0, query, "cut", answer), site.known.rows_of(answer.number)
    ways = [way for way in _ways(site, node, is_check=False) if way.cost < _OVERLAPPING_LETTERS]
    best = min(ways, key=lambda way: way.cost, default=None)
    if best is None:
        return False
    for calendar in (c for c in site.calendars if c.name == best.input):
        return not _is_in_order(site, calendar, node, rows)
    for syntax in (s for s in site.syntaxes if s.name == best.input):
        values = list(query.values.values())
        return syntax.matching is Matching.START and not prefixes.is_in_order(
            site, syntax, rows, values
        )
    return True


def pieces_of(site: Site, node: Node) -> float:
    """Into how many parts it has to be cut, at least."""
    answer, beliefs = node.answer, site.beliefs
    if answer and node.reason == "unstable":
        return answer.size / beliefs.page_size
    is_counted = answer is not None and (answer.total or 0) > max(answer.rows, site.cap or 0)
    return (
        (answer.total or 0) / (site.cap or max(beliefs.longest, 20))
        if answer and is_counted
        else 2.0
    )


def _ways(site: Site, node: Node, *, is_check: bool) -> Iterator[_Way]:
    query, answer, beliefs = node.query, node.answer, site.beliefs
    size = max(answer.size if answer else 0, node.found, 1)
    pages = size / beliefs.page_size
    pieces = pieces_of(site, node)
    closed = {*query.fixed, *beliefs.idle}
    if node.answer:  # a range that was left aside, to find its blanks, can still divide the rest
        closed -= {c.name for c in site.calendars} - {*beliefs.idle, *site.wanted.values}
    if node.reason == "needs" and node.tried and not query.fixed:
        closed.update(beliefs.insufficient)

    def way(cost: float, name: str, make: Callable[[], Made]) -> _Way:
        is_wanted = name == site.wanted.sweep and not is_check
        return _Way(0 if is_wanted else cost + _LEAKY * (name in beliefs.leaky), name, make)

    for calendar in (c for c in site.calendars if c.name not in closed):
        low, high = query.spans.get(calendar.name, (0, 1))
        cost = 2 if is_check else 2 + 2 * pieces
        cost += _PROBES * (calendar.format is None) + 20 * (not calendar.bounds.is_time)
        cost += 20 * bool(calendar.belief.longest and calendar.name not in query.spans)
        if low < high:
            yield way(
                cost, calendar.name, partial(_by_range, site, node, calendar, pieces, is_check)
            )
    for menu in (m for m in site.inputs.menus if m.name not in closed):
        choices = (answer.revealed if answer else {}).get(menu.name, menu.choices)
        if choices and (
            menu.default is None or node.reason == ("lifted" if menu.is_tick else "needs")
        ):
            count = len(choices)
            cost = (
                min(count, 30) + pages / count if is_check else count + 3 * max(0, pieces - count)
            )
            yield way(cost, menu.name, partial(_by_menu, site, node, menu, choices, is_check))
    for rank, syntax in enumerate(s for s in site.syntaxes if s.name not in closed):
        yield way(
            rank + _cost_of(site, node, syntax, is_check),
            syntax.name,
            partial(_by_box, site, node, syntax, is_check),
        )
        if node.reason == "doubted" and syntax.name not in query.texts:
            letters = partial(_by_letters, site, node, syntax)
            yield _Way(_OVERLAPPING_LETTERS + rank, f"^{syntax.name}", letters)
        # A word has to be asked as it is, or the sampler never hears how it was answered.
        is_ready = not site.lacking(replace(query, fixed=(*query.fixed, syntax.name)))
        if is_ready and not is_check and syntax.name not in query.texts:
            yield _Way(_WORDS + rank, f"~{syntax.name}", partial(_by_words, site, node, syntax))
    if answer and node.reason in ("cut", "unstable") and AGAIN not in query.fixed:
        yield _Way(_AGAIN, AGAIN, partial(_again, site, node, answer))


def _is_by_beginnings(site: Site, syntax: Syntax) -> bool:
    """Every name begins with some letters, wherever in its cell it stands."""
    is_name = syntax.matching is Matching.WORD_START and not site.known.is_prose
    return syntax.matching is Matching.START or (is_name and not syntax.belief.wildcard)


def _cost_of(site: Site, node: Node, syntax: Syntax, is_check: bool) -> float:
    if syntax.matching is Matching.UNKNOWN:
        return _LETTERS * syntax.min_length**2 + _PROBES
    if not _is_by_beginnings(site, syntax):
        return _LETTERS if is_check else _OVERLAPPING_LETTERS
    rows = site.known.rows_of(node.answer.number) if node.answer else []
    in_order = prefixes.is_in_order(site, syntax, rows, list(node.query.values.values()))
    if is_check:
        return 6 if in_order else 20
    lacking = max(1, syntax.min_length - len(node.query.texts.get(syntax.name, "")))
    return (_LETTERS_IN_ORDER if in_order else _LETTERS) * min(6, lacking**3)


def _context(site: Site, node: Node) -> Query:
    """A probe is best read where only its own input can be the cause of a refusal."""
    good = site.beliefs.good
    is_answered = node.answer is not None and node.answer.has_hits and not node.query.texts
    return node.query if good is None or is_answered else good


def _by_menu(site: Site, node: Node, menu: Menu, choices: dict[str, str], is_check: bool) -> Split:
    values = list(choices)
    if menu.is_tick:
        return Split("menu", menu.name, [v for v in values if v != node.query.values[menu.name]])
    if menu.default is not None:
        return Split("choice", menu.name, sorted(values, key=lambda value: value != menu.default))
    if is_check:  # a cap cuts off the end of a list, which may be in the menu's order
        rows = site.rows_under(node)
        last = {folded(value) for value in rows[-1].values()} if rows else set()
        place = {value: min(at + 0.5, len(values) - 1 - at) for at, value in enumerate(values)}
        times = Counter(folded(value) for row in rows for value in row.values())
        labels = {value: folded(choices[value]) for value in values}
        values.sort(key=lambda v: (labels[v] not in last, -times[labels[v]], place[v]))
    return Split("menu", menu.name, values)


def _by_range(site: Site, node: Node, calendar: Calendar, pieces: float, is_check: bool) -> Made:
    if calendar.format is None:
        return calendar.probe(_context(site, node), site.known.sample)
    if calendar.belief.longest and calendar.name not in node.query.spans:
        earlier = _earlier_windows(calendar, site.rows_under(node)) if is_check else []
        return Split("windows", calendar.name, earlier + first_windows(calendar))
    span, rows = node.query.spans.get(calendar.name, calendar.widest), site.rows_under(node)
    if is_check:
        each = _ROWS_OF_A_LIFT if node.reason == "lifted" else ENOUGH_VOUCHED // 2
        parts = spans.ends_first(calendar, span, spans.steps_within(calendar, span, rows), each)
        return Split("range", calendar.name, parts[: 2 if node.reason == "lifted" else None])
    parts = cut_range(site, node, calendar, pieces) if node.answer else [spans.part(span)]
    return Split("range", calendar.name, parts)


def cut_range(site: Site, node: Node, calendar: Calendar, pieces: float) -> list[str]:
    span, rows = node.query.spans.get(calendar.name, calendar.widest), site.rows_under(node)
    steps = spans.steps_within(calendar, span, rows)
    is_paged = node.answer is not None and node.answer.ending is Ending.COMPLETE
    if is_paged and node.reason == "cut" and _is_in_order(site, calendar, node, rows):
        # Blank dates may have stood for the latest ones, and then the list began later.
        is_blank = calendar.name not in node.query.spans and calendar.bounds.is_time
        earlier = [spans.part((span[0], steps[0]))] if is_blank and direction(steps) > 0 else []
        return spans.after_the_shown((steps[0] + 1, span[1]) if earlier else span, steps) + earlier
    if node.answer and not node.answer.rows:  # the known rows lie where it has been answered
        steps = []
    return spans.pieces(calendar, span, steps, pieces * 1.4)


def _is_in_order(site: Site, calendar: Calendar, node: Node, rows: Sequence[Cells]) -> bool:
    span = node.query.spans.get(calendar.name, calendar.widest)
    if node.answer is None or not node.answer.rows or node.unproven:
        return False
    steps = spans.steps_within(calendar, span, rows)
    return bool(direction(steps)) and not site.known.is_grouped(rows, node.query.values.values())


def first_windows(calendar: Calendar) -> list[str]:
    (low, high), days = calendar.widest, calendar.belief.longest or 1
    latest = max(low, min(high, calendar.today))
    future = [spans.part((latest + 1, min(high, latest + days)), spans.OPTIONAL)]
    return [spans.part((max(low, latest - days + 1), latest)), *(future if latest < high else ())]


def _earlier_windows(calendar: Calendar, rows: Sequence[Cells]) -> list[str]:
    """What blank dates may hide lies before the oldest row."""
    days, (low, _) = calendar.belief.longest or 1, calendar.widest
    oldest = min(spans.steps_within(calendar, calendar.widest, rows), default=calendar.today - 365)
    ends = (oldest - 1 - at * days for at in range(_EARLIER_WINDOWS))
    return [spans.part((max(low, end - days + 1), end)) for end in ends if end >= low]


def _by_box(site: Site, node: Node, syntax: Syntax, is_check: bool) -> Made:
    stem = node.query.texts.get(syntax.name, "")
    context, rows = _context(site, node), None
    wholes = [pair for pair in site.plan.witnesses if not pair[0].texts]
    if context is site.beliefs.good and wholes:  # a value is looked for where it was seen
        context, answer = max(wholes, key=lambda pair: pair[1].rows)
        context, rows = replace(context, node=0), site.known.rows_of(answer.number)
    if probe := syntax.probe(context, site.known, rows, wants_stems=not is_check):
        return probe
    matching = syntax.matching
    if matching is Matching.UNKNOWN or (
        stem and not _is_by_beginnings(site, syntax) and node.answer
    ):
        return None
    if is_check and node.unproven and not stem and (letters := _by_letters(site, node, syntax)):
        return letters
    if is_check:
        return prefixes.by_terms(site, node, syntax)
    # Letters that overlap are worth going through only if they are few, and each is answered.
    is_short = matching is not Matching.WORDS and not site.known.is_prose
    is_few = is_short and syntax.min_length == 1 and not syntax.belief.wildcard
    has_room = len(stem) < min(_LONGEST_PREFIX, syntax.box.max_length)
    return (
        prefixes.by_prefix(site, node, syntax)
        if has_room and (_is_by_beginnings(site, syntax) or is_few)
        else None
    )


def _by_letters(site: Site, node: Node, syntax: Syntax) -> Split | None:
    """A check that does not rest on the known names, as those that are missing may be unlike."""
    is_possible = syntax.takes_stems and syntax.min_length == 1 and not site.known.is_prose
    return prefixes.by_prefix(site, replace(node, answer=None), syntax) if is_possible else None


def _by_words(site: Site, node: Node, syntax: Syntax) -> Split | None:
    is_needed = syntax.name in (site.beliefs.needs or ())
    is_overlapping = syntax.matching not in (Matching.START, Matching.UNKNOWN)
    is_of_use = is_overlapping or (is_needed and syntax.matching is Matching.UNKNOWN)
    spent, site.plan.spent = site.plan.spent, []
    return Split("words", syntax.name, done=spent, covers=False) if is_of_use else None


def _again(site: Site, node: Node, answer: Answer) -> Split | None:
    """The same query to its end, and in other orders, which may show other rows."""
    times = _PASSES_OF_A_SHIFTING_LIST if answer.repeats else answer.ending is not Ending.COMPLETE
    orders = [
        f"{menu.name}={value}"
        for menu in site.inputs.orders[:2]
        for value in list(menu.choices)[:8]
        if value != (menu.default or next(iter(menu.choices))) and menu.name not in node.query.fixed
    ]
    parts = [""] * times + orders
    return Split("again", AGAIN, parts, covers=False) if parts and answer.rows else None
