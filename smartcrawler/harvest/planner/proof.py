"""What a finished split shows of its query, and the attempts to refute that a table is whole."""

from dataclasses import replace

from smartcrawler.harvest.planner.beliefs.boxes import Matching
from smartcrawler.harvest.planner.site import Site
from smartcrawler.harvest.planner.splits import ENOUGH_VOUCHED
from smartcrawler.harvest.planner.tree import Tree
from smartcrawler.harvest.query import UNANSWERED, Answer, Ending, Query
from smartcrawler.harvest.state import Node, Split

SHORTEST_CAP = 5
_MOST_SUSPECTS, _SUSPECTS_CHECKED = 200, 3
_MOST_WITNESSES, _ROWS_WITNESSED = 8, 100
_MOST_QUERIES_OF_A_CHECK = 120
_FEW_CHOICES = 10
_FEW_VOUCHED = 60
"""A check that met under half as many records, or half of all, has shown nothing."""
_UNUSUAL_LETTERS = "it was asked by the first letters of “{}”, and some may be unusual ones"
_SHORT_LIST, LONG_LIST = 50, 1_000
_REQUESTS_FOR_A_LONG_LIST, _REQUESTS_FOR_A_ROUND_ONE = 3, 10
"""A cap that high is nearly always a round number, and hides so much that few searches show it."""


class Proof:
    def __init__(self, site: Site) -> None:
        self._site = site

    @property
    def _tree(self) -> Tree:
        return Tree(self._site.plan)

    def note_whole(self, query: Query, answer: Answer) -> None:
        plan = self._site.plan
        if answer.rows + answer.repeats >= max(SHORTEST_CAP, self._site.beliefs.longest):
            plan.suspects = [*plan.suspects[: _MOST_SUSPECTS - 1], (query, answer)]
        self._note_witness(query, answer)

    def _note_witness(self, query: Query, answer: Answer) -> None:
        plan = self._site.plan
        ranked = sorted(
            [*plan.witnesses, (query, answer)], key=lambda one: (len(one[0].spans), -one[1].rows)
        )
        plan.witnesses = ranked[:_MOST_WITNESSES]

    # A split that was to find records

    def split_ended(self, node: Node, split: Split) -> None:
        """Closes the node, or leaves it to be divided or checked in another way."""
        tree, node.split = self._tree, None
        shown = node.answer.rows if node.answer else 0
        met = max(node.found, shown, self._fewest_held_back(node))
        if self._is_disjoint(split):
            node.found = max(node.found, split.counted)
        if self.is_matched(node):
            self.close_matched(node)
        elif split.kind in ("given", "choice") or not tree.must_be_whole(node.id):
            tree.close(node)
        elif split.kind in ("again", "words", "terms") or not (split.answered or split.counted):
            self._go_on_or_give_up(node, split)
        elif tree.has_gaps(node) and split.kind == "prefix" and self._is_inside(split):
            tree.close_gaps(node)  # what one letter hides, another has mostly shown
        elif tree.has_gaps(node):  # each was tried in every other way where it lies
            is_avoidable = split.kind == "menu" and node.reason == "cut"
            if not (is_avoidable and tree.set_failures_aside(node)):
                tree.close(node)
        elif self._is_short(node) or (self._is_disjoint(split) and split.counted < met):
            self._leaks(split.input)
        elif split.covers and split.input not in self._site.beliefs.leaky:
            self._covered(node, split)

    def _fewest_held_back(self, node: Node) -> int:
        """What was too long to show is longer than all that has been shown."""
        is_held_back = node.answer is not None and node.answer.ending is Ending.CAPPED
        return (self._site.beliefs.longest + 1) * (is_held_back and node.reason == "cut")

    def _go_on_or_give_up(self, node: Node, split: Split) -> None:
        """A way that was never answered says nothing of its parts, and a later one may do."""
        if node.reason == "needs" and split.kind != "words" and self._tree.has_gaps(node):
            self._tree.close(node)
        else:
            self._tree.close_gaps(node)

    def _leaks(self, name: str) -> None:
        if name not in self._site.beliefs.leaky and name not in self._site.beliefs.boxes:
            self._site.beliefs.leaky.append(name)

    def _is_inside(self, split: Split) -> bool:
        return self._site.syntax(split.input).matching in (Matching.INSIDE, Matching.UNSEEN)

    def _is_disjoint(self, split: Split) -> bool:
        if split.kind == "prefix":
            return self._site.syntax(split.input).matching is Matching.START
        if split.kind == "range":
            bounds = self._site.inputs.range(split.input)
            return bounds.is_time or bounds.is_bounded
        return split.kind in ("menu", "windows", "choice", "given")

    def _true_total(self, node: Node) -> int | None:
        """A total that is just the number of rows shown may be the cap."""
        answer = node.answer
        total = answer.exact_total if answer else None
        return total if answer and total and total > answer.rows else None

    def is_matched(self, node: Node) -> bool:
        return node.found == self._true_total(node)

    def _is_short(self, node: Node) -> bool:
        return node.found < (self._true_total(node) or 0)

    def close_matched(self, node: Node) -> None:
        if node.answer and node.answer.new + node.new == node.found:  # not just accounted for
            self._tree.close_gaps(node)
        if node.answer and node.answer.rows and self._tree.must_be_whole(node.parent):
            self._note_witness(node.query, node.answer)
        self._resolved(node)

    def _resolved(self, node: Node) -> None:
        answer, plan = node.answer, self._site.plan
        plan.gaps = [gap for gap in plan.gaps if gap.awaits != node.id]
        if answer and node.reason == "turned away" and answer.lines and node.found:
            self._site.beliefs.refusals["|".join(answer.lines)] = "too many"
        self._tree.close(node)

    def _covered(self, node: Node, split: Split) -> None:
        """A menu or a range misses the records whose value is blank, so another input checks."""
        is_inner = split.input in node.query.spans
        is_alphabet = split.kind == "prefix" and not split.may_miss
        is_alphabet &= split.input not in node.query.texts
        is_seen = node.reason == "unstable" and node.found == (
            node.answer.rows + node.answer.repeats if node.answer else 0
        )
        vouched = self._site.plan.vouched.get(split.input, 0)
        is_wanted = self._site.dated is not None and split.input == self._site.dated.name
        if is_inner or is_wanted or is_alphabet or is_seen or vouched >= ENOUGH_VOUCHED:
            if split.may_miss and not is_seen:
                self._leave_doubt(node, split.input)
            self._resolved(node)
        else:
            node.unproven = split.input
            node.needs_vouching = split.may_miss or (
                split.kind == "menu" and not self._is_demanded(node, split.input)
            )

    def _is_demanded(self, node: Node, name: str) -> bool:
        """A menu that can be left open may have been refused for its many hits, in any words."""
        site, menu = self._site, self._site.inputs.menu(name)
        said = " ".join(site.plan.openings.values()).lower()
        is_alone = len(site.inputs.names) - len(site.forced_menus) == 1
        is_asked_for = menu.is_required or menu.label.lower() in said
        return node.reason == "needs" and (is_asked_for or not is_alone)

    def _leave_doubt(self, node: Node, name: str) -> None:
        label = self._site.inputs.label(name)
        text = f"it was divided by “{label}”, and some records may have none"
        if name in self._site.beliefs.boxes:
            text = _UNUSUAL_LETTERS.format(label)
        gaps = self._site.plan.gaps
        if not any(gap.text == text and node.parent in gap.path[:2] for gap in gaps[-20:]):
            self._tree.leave_gap(node.parent, text, is_certain=False)

    def no_way_left(self, node: Node) -> None:
        tree, answer = self._tree, node.answer
        if node.unproven:
            if node.needs_vouching and not node.checks:
                self._leave_doubt(node, node.unproven)
            self._resolved(node)
            return
        if node.reason == "doubted":
            self._unchecked(node)
        elif tree.must_be_whole(node.parent) and all(g.awaits != node.id for g in tree.plan.gaps):
            self._leave_gap(node)
        if answer and node.reason == "turned away" and answer.lines:
            self._site.beliefs.refusals.setdefault("|".join(answer.lines), "final")
        tree.close(node)

    def _leave_gap(self, node: Node) -> None:
        site, tree, answer = self._site, self._tree, node.answer
        what, total = site.describe(node.query), self._true_total(node)
        if node.reason == "lifted":
            label = site.inputs.label(node.query.input)
            text = f"“{label}” could not be set, and may hide records while it is blank"
            tree.leave_gap(node.id, text, is_certain=False)
            site.plan.gaps[-1].unlifted = node.query.input
            site.plan.was_hindered |= node.is_hindered
        elif answer is None:
            tree.leave_gap(node.id, self._unswept(node), is_certain=False)
        elif answer.ending in UNANSWERED:
            return  # its gap is there already
        elif total and total > max(node.found, answer.rows):
            found = max(node.found, answer.rows)
            text = f"the site counts {total:,} for {what}, and no search showed more than {found:,}"
            tree.leave_gap(node.id, text, is_certain=True, missing=total - found)
        else:
            text, is_certain = _why_cut(what, node, answer)
            tree.leave_gap(node.id, text, is_certain=is_certain, missing=int(is_certain))

    def _unswept(self, node: Node) -> str:
        site = self._site
        name = (node.tried or [site.lacking(node.query)])[0].lstrip("~")
        label = site.inputs.label(name)
        if name not in site.beliefs.boxes:
            return f"the site needs “{label}”, and some records may have none"
        if not site.syntax(name).belief.wildcard and site.syntax(name).matching in (
            Matching.START,
            Matching.WORD_START,
        ):
            return _UNUSUAL_LETTERS.format(label)
        return f"the site answers only words in “{label}”, and no list of words finds everything"

    # A split that was to find nothing new

    def has_checked_enough(self, node: Node) -> bool:
        rows = node.answer.rows if node.answer and node.reason == "doubted" else 0
        is_round = rows % 50 in (0, 1, 49) or rows.bit_count() == 1
        most = _REQUESTS_FOR_A_ROUND_ONE if is_round else _REQUESTS_FOR_A_LONG_LIST
        return rows >= LONG_LIST and node.spent >= most

    def note_probe(self, query: Query, answer: Answer) -> None:
        """A probe that gives only known records is a narrower search like any other."""
        node = self._site.plan.nodes.get(query.node)
        if node and node.answer and node.reason == "doubted":
            node.spent += max(1, answer.pages)
            is_narrower = answer.ending is Ending.COMPLETE and answer.rows < node.answer.rows
            node.checks += is_narrower and node.answer.rows >= LONG_LIST
            self._site.plan.checks += is_narrower

    def check_went_on(self, node: Node, split: Split) -> None:
        # Letters inside a name overlap, and first letters have to be gone through to the last.
        enough = min(self._size(node) * (3 if split.kind == "prefix" else 1), ENOUGH_VOUCHED)
        is_tail_done = not split.covers or split.kind != "terms" or not split.parts
        is_enough = split.counted >= enough and split.answered > 1 and is_tail_done
        # Both halves of a range are asked, since either may hold what a default window hides.
        is_enough &= split.kind != "range" or split.asked > 1
        is_enough &= split.kind != "windows" or not split.parts
        # With every known row accounted for, the choices that are left hold only unknown ones.
        is_all_met = split.kind == "menu" and split.counted >= self._size(node)
        is_enough &= not (is_all_met and 0 < len(split.parts) <= _FEW_CHOICES)
        is_useless = split.turned_away > 1 + 3 * split.answered
        is_enough |= self.has_checked_enough(node)
        if is_enough or is_useless or split.asked > _MOST_QUERIES_OF_A_CHECK:
            self._tree.drop_beneath(node)
            split.parts, split.shares = [], []

    def _size(self, node: Node) -> int:
        return max(node.found, node.answer.size if node.answer else 0)

    def check_ended(self, node: Node, split: Split) -> None:
        plan, node.split = self._site.plan, None
        enough = min(self._size(node), ENOUGH_VOUCHED) * (0.85 if split.kind == "terms" else 1)
        is_aimed = split.kind == "terms" and (split.covers or self._site.known.is_prose)
        is_aimed |= split.kind == "prefix"
        if node.unproven and split.kind == "terms" and 2 * split.counted < ENOUGH_VOUCHED:
            # Known names find a record with a blank only if it has a namesake.
            is_menu = any(menu.name == node.unproven for menu in self._site.inputs.menus)
            node.needs_vouching |= is_menu and split.counted > 0
            return
        is_whole = (
            split.answered > 0 and not split.turned_away and (is_aimed or node.reason == "lifted")
        )
        is_telling = is_whole or 2 * split.counted >= min(enough, _FEW_VOUCHED)
        if self._meets_only_namesakes(node, split):
            # It still counts beside single letters, which may turn out to match every row.
            syntax = self._site.syntax(split.input)
            is_telling &= syntax.takes_stems and syntax.min_length == 1
        node.checks += split.answered * is_telling
        if split.kind in ("range", "windows") and split.answered and not split.turned_away:
            number = node.answer.number if node.answer else 0
            plan.lifts = (
                [lift for lift in plan.lifts or () if lift != (split.input, number)]
                if plan.lifts
                else plan.lifts
            )
        is_met = split.answered and split.counted >= enough
        if is_whole or (is_met and not self._meets_only_namesakes(node, split)):
            plan.vouched[node.unproven] = plan.vouched.get(node.unproven, 0) + split.counted
            self._resolved(node)

    def _meets_only_namesakes(self, node: Node, split: Split) -> bool:
        """Terms from the rows that were shown may miss the few that a likely cap has cut off."""
        site, answer = self._site, node.answer
        if split.kind != "terms" or split.covers or site.known.is_prose:
            return False
        syntax = site.syntax(split.input)
        if answer and node.reason == "doubted" and syntax.takes_stems and answer.rows < LONG_LIST:
            # Single letters are asked instead. Without them, only a lone page stays in doubt.
            return _is_round(answer) and (syntax.min_length == 1 or answer.pages == 1)
        return syntax.matching is Matching.WORDS and bool(site.plan.suspects)

    def _unchecked(self, node: Node) -> None:
        """No input has confirmed all of it. That is held against it only if it looks like a cap."""
        answer, plan = node.answer, self._site.plan
        assert answer is not None
        is_round = _is_round(answer)
        recurs = bool(plan.suspects)
        has_failed = node.is_hindered and not answer.exact_total
        if not node.checks and (is_round or recurs or has_failed or answer.total_kind == "rounded"):
            text = (
                f"{self._site.describe(node.query)} gave {answer.rows:,} records, and no narrower "
                "search could show that the site does not stop at that number"
            )
            self._tree.leave_gap(node.id, text, is_certain=False)
            plan.was_hindered |= node.is_hindered

    def refuted(self, node: Node, split: Split) -> None:
        """A check has found a new record, or more than the site will show."""
        site, tree, beliefs = self._site, self._tree, self._site.beliefs
        tree.drop_beneath(node)
        node.split = None
        node.tried.remove(split.input)
        length = node.answer.rows if node.answer else 0
        is_window = split.kind in ("range", "windows") and site.inputs.range(split.input).is_time
        is_window &= split.input not in node.query.spans and split.input not in site.plan.lifted
        if node.reason == "lifted":
            self._lift(node, split)
        elif is_window and node.reason == "doubted":
            # A cap, or blank dates that stand for the latest ones. Dates that are set will tell.
            beliefs.cap = length if length >= beliefs.longest else beliefs.cap
            self._lift(node, split)
        elif node.unproven:
            self._leaks(node.unproven)
            node.unproven = ""
        else:
            node.reason, node.tried = "cut", []
            node.prefers = split.input
            beliefs.cap = length if length >= beliefs.longest else beliefs.cap
            for query, answer in site.plan.suspects:
                tree.add(replace(query, node=0), "cut", answer)
            site.plan.suspects, site.plan.stated = [], None
            site.plan.witnesses = [w for w in site.plan.witnesses if w[1].rows < length]
            site.plan.lifts = None

    def _lift(self, node: Node, split: Split) -> None:
        """Begin again, without the filter."""
        site, name = self._site, split.input
        beliefs, needs = site.beliefs, site.beliefs.needs or []
        if split.kind == "menu":
            beliefs.widening[name] = next(
                value
                for value in site.inputs.menu(name).choices
                if value != node.query.values[name]
            )
        else:
            beliefs.widening.pop(name, None)
            beliefs.needs = [name, *needs]
        site.plan.lifted.append(name)
        site.begin_again()

    def begin_a_check(self) -> bool:
        """Once every part is answered. Returns False if nothing is left to doubt."""
        plan, beliefs = self._site.plan, self._site.beliefs
        if plan.lifts is None:
            plan.lifts = self._lifts()
        is_cap_known = beliefs.announces_cap or beliefs.counts_beyond_cap
        if plan.suspects and not is_cap_known and plan.doubted < _SUSPECTS_CHECKED:
            query, answer = plan.suspects.pop(0)
            plan.doubted += 1
            self._tree.add(replace(query, node=0), "doubted", answer)
            return True
        if not plan.lifts:
            return False
        name, number = plan.lifts.pop(0)
        query, answer = next(one for one in plan.witnesses if one[1].number == number)
        if not any(gap.unlifted == name for gap in plan.gaps):
            self._tree.add(replace(query, node=0, input=name), "lifted", answer)
        return True

    def _lifts(self) -> list[tuple[str, int]]:
        """A tick in its other state, dates in place of blanks, and words in place of a wildcard."""
        site, lifts = self._site, []
        names = [menu.name for menu in site.inputs.menus if menu.is_tick]
        names += [bounds.name for bounds in site.inputs.ranges if bounds.is_time]
        names += [box.name for box in site.inputs.boxes if box.name in site.beliefs.widening]
        for name in (name for name in names if name not in site.plan.lifted):
            rows = 0
            for query, answer in site.plan.witnesses:
                is_open = (
                    name not in query.fixed and name not in query.spans and name not in query.texts
                )
                if is_open and rows < _ROWS_WITNESSED and name not in site.wanted.values:
                    lifts.append((name, answer.number))
                    rows += answer.rows
        return lifts


def _is_round(answer: Answer) -> bool:
    """A site that counts its hits is believed more, unless they just fill its one page."""
    is_one_page = answer.pages == 1 and answer.rows < _SHORT_LIST
    return answer.rows % (50 if answer.exact_total and not is_one_page else 5) == 0


def _why_cut(what: str, node: Node, answer: Answer) -> tuple[str, bool]:
    """And whether it is certain that records are missing."""
    is_all = node.found <= answer.rows or (answer.ending is Ending.CAPPED and not node.tried)
    if answer.ending is Ending.CUT_SHORT:
        return f"page {answer.pages + 1} of {what} could not be reached", is_all
    if answer.repeats:
        return f"the pages of {what} repeat some rows, so others may have been skipped", False
    if not answer.rows:
        return f"the site has too many records for {what} to show any", not node.found
    if answer.says_capped or answer.counts_more:
        shown = max(answer.rows, node.found) if is_all else answer.rows
        return f"{what} has more than the {shown:,} that the site shows", is_all
    return f"{what} gave {answer.rows:,} records, which is where the site stops", False
