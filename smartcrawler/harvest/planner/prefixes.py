"""Dividing by a box: by longer prefixes to find every record, or by a few terms to check them."""

import string
import unicodedata
from collections import Counter
from collections.abc import Sequence

from smartcrawler.harvest.planner.beliefs.alphabet import Alphabet
from smartcrawler.harvest.planner.beliefs.boxes import Matching, Syntax
from smartcrawler.harvest.planner.beliefs.known import Cells, direction, folded
from smartcrawler.harvest.planner.site import Site
from smartcrawler.harvest.query import Ending
from smartcrawler.harvest.state import Node, Split
from smartcrawler.learn.words import words

_UNLIKELY = 1e-4
_ENOUGH_PLAIN_NAMES = 1_000
"""With no accent among so many, the database is taken to have none."""
_NOT_WORTH_ASKING = 2e-5
"""A share of all records. Three letters can be combined in too many ways to ask them all."""
_RAREST_ACCENT = 4e-5
_MOST_TERMS = {Matching.START: 30, Matching.WORDS: 12}
_MOST_TERMS_OF_PROSE = 5
_ROWS_COMPARED = 500
_NAMES_EXPECTED = 3
_LARGEST_TERM = 300
"""Records, where each has to be fetched to be counted."""


def is_in_order(site: Site, syntax: Syntax, rows: Sequence[Cells], values: Sequence[str]) -> int:
    """The direction in which the rows are sorted by the box's column, if they are."""
    if syntax.matching is not Matching.START or not rows:
        return 0
    column, some = syntax.column, rows[:: len(rows) // _ROWS_COMPARED + 1]
    names = ["".join(filter(str.isalpha, folded(row.get(column, "")))) for row in some]
    way = direction([name[:4] for name in names if name[:4].isascii()], slack=0.05)
    way = way or direction(names, slack=0.1)
    # "Lee, Zoe" may stand before "Lee, Amy".
    firsts = (words(folded(row.get(column, "")))[:1] for row in some)
    way = way or direction([first for first in firsts if first], slack=0.1)
    return 0 if way and site.known.is_grouped(rows, values) else way


def by_prefix(site: Site, node: Node, syntax: Syntax) -> Split:
    stem, split = node.query.texts.get(syntax.name, ""), Split("prefix", syntax.name)
    answer = node.answer
    rows = site.known.rows_of(answer.number) if answer else []
    following = [_following(syntax, row, stem) for row in rows]
    letters = [letter for letter in following if letter and letter in string.ascii_lowercase]
    is_paged = answer is not None and answer.ending is Ending.COMPLETE and node.reason == "cut"
    in_order = is_in_order(site, syntax, rows, list(node.query.values.values())) > 0
    if is_paged and in_order and letters and letters == sorted(letters):
        # Whatever comes before the last row has been shown, a name that is just the stem included.
        split.done = [stem + early for early in string.ascii_lowercase if early < letters[-1]]
        split.counted = following.count("") + sum(letter < letters[-1] for letter in letters)
    elif stem and any(_following(syntax, row, stem) == "" for row in site.known.sample + rows):
        split.covers = False
    elif len(stem) > 1 and answer and answer.ending is Ending.FAILED:
        split.covers = False  # a name that is just the stem may be what the site fails on
    split.covers &= syntax.matching in (Matching.START, Matching.WORD_START) or not stem
    rank(site, node, split)
    return split


def _following(syntax: Syntax, row: Cells, stem: str) -> str | None:
    """What has to be added to the stem to ask for this row. A site trims a space at the end."""
    value = row.get(syntax.column, "")
    value = folded(value) if syntax.belief.folds_accents else value.lower()
    if stem and syntax.matching is Matching.WORD_START and not value.startswith(stem):
        value = value[value.find(f" {stem}") + 1 :]
    if not value.startswith(stem):
        return None
    rest = value[len(stem) :]
    return rest[: len(rest) - len(rest.lstrip()) + 1]


def rank(site: Site, node: Node, split: Split) -> None:
    """Lists the parts not yet asked, the likeliest first, by all that is known now."""
    syntax, alphabet = site.syntax(split.input), site.alphabet
    stem = node.query.texts.get(syntax.name, "")
    own = site.known.rows_of(node.answer.number) if node.answer else []
    seen = Counter(filter(None, (_following(syntax, row, stem) for row in own + site.known.sample)))
    is_code = bool(seen) and not any(letter.isalpha() for letter in seen)
    odds = {} if is_code and stem else alphabet.next_letters(stem)
    if any(map(str.isdigit, seen)) or not (stem or syntax.box.wants_name):
        odds |= dict.fromkeys(string.digits, _UNLIKELY)
    is_inside = syntax.matching in (Matching.INSIDE, Matching.UNSEEN)
    if is_inside:  # a name with an accent has plain letters too, and most have a vowel
        odds = {c: p + (c in "aeiou") for c, p in odds.items() if c.isascii() or not _is_latin(c)}
    elif not is_code:
        # No list of accents is sure to be whole, but that of the first letters comes near.
        is_first, unusual = not stem and syntax.min_length == 1, alphabet.unusual
        is_open = is_first or bool(unusual) or (bool(stem) and syntax.belief.folds_accents)
        odds = (alphabet.accents(odds) if is_open else {}) | odds
        is_plain = not unusual and site.state.known >= _ENOUGH_PLAIN_NAMES
        is_asked = is_first or (syntax.belief.folds_accents and len(stem) + 1 >= syntax.min_length)
        split.may_miss = not (is_plain or is_asked)
        if is_plain and stem:
            odds = {letter: share for letter, share in odds.items() if letter.isascii()}
    if syntax.belief.folds_accents:
        odds = {letter: share for letter, share in odds.items() if folded(letter) == letter}
    trust = 0.5 * seen.total() / (seen.total() + 20) if own else 0.0
    shares = {
        stem + letter: (1 - trust) * odds.get(letter, _UNLIKELY)
        + trust * seen[letter] / (seen.total() or 1)
        for letter in sorted(odds.keys() | (() if is_inside else seen.keys()))
    }
    done, least = set(split.done), _NOT_WORTH_ASKING / node.share if syntax.min_length > 2 else 0
    # Accents can be combined in too many ways as well. One that is known to follow is asked for.
    is_listed = not stem and syntax.min_length == 1
    rarest = (
        0 if is_listed or syntax.belief.folds_accents else _RAREST_ACCENT / _share_of(site, node)
    )
    waiting = [
        part
        for part in sorted(shares, key=lambda part: -shares[part])
        if part not in done and shares[part] >= least
        if part.isascii() or shares[part] >= rarest or part[len(stem) :] in seen
    ]
    split.parts, split.shares = waiting, [round(shares[prefix], 6) for prefix in waiting]
    split.ranked_at = site.state.known


def _share_of(site: Site, node: Node) -> float:
    """Of all records. What was too long to be shown has at least a part of them."""
    if node.answer is None:
        return max(node.share, 1e-9)
    return max(node.answer.size, 1) / max(site.state.known, node.answer.size, 1)


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def by_terms(site: Site, node: Node, syntax: Syntax) -> Split | None:
    """Few terms that between them match most known rows, beginning with the last row."""
    rows, matching = site.rows_under(node), syntax.matching
    stem = node.query.texts.get(syntax.name, "")
    column = syntax.column
    is_counted = node.answer is not None and node.answer.exact_total is not None
    length = max(syntax.min_length, len(stem) + 1)
    length += not is_counted and len(rows) > 20 * _LARGEST_TERM
    holders: dict[str, set[int]] = {}
    for at, row in enumerate(rows):
        for term in _terms(syntax, matching, column, row, stem, length):
            holders.setdefault(term, set()).add(at)
    is_prose = site.known.is_prose
    largest = (
        0.9 * len(rows) if is_counted and not is_prose else min(0.9 * len(rows), _LARGEST_TERM)
    )
    largest = min(largest, 2 * site.beliefs.page_size) if is_prose else largest
    holders = {term: held for term, held in holders.items() if len(held) <= max(1, largest)}
    most = _MOST_TERMS_OF_PROSE if is_prose else _MOST_TERMS.get(matching, 15)
    split = Split("terms", syntax.name, _cover(holders, len(rows) - 1, most), covers=False)
    way = 0 if node.unproven else is_in_order(site, syntax, rows, list(node.query.values.values()))
    if way and split.parts and len(last := split.parts[0]) == len(stem) + 1 and last[-1].isascii():
        # A cap can have cut off only what comes after the last row.
        later = (stem + c for c in string.ascii_lowercase[::way] if (c > last[-1]) == (way > 0))
        accents = [stem + letter for letter in site.alphabet.unusual[:8] if not stem]
        split.parts, split.covers = list(dict.fromkeys([last, *later, *accents])), True
    elif split.parts and matching is Matching.START and length == 1 and not node.unproven:
        split.parts[1:1] = _absent_letters(syntax, rows)
    return split if split.parts else None


def _absent_letters(syntax: Syntax, rows: Sequence[Cells]) -> list[str]:
    """Common first letters that no row has, as when a list is cut in an order that is not seen."""
    odds = Alphabet(()).next_letters("")
    present = {_following(syntax, row, "") for row in rows}
    likely = (letter for letter in odds if odds[letter] * len(rows) >= _NAMES_EXPECTED)
    return sorted(set(likely) - present, key=lambda letter: (-odds[letter], letter))[:2]


def _terms(
    syntax: Syntax, matching: Matching, column: str, row: Cells, stem: str, length: int
) -> set[str]:
    if matching is Matching.START:
        value = row.get(column, "").lower()
        term = value[:length]
        return {term} if len(term.strip()) == length and value.startswith(stem) else set()
    columns = syntax.belief.columns or list(row)
    found = {word for name in columns for word in words(row.get(name, ""))[:50] if word.isalpha()}
    if matching is Matching.WORDS:
        return {word for word in found if len(word) >= max(3, syntax.min_length)}
    length = max(length, 2) if matching is Matching.INSIDE else length
    return {word[:length] for word in found if len(word) >= length}


def _cover(holders: dict[str, set[int]], last: int, most: int) -> list[str]:
    chosen: list[str] = []
    covered: set[int] = set()
    candidates = sorted(
        holders, key=lambda term: (last not in holders[term], -len(holders[term]), term)
    )
    candidates = candidates[:500]
    while candidates and len(chosen) < most:
        best = max(candidates, key=lambda t: len(holders[t] - covered)) if chosen else candidates[0]
        if not holders[best] - covered:
            break
        chosen.append(best)
        covered |= holders[best]
    return chosen
