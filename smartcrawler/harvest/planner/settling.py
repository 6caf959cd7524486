"""What the answer to one part means: it is whole, or it has to be divided, or it leaves a gap."""

from smartcrawler.harvest.planner import parts, spans, splits
from smartcrawler.harvest.planner.beliefs.boxes import Matching
from smartcrawler.harvest.planner.proof import LONG_LIST, Proof
from smartcrawler.harvest.planner.site import Site
from smartcrawler.harvest.planner.tree import Reason, Tree
from smartcrawler.harvest.query import TURNED_AWAY, UNANSWERED, Answer, Ending, Purpose, Query
from smartcrawler.harvest.state import Node, Run, Split
from smartcrawler.urls import fingerprint

_FORGIVEN_REFUSALS = 4
_WORTH_DIVIDING = 0.1
"""The share of new rows in a sample that was cut."""


class Settler:
    def __init__(self, site: Site, proof: Proof) -> None:
        self._site = site
        self._proof = proof

    @property
    def _tree(self) -> Tree:
        return Tree(self._site.plan)

    # While a query runs

    def early_ending(
        self, node: Node, split: Split, query: Query, answer: Answer, *, has_next: bool
    ) -> Ending | None:
        checker = self._tree.checker(node.id)
        if checker and answer.new:
            return Ending.ABANDONED
        if answer.pages > 1:
            is_endless = checker and answer.rows > splits.ENOUGH_VOUCHED and split.kind == "terms"
            return Ending.ABANDONED if is_endless and has_next else None
        if self._is_ignored(node, split, query, answer) or self._is_the_same_choice(query, answer):
            return Ending.REPEAT
        if not has_next:
            return None
        if not answer.new and self._is_counted(node, split, query, answer):
            return Ending.COUNTED
        cap = self._site.cap
        is_over = answer.says_capped or (
            cap is not None and answer.counts_more and (answer.total or 0) > cap
        )
        is_divisible = (
            split.kind != "again" and splits.is_better_divided(self._site, query, answer)
            if is_over
            else False
        )
        return Ending.CAPPED if is_divisible else None

    def _is_ignored(self, node: Node, split: Split, query: Query, answer: Answer) -> bool:
        """One part may begin as the whole did. Two that share no record cannot."""
        if (
            split.kind not in ("menu", "range", "windows", "prefix", "terms")
            or node.reason == "lifted"
        ):
            return False
        parent = node.answer if node.answer and node.answer.rows else None
        first = (parent.beginning, parent.exact_total or 0) if parent else split.first
        if first is None:
            split.first, split.alike = (answer.beginning, answer.exact_total or 0), 1
            split.alike_part = query.part
            return False
        is_as_long = answer.exact_total == first[1] != self._site.cap and not answer.new
        if answer.beginning != first[0] and not (is_as_long and parent):
            return False
        if is_as_long and first[1] >= LONG_LIST and answer.beginning == first[0]:
            return True
        if split.alike and _are_apart(split, split.alike_part, query.part):
            return True
        split.alike, split.alike_part = 1, query.part
        return False

    def _choices(self, query: Query) -> list[tuple[Node, Split, int]]:
        """The menus above it that cannot be left open, each with what else the query asks."""
        return [
            (
                node,
                split,
                fingerprint(
                    sorted(pair for pair in query.values.items() if pair[0] != split.input)
                ),
            )
            for node in self._tree.upwards(query.node)
            if (split := node.split) and split.kind == "choice"
        ]

    def _is_the_same_choice(self, query: Query, answer: Answer) -> bool:
        """Another order, or another layout, has as many records, and all are known."""
        if self._site.plan.is_repeated and self._site.is_cut(answer):
            return False  # any two lists that are cut are as long, and were seen before
        is_sized = (
            answer.exact_total is not None or answer.ending is Ending.COMPLETE or answer.says_capped
        )
        return (
            is_sized
            and not answer.new
            and any(
                split.asked > 1 and split.first == (rest, _size(answer))
                for _, split, rest in self._choices(query)
            )
        )

    def _is_counted(self, node: Node, split: Split, query: Query, answer: Answer) -> bool:
        total, parent = answer.exact_total, node.answer
        if total is None or answer.says_capped:
            return False
        if node.reason == "lifted" and split.kind == "menu":
            return parent is not None and total <= parent.size
        if (
            split.kind == "prefix"
            and query.purpose is Purpose.PART
            and not self._is_by_start(split)
        ):
            return False  # which known rows the site takes to match is only a guess
        is_ambiguous = (
            total >= self._site.beliefs.longest and not self._site.beliefs.counts_beyond_cap
        )
        shown = self._site.known.rows_of(answer.number)
        return not is_ambiguous and total in parts.expected_rows(
            self._site, node, split, query, shown
        )

    def _is_by_start(self, split: Split) -> bool:
        return self._site.syntax(split.input).matching is Matching.START

    # Once it has ended

    def count_new(self, query: Query, answer: Answer) -> bool:
        """Returns whether unknown records have overturned the plan beneath some node."""
        tree, new = self._tree, answer.new - answer.new_counted
        answer.new_counted = answer.new
        above = list(tree.upwards(query.node))
        for node in above:
            node.new, node.found = node.new + new, node.found + new
        checker = tree.checker(query.node)
        if checker and checker.split and (new or self._shows_more(query, answer, checker)):
            self._proof.refuted(checker, checker.split)
            return True
        return False

    def _shows_more(self, query: Query, answer: Answer, checker: Node) -> bool:
        """The list that is checked seemed whole. Its check is too long to be shown, or has a record
        that the list lacked, though some other search has given it."""
        whole = checker.answer
        if checker.unproven or whole is None or whole.ending is not Ending.COMPLETE:
            return False
        if answer.says_capped and not (whole.says_capped or whole.counts_more):
            return True
        listed, shown = (self._site.known.by_query.get(a.number, {}) for a in (whole, answer))
        is_narrower = checker.reason == "doubted" and query.purpose is Purpose.CHECK
        return is_narrower and len(listed) == whole.rows and not shown.keys() <= listed.keys()

    def settle(self, run: Run) -> None:
        site, tree, query, answer = self._site, self._tree, run.query, run.answer
        if self.count_new(query, answer):
            return
        node = site.plan.nodes.get(query.node)
        split = node.split if node and node.split else Split("given", "")
        self._count_answer(node, split, answer)
        if self._drop_what_is_idle(node, split, query, answer):
            return
        if split.kind == "windows" and answer.has_hits and not split.is_check:
            self._add_a_later_window(split, query)
        if self._is_too_many(query, answer):
            site.beliefs.refusals["|".join(answer.lines)] = "too many"
            answer.ending, answer.says_capped = Ending.CAPPED, True
        if answer.revealed and answer.ending in TURNED_AWAY and split.kind in ("menu", "choice"):
            self._tree.add(query, "needs", answer).prefers = next(iter(answer.revealed))
        elif answer.ending in UNANSWERED:
            self._unanswered(node, split, run)
        elif reason := self._why_not_whole(query, answer):
            self._divide(node, split, query, answer, reason)
        else:
            split.counted += answer.size
            if tree.must_be_whole(query.node) and split.kind != "again":
                site.plan.parts += 1
                if answer.rows and answer.ending is Ending.COMPLETE:
                    self._proof.note_whole(query, answer)
        self._stop_what_is_settled(query)

    def _add_a_later_window(self, split: Split, query: Query) -> None:
        calendar, (low, high) = self._site.calendar(split.input), query.spans[split.input]
        if low > calendar.today and calendar.is_open_ended:
            later = (high + 1, high + (calendar.belief.longest or 1))
            split.parts.append(spans.part(later, spans.OPTIONAL))

    def _is_too_many(self, query: Query, answer: Answer) -> bool:
        """The site says of one choice what it said of no choice, though it answers others."""
        site = self._site
        first = next(iter(site.plan.openings.values()), None)
        is_chosen = query.input in query.fixed and site.beliefs.needs == [query.input]
        is_same = answer.ending in TURNED_AWAY and "|".join(answer.lines) == first
        return is_chosen and is_same and site.beliefs.good is not None and not answer.revealed

    def _count_answer(self, node: Node | None, split: Split, answer: Answer) -> None:
        tree, is_answered = self._tree, answer.ending not in UNANSWERED or bool(answer.new)
        above = list(tree.upwards(node.id)) if node else []
        checker = tree.checker(node.id) if node else None
        # A check, and the dividing of a refused query, are judged by all that lies beneath them.
        judged = [n for n in above[1:] if n is checker or n.reason == "turned away"]
        for one in [split, *(n.split for n in judged if n.split)]:
            one.answered += is_answered
            one.turned_away += (not is_answered) * (1 + (answer.ending is Ending.FAILED))
            one.asked += one is not split and one.is_check
        if split.kind != "words":
            split.quiet = 0 if answer.has_hits else split.quiet + 1
        if checker:
            self._site.plan.checks += is_answered
            checker.spent += max(1, answer.pages)
            checker.is_hindered |= answer.ending is Ending.FAILED

    def _drop_what_is_idle(
        self, node: Node | None, split: Split, query: Query, answer: Answer
    ) -> bool:
        tree, beliefs = self._tree, self._site.beliefs
        choices = self._choices(query)
        for _, choice, rest in choices:
            if choice.asked == 1 and choice.first is None and answer.rows:
                choice.first = (rest, _size(answer))
        if answer.rows and self._is_the_same_choice(query, answer):
            owner, choice, _ = next(
                c for c in choices if c[1].asked > 1 and c[1].first == (c[2], _size(answer))
            )
            tree.drop_beneath(owner)
            choice.alike += 1
            if choice.alike == choice.asked - 1 > 1:
                choice.parts = []
                beliefs.idle.append(choice.input)
            return True
        if node and answer.ending is Ending.REPEAT:
            self._abandon(node)
            if split.kind == "menu":
                beliefs.idle.append(split.input)
            elif split.kind == "range" and self._doubt_the_dates(node, split):
                return True
            elif split.kind in ("range", "windows"):
                beliefs.idle.append(split.input)
            return True
        return False

    def _abandon(self, node: Node) -> None:
        self._tree.drop_beneath(node)
        self._tree.close_gaps(node)
        node.split = None

    def _doubt_the_dates(self, node: Node, split: Split) -> bool:
        """Returns whether there is still a doubt to settle by probing."""
        belief = self._site.calendar(split.input).belief
        if belief.is_confirmed or belief.is_doubted:
            return False
        belief.is_doubted = True
        self._abandon(node)
        node.tried.remove(split.input)
        return True

    def _why_not_whole(self, query: Query, answer: Answer) -> Reason | None:
        if (
            answer.ending is Ending.COMPLETE
            and answer.repeats
            and answer.rows != answer.exact_total
        ):
            return (
                "cut"
                if self._site.is_cut(answer) and answer.rows + answer.repeats != answer.exact_total
                else "unstable"
            )
        if self._site.is_cut(answer) or (answer.revealed and not answer.rows):
            return "cut"
        checker = self._tree.checker(query.node)
        is_no_narrower = (
            checker and checker.reason == "doubted" and answer.rows >= self._site.beliefs.longest
        )
        return "cut" if is_no_narrower else None

    def _divide(
        self, node: Node | None, split: Split, query: Query, answer: Answer, reason: Reason
    ) -> None:
        site, tree = self._site, self._tree
        checker = tree.checker(query.node)
        is_poor = split.kind == "words" and (
            len(query.terms) > 1 or answer.new < _WORTH_DIVIDING * answer.rows
        )
        if split.kind == "again" and query.part and not (answer.new or answer.repeats):
            split.alike += 1  # another order has shown the same rows
            split.parts = split.parts if split.alike < 2 else []
        if split.kind == "again" or is_poor or (checker and checker.reason == "lifted"):
            return
        child = tree.add(query, reason, answer)
        low, high = query.spans.get(split.input, (0, 0))
        if node and node.answer and split.kind == "range" and low < high and not node.unproven:
            # The parts of a part stand in line with the others, so that the tree stays shallow.
            calendar = site.calendar(split.input)
            smaller = splits.cut_range(site, child, calendar, splits.pieces_of(site, child))
            is_in_doubt = split.alike_part == query.part and not calendar.belief.column
            split.parts = split.parts + smaller if is_in_doubt else smaller + split.parts
            del site.plan.nodes[child.id]

    def _unanswered(self, node: Node | None, split: Split, run: Run) -> None:
        site, tree, query, answer = self._site, self._tree, run.query, run.answer
        is_turned_away = answer.ending in TURNED_AWAY
        verdict = site.beliefs.refusals.get("|".join(answer.lines))
        if is_turned_away and site.lacking(query):  # it has told us of a minimum length
            tree.add(query, "needs").share = (node.share if node else 1) * split.share_taken
        elif is_turned_away and query.part.startswith(spans.OPTIONAL):
            self._beyond_the_calendar(split, query)
        elif (
            node and is_turned_away and split.kind == "range" and self._doubt_the_dates(node, split)
        ):
            return
        elif node and is_turned_away and _is_second_way(node, split):
            self._abandon(node)  # the site does not take this input in place of the first
        elif not tree.must_be_whole(query.node):
            self._unanswered_check(split, run)
        else:
            split.counted += answer.rows
            is_last_try = run.is_retry or is_turned_away
            is_divisible = verdict != "final" and answer.ending is not Ending.FORBIDDEN
            is_divisible &= not run.was_divided  # or each level would double the requests below it
            holder = query.node
            if is_last_try and is_divisible and (site.beliefs.good or site.wanted.narrows):
                run.was_divided = True
                split.counted -= answer.rows
                holder = tree.add(query, "turned away", answer).id
            text = _why_unanswered(site.describe(query), run)
            missing = max(0, (answer.exact_total or 0) - answer.rows)
            tree.leave_gap(holder, text, is_certain=True, missing=missing, run=run)
            tree.plan.gaps[-1].awaits = holder if holder != query.node else 0

    def _unanswered_check(self, split: Split, run: Run) -> None:
        query = run.query
        if (
            run.answer.ending is Ending.FAILED
            and split.kind != "words"
            and query.part not in split.alone
        ):
            split.alone.append(query.part)  # it gets one more chance, after the others
            split.parts.append(query.part)
            split.shares.append(0) if split.kind == "prefix" else None
            split.turned_away -= 2

    def _beyond_the_calendar(self, split: Split, query: Query) -> None:
        calendar = self._site.calendar(split.input)
        _, high = query.spans[split.input]
        split.turned_away -= 1
        if (
            split.kind == "windows"
            and high < calendar.today
            and self._tree.must_be_whole(query.node)
        ):
            day = calendar.bounds.describe((high, high))
            text = f"dates up to {day} were not asked for, after a long stretch with no record"
            self._tree.leave_gap(query.node, text, is_certain=False)

    def _stop_what_is_settled(self, query: Query) -> None:
        tree, proof = self._tree, self._proof
        for node in reversed(list(tree.upwards(query.node))):
            split = node.split
            if split is None:
                continue
            if split.is_check:
                proof.check_went_on(node, split)
            elif (
                node.reason == "turned away"
                and split.turned_away > _FORGIVEN_REFUSALS + 3 * split.answered
            ):
                tree.drop_beneath(node)
                tree.plan.gaps = [
                    g
                    for g in tree.plan.gaps
                    if node.id not in g.path[1:] and not _is_of(g.run, node)
                ]
                node.split, node.tried = None, [*node.tried, *self._site.inputs.names]
            elif self._has_all(node, split):
                node.found = max(node.found, split.counted)
                proof.close_matched(node)
            else:
                continue
            return

    def _has_all(self, node: Node, split: Split) -> bool:
        """Its true total is reached, so its other parts are empty."""
        total = node.answer.exact_total if node.answer else None
        if node.answer is None or not total or total <= node.answer.rows or total % 50 == 0:
            return False
        # Unless the list was read to its end, its total may be that of the rows under a cap.
        beliefs = self._site.beliefs
        is_above_cap = beliefs.counts_beyond_cap or total > (self._site.cap or total)
        if node.answer.ending is not Ending.COMPLETE and not is_above_cap:
            return False
        # Blank dates may have stood for a default window, and then its total is not of all dates.
        if split.kind in ("range", "windows") and split.input not in node.query.spans:
            return False
        is_summed = (
            split.kind == "menu" and split.counted == total and not self._tree.has_gaps(node)
        )
        return is_summed or node.answer.new + node.new == total


def _is_second_way(node: Node, split: Split) -> bool:
    is_later = node.reason == "needs" and bool(node.found) and len(node.tried) > 1
    return is_later and not (split.answered or split.is_check or split.kind == "words")


def _is_of(run: Run | None, node: Node) -> bool:
    return run is not None and run.query.node == node.id


def _size(answer: Answer) -> int:
    return -1 if answer.says_capped and not answer.counts_more else answer.size


def _are_apart(split: Split, one: str, other: str) -> bool:
    if split.kind not in ("range", "windows"):
        return one != other
    (low, high), (start, end) = spans.span_of(one), spans.span_of(other)
    return high < start or end < low


def _why_unanswered(what: str, run: Run) -> str:
    answer = run.answer
    if answer.ending is Ending.FORBIDDEN:
        return f"robots.txt forbids {'a page of ' * bool(answer.pages)}{what}"
    if answer.ending is Ending.FAILED:
        numbers = [cursor.number for cursor in [*run.holes, run.cursor] if cursor]
        page = f"page {numbers[0]} of " if numbers and answer.pages else ""
        return f"{page}{what} failed ({answer.message})"
    verb = (
        "was refused"
        if answer.ending is Ending.REFUSED
        else "got an answer that was not understood"
    )
    return f"{what} {verb}" + f" (“{answer.message}”)" * bool(answer.message)
