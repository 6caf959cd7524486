"""Which control leads to the next page.

No one sign is enough: "Next" also turns carousels, and numbers also fill calendars. So each
control earns points for what it says, where it stands and where it leads, and controls that lead
to one address support each other.
"""

import re
from collections.abc import Set
from heapq import nlargest
from operator import itemgetter
from urllib.parse import parse_qsl, unquote

from smartcrawler.page.forms.names import own_name, words_of
from smartcrawler.page.pager import patterns as words
from smartcrawler.page.pager.clickables import Clickable
from smartcrawler.page.pager.numbers import Step, step_from_current
from smartcrawler.page.tree import enclosing, short_attribute
from smartcrawler.urls import canonical, path_of, registered_domain

Candidate = tuple[float, Step | None, Clickable]

_MAX_CANDIDATES = 100
_ENOUGH = 4
_SAYS_NEXT = 4
_STEP_POINTS = {Step.IN_A_RUN: 4.0, Step.AFTER_CURRENT: 3.0, Step.BY_COUNT: 2.0}
_POSITION = re.compile(
    rf"[?&;](?!\w*per_?page|from=\D){words.POSITION_NAME}=([^&;]+)"
    r"|[/_-](?:page|pagina|seite|pg|p|index|list|offset|start)[/_:=-]?(\d{1,5})(?=[/.?_-]|$)"
)
_PAGE_PARAMETER = re.compile(r"[?&/](?:page|paged|pagina|pg|p(?==))[=/-](\d{1,5})(?=[&/?]|$)")
_SHOWS_ALL = re.compile(r"[?&](?:limit|\w*size|\w*page|show)=all\b", re.I)
_LONG_NUMBER = re.compile(r"\d{5,}")
_LETTERS = re.compile(r"^[\x00-\u024f]*[a-z]{2}[\x00-\u024f]*$")
_SAYS_MORE = re.compile(r"ne?xt|title=|label=|alt=|hx-trigger")
_NO_OFFSET = re.compile(rf"\w*id|{words.SIZE_NAME.pattern}")
_PUNCTUATION = re.compile(r"[\W_]+")


def next_controls(
    clickables: list[Clickable], url: str, number: int | None = None
) -> list[Clickable]:
    """The controls that turn the page, surest first. `number` is this page's, if it is known."""
    if number is None:
        stated = _PAGE_PARAMETER.search(url)
        number = int(stated[1]) if stated else 1
    return surest(next_candidates(clickables, url, number), url)


def next_candidates(clickables: list[Clickable], url: str, number: int) -> list[Candidate]:
    """The controls whose wording, or place among page numbers, is any sign at all."""
    by_node = {clickable.node.mem_id: clickable for clickable in clickables}
    backward = {
        c.url for c in clickables if "prev" in short_attribute(c.node, "rel").lower() and c.url
    }
    candidates: list[Candidate] = []
    for clickable in clickables:
        step = step_from_current(clickable, by_node, url, number)
        if step is None and _is_plainly_other(clickable):
            continue
        points = _STEP_POINTS[step] if step else _wording_points(clickable)
        leads_back = 0 < points < _SAYS_NEXT and clickable.url in backward
        if points and not leads_back and _may_lead_on(clickable, url, number):
            candidates.append((points, step, clickable))
    return candidates


def surest(
    candidates: list[Candidate], url: str, offsets: Set[str] = frozenset()
) -> list[Clickable]:
    """`offsets` are the values by which an address would ask for the next page's first row."""
    scored = [
        (points + _setting_points(clickable, url, offsets), step, clickable)
        for points, step, clickable in nlargest(_MAX_CANDIDATES, candidates, key=itemgetter(0))
    ]
    numbered = {c.url for _, step, c in scored if step and c.url}
    declared = {c.url for _, _, c in scored if c.node.tag == "link" and c.url}
    ranked = [
        (points + 3 * (c.url in numbered and not step) + 2 * _echoes(c, declared), c)
        for points, step, c in scored
    ]
    ranked.sort(key=itemgetter(0), reverse=True)
    return [clickable for points, clickable in ranked if points >= _ENOUGH]


def _echoes(clickable: Clickable, declared: set[str]) -> bool:
    """It leads where the page's head says that the next page is."""
    return clickable.url in declared and clickable.node.tag != "link"


def in_pager(clickable: Clickable) -> bool:
    return bool(words.MARKUP_PAGER.search(_surroundings(clickable)))


def _is_plainly_other(clickable: Clickable) -> bool:
    """A quick way past the links of records and menus, which are most of a page's."""
    face, parent = clickable.face, clickable.node.parent
    if not _LETTERS.search(face) or words.MENTIONS_NEXT.search(face) or words.MORE.match(face):
        return False
    around = parent.attributes.values() if parent else ()
    markup = f"{clickable.node.html} {' '.join(filter(None, around))}".lower()
    return not (_SAYS_MORE.search(markup) or words.ARROW.fullmatch(face))


def _wording_points(clickable: Clickable) -> float:
    said = [_PUNCTUATION.sub(" ", text).strip() for text in (clickable.face, *clickable.captions)]
    # Under a row of dots, "Next pages" opens the next window of numbers and skips this one's.
    if words.ELLIPSIS.fullmatch(clickable.face):
        return 0
    if any(words.NEXT.fullmatch(text) for text in said):
        return _SAYS_NEXT + 0.5 * bool(said[0])
    if any(words.NOT_NEXT.search(text) for text in said) or said[0].isdigit():
        return 0
    markup = clickable.markup_words()
    if words.MARKUP_NEXT.search(markup):
        # With a title on it, it leads to the next article rather than the next page of a list.
        return 3 if len(said[0].split()) <= 2 else 1
    if words.NOT_NEXT.search(markup):
        return 0
    if words.ARROW.fullmatch(clickable.face.strip("[]() ")):
        return 3
    if words.MORE.fullmatch(said[0]):
        # A plain "more" just beats a double arrow, which may as well lead to the last page.
        return 3 if words.MARKUP_MORE.search(f"{said[0]} {markup}") else 2.25
    is_icon = not said[0] and words.MARKUP_RIGHT.search(markup)
    on_scroll = re.search("revealed|intersect", short_attribute(clickable.node, "hx-trigger"))
    if is_icon or on_scroll or words.DOUBLE_ARROW.fullmatch(clickable.face.strip("[]() ")):
        return 2
    return 1 if words.MENTIONS_NEXT.search(said[0]) else 0


def _setting_points(clickable: Clickable, url: str, offsets: Set[str]) -> float:
    surroundings = _surroundings(clickable)
    moves = _changes_position(clickable, url) or _asks_for(offsets, clickable, url)
    points = 2.0 * moves
    if words.MARKUP_PAGER.search(surroundings):
        points += 1 if clickable.url and not moves and not clickable.face.isdigit() else 1.5
    elif not moves and _is_another_item(clickable.url, url):
        points -= 2
    if words.MARKUP_WIDGET.search(surroundings):
        points -= 2 if moves else 4
    return points


def _asks_for(offsets: Set[str], clickable: Clickable, url: str) -> bool:
    if not (offsets and clickable.url):
        return False
    asked, here = (set(parse_qsl(one.partition("?")[2])) for one in (clickable.url, url))
    changed = ((name.lower(), value) for name, value in asked - here)
    return any(value in offsets and not _NO_OFFSET.fullmatch(name) for name, value in changed)


def _is_another_item(target: str | None, url: str) -> bool:
    """From /entry/48213 to /entry/48377 is a step to the next article, not through a list."""
    here, there = path_of(url), path_of(target or url)
    return here != there and _LONG_NUMBER.sub("", here) == _LONG_NUMBER.sub("", there)


def _changes_position(clickable: Clickable, url: str) -> bool:
    if clickable.url:
        return bool(_positions(clickable.url) - _positions(url))
    if clickable.post_back:
        return clickable.post_back[1].startswith("Page$") or _names_next(clickable.post_back[0])
    if short_attribute(clickable.node, "data-page").isdecimal():
        return True
    if (submission := clickable.click.submission) and any(
        _names_next(name) for name, value in submission.adds if name == value
    ):
        return True
    if not clickable.submits:
        return bool(re.search(r"pag\w*\W{1,3}\d", clickable.script, re.I))
    if _names_next(short_attribute(clickable.node, "name")):
        return True
    # A small form of hidden fields, or a button that carries the position itself.
    fields = [n for parent in enclosing(clickable.node, 2) for n in parent.css("[type=hidden i]")]
    names = (short_attribute(node, "name").lower() for node in (clickable.node, *fields[:30]))
    return any(re.fullmatch(words.POSITION_NAME, name) for name in names)


def _names_next(name: str) -> bool:
    return bool(words.MARKUP_NEXT.search(words_of(own_name(name))))


def _positions(url: str) -> set[str]:
    return {found[0].lstrip("?&;") for found in _POSITION.finditer(unquote(url).lower())}


def _may_lead_on(clickable: Clickable, url: str, number: int) -> bool:
    if clickable.disabled:
        return False
    if clickable.url is None:
        # Its handler may be attached from elsewhere.
        return clickable.submits or bool(clickable.script) or _looks_live(clickable)
    if canonical(clickable.url) == canonical(url):
        # A server that keeps the position in the session offers one address on every page.
        values = [value.lower() for _, value in parse_qsl(url.partition("?")[2])]
        is_a_step = number > 1 and len(values) == 1 and values[0].isalpha()
        return "next" in values or is_a_step
    if _SHOWS_ALL.search(clickable.url) and not _SHOWS_ALL.search(url):
        return False
    return registered_domain(clickable.url) == registered_domain(url)


def _looks_live(clickable: Clickable) -> bool:
    """An anchor with no attributes of its own is how many pagers show a dead "Next"."""
    own = clickable.node.attrs
    return clickable.node.tag != "a" or any(k in ("href", "name") or k[:5] == "data-" for k in own)


def _surroundings(clickable: Clickable) -> str:
    nodes = (clickable.node, *enclosing(clickable.node, 5))
    names = (short_attribute(node, key) for node in nodes for key in ("class", "id", "aria-label"))
    return words_of(" ".join((*names, *(clickable.post_back or ()))))
