"""Labels: `Year: 1987`, a term and its definition, a heading cell and the cell beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.nodes import HEADINGS, TEXT, Node, first_text

MAX_LABEL = 60
_LABEL = re.compile(r"[^\W\d_][^:：;|<>]*")
_A_REFERENCE = re.compile(r"[^\W\d]\d{3}|(?:\d\D*){5}")
_MAX_WORDS = 7
_AT_THE_START = re.compile(r"\s*([^\W\d_][^:：,;|<>.]{0,39}\.?) ?(?::(?=\s|$)|：)")
COLONS = ":： "


@dataclass(frozen=True)
class Labels:
    """The labels of a sample, and the markup in which any other short text is a label too.

    `colons` have one after them, `bare` ones have an element to themselves, and those
    `before_figures` have neither. One that stands `above` has its value in the next block or line.
    """

    colons: tuple[str, ...] = ()
    bare: tuple[str, ...] = ()
    before_figures: tuple[str, ...] = ()
    above: tuple[str, ...] = ()
    markup: tuple[str, ...] = ()
    of_a_page: bool = False
    """The record is a whole page, on which all that looks like a label is one."""
    titles: tuple[str, ...] | None = None
    """The markup of a page's headings that differ from page to page. Any other heading is a label.
    One page does not show which they are."""

    @cached_property
    def _sets(self) -> tuple[frozenset[str], ...]:
        return tuple(map(frozenset, (self.colons, self.bare, self.markup, self.above)))

    @cached_property
    def _pattern(self) -> re.Pattern[str] | None:
        def either(labels: tuple[str, ...]) -> str:
            return "|".join(map(re.escape, sorted(labels, key=len, reverse=True))) or "(?!)"

        if not self.colons and not self.before_figures:
            return None
        return re.compile(
            rf"(?<!\w)({either(self.colons)}) ?[:：]"
            rf"|(?:^ ?|(?<=[,;|·] ))({either(self.before_figures)}) (?=(?:\w+ )?[^\s,]*\d)"
        )

    def of(self, node: Node, following: Node | None) -> str:
        """The label that an element is, if it is one."""
        colons, bare, markup, _ = self._sets
        if node.size > MAX_LABEL or not (colons or bare or self.of_a_page):
            return ""
        if not (bare or self.of_a_page or _has_colon(node.text, following)):
            return ""
        text, has_colon = label_text(node, following)
        if not text:
            return ""
        if (has_colon and text in colons) or f"{node.name}>{text}" in bare:
            return text
        if has_colon and self.of_a_page:
            return "" if is_in_a_title(node) else text
        if self.of_a_page and following and self._names_what_follows(node, following):
            return text
        return text if markup_of(node, has_colon) in markup else ""

    def _names_what_follows(self, node: Node, following: Node) -> bool:
        """A section or a value that no sample had may be the one that matters."""
        if (node.name, following.name) in PAIRS:
            return True
        if node.name in HEADINGS - {"h1"}:
            is_text = following.name in ("p", "ul", "ol", TEXT) or not following.elements
            return (
                is_text
                and following.size > 0
                and self.titles is not None
                and markup_of(node, False) not in self.titles
            )
        is_first = node.parent is not None and node.parent.filled[0] is node
        is_set_off = node.name == "label" or (
            node.name in ("b", "strong") and following.name == "br"
        )
        return is_first and is_set_off and following.name not in ("input", "select", "textarea")

    def may_be_in(self, text: str) -> bool:
        return ":" in text or "：" in text or bool(self.before_figures)

    def within(self, text: str, node: Node, starts_a_line: bool) -> Iterator[tuple[str, int, int]]:
        """The labels in a stretch of text, with where each starts and ends."""
        done = 0
        if starts_a_line and (new := _AT_THE_START.match(text)):
            is_open = self.of_a_page or markup_of(node, True) in self._sets[2]
            label = new[1].strip()
            is_new = not (self._pattern and self._pattern.search(new[0]))
            if is_open and is_new and len(label.split()) < 4 and not is_in_a_title(node):
                done = new.end()
                yield label, 0, done
        for found in self._pattern.finditer(text, done) if self._pattern else ():
            yield found[1] or found[2], *found.span()

    def starts(self, node: Node) -> bool:
        """Whether an element's first words are a label."""
        first = first_text([node])
        if first is None:
            return False
        if self._pattern and self._pattern.match(node.text[: 2 * MAX_LABEL]):
            return True
        for one in first.lineage():
            if one.name != TEXT and self.of(one, after(one)):
                return True
            if one is node:
                break
        return False

    def stands_above(self, label: str, tag: str) -> bool:
        if label in self._sets[3] or tag in ("th", "dt") or tag in HEADINGS:
            return True
        is_known = label in self._sets[0] or f"{tag}>{label}" in self._sets[1]
        return not is_known and tag not in ("p", "li") and (bool(tag) or self.of_a_page)


PAIRS = frozenset({("th", "td"), ("dt", "dd")})


def label_text(node: Node, following: Node | None) -> tuple[str, bool]:
    """An element's text if that could be a label, and whether a colon follows it."""
    text = node.text
    has_colon = _has_colon(text, following)
    text = text.rstrip(COLONS)
    if not is_label(text) or node.name in ("a", "button"):
        return "", False
    # A row with a label and a blank value is not itself the label.
    inner = node
    while len(blocks := [one for one in inner.children if not one.flows]) == 1:
        inner = blocks[0]
    return ("", False) if len(blocks) > 1 else (text, has_colon)


def _has_colon(text: str, following: Node | None) -> bool:
    return text.endswith((":", "：")) or (
        following is not None and following.name == TEXT and following.text.startswith((":", "："))
    )


@lru_cache(maxsize=4096)
def _reads_as_a_label(text: str) -> bool:
    is_short = text.count(" ") < _MAX_WORDS
    return is_short and bool(_LABEL.fullmatch(text)) and not _A_REFERENCE.search(text)


def is_label(text: str) -> bool:
    return len(text) <= MAX_LABEL and _reads_as_a_label(text)


def markup_of(node: Node, has_colon: bool) -> str:
    parent = node.parent or node
    classes = "".join(one for one in node.features if one[0] == ".")
    # A plain element may hold a label or a value, and then its place says which.
    is_plain = node.name not in ("dt", "th", "label", "b", "strong")
    is_first = is_plain and next((one for one in parent.children if one.size), None) is node
    return f"{parent.name}>{node.name}{classes}{':' if has_colon else '^' * is_first}"


def after(node: Node) -> Node | None:
    """The next sibling that is not blank text."""
    siblings = node.parent.children if node.parent else []
    later = (one for one in siblings if one.start >= node.end)
    return next((one for one in later if one.size or one.name != TEXT), None)


def is_in_a_title(node: Node) -> bool:
    """Results for "star trek" all start with `Star Trek:`, and the next query's will not."""
    for one in node.lineage():
        if (one.is_link and one.flows) or (one.name in HEADINGS and one.size > node.size):
            return True
        if not one.flows:
            return one.name in HEADINGS and node.name == TEXT
    return False
