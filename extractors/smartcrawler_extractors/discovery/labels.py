"""Values that the page labels: `Year: 1987`, a term and its definition, a heading cell and its row.

They are found by their label wherever they stand, so a missing one never shifts the others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from smartcrawler_extractors.discovery.fields import LINE_END, Cut, Field
from smartcrawler_extractors.discovery.markup import (
    CELLS,
    EMPHASIS,
    HEADINGS,
    is_highlight,
    is_title,
    lasting_features,
    words_of,
)
from smartcrawler_extractors.discovery.nodes import CONTROLS, TEXT, Block, Node
from smartcrawler_extractors.patterns import ATTRIBUTES, GAP, OWN_END, literal
from smartcrawler_extractors.transducer import Delimiters

_MAX_LABELS = 80
_MAX_FACTS = 40
_LABEL = re.compile(r"[^\W\d_][^:：,;|<>]{0,39}")
_MAX_LABEL_WORDS = 5
_MAX_LABELLED_LINE = 60
_COLON = re.compile(r"[:：](?=\s|$)|：")
_SEPARATOR = re.compile(r"[,;|·•]|\s[-–—/]\s|\((?![^()]*\))|(?<=\w{4})\.\s")
# "Filed 05/27/2016, No. 15-2658": words that introduce a number, more than once in a text.
_BEFORE_A_NUMBER = re.compile(r"(?:^|[,;|·] )\s*([A-Z][a-z]+\.?(?: [A-Za-z]+\.?)?) (?=[^\s,]*\d)")
_LABEL_WORDS = frozenset({"label", "lbl", "key", "term", "caption"})
_TEXT_START = r"(?:^|\d>|<@>|</[^>]*>)"
_CLOSERS = r"(?: |</[^>]*>)*"


class Label(NamedTuple):
    """`holder` names the element that holds the value, if the value has one to itself."""

    text: str
    colon: bool
    holder: str = ""
    closers: int = 0
    after_space: bool = False

    @property
    def pattern(self) -> str:
        return literal(self.text) + (f"{GAP}(?::|：)" if self.colon else "")

    @property
    def stop(self) -> str:
        """Matches where the label starts, in text and never inside a tag."""
        edge = r"\b" if self.text[0].isascii() else ""
        rest = "[^<>]*(?:<|$)" if self.colon else " ?<" if self.holder else r" [^<> ]*\d"
        return f"{edge}{self.pattern}{rest}"


class Sighting(NamedTuple):
    """`marked` labels are set off by markup, so fewer records need to have them."""

    label: Label
    node: Node
    marked: bool


def sightings(record: Block) -> Iterator[Sighting]:
    for node in record.walk():
        if node.name == TEXT:
            if node.size:
                yield from _with_colons(node)
                if len(words := _BEFORE_A_NUMBER.findall(node.words)) > 1:
                    yield from (Sighting(Label(word, False), node, False) for word in words)
        elif 0 < node.size <= 40 and (sighting := _without_colon(node)):
            yield sighting


def shared_labels(records: Sequence[Block]) -> list[Label]:
    """The labels that recur from record to record. Any other colon is part of a value."""
    found: dict[str, list[Sighting]] = defaultdict(list)
    for record in records:
        for text, sighting in {one.label.text: one for one in sightings(record)}.items():
            if not _in_a_title(sighting, record):
                found[text].append(sighting)
    return commonest(
        [
            seen
            for seen in found.values()
            if len(seen) >= max(2, len(records) * (0.05 if seen[0].marked else 0.5))
            or (len(records) == 1 and (seen[0].marked or seen[0].node.size < _MAX_LABELLED_LINE))
        ]
    )


def commonest(groups: Sequence[Sequence[Sighting]]) -> list[Label]:
    """The usual form of each label."""
    labels = [Counter(one.label for one in seen).most_common(1)[0][0] for seen in groups]
    return labels[:_MAX_LABELS]


def any_label(labels: Sequence[Label]) -> str:
    """Alternatives to add to a pattern, so that a value ends where a label begins."""
    return "".join(f"|{label.stop}" for label in labels)


def labelled_fields(labels: Sequence[Label]) -> list[Field]:
    """For each label, its value and the links in that."""
    values = [_value_of(label, labels) for label in labels]
    return [field for value in values for field in (value, value.links())]


def _value_of(label: Label, labels: Sequence[Label]) -> Field:
    separator = "[,;|·•(/.–— -]" if label.after_space else "[,;|·•(/.–—-]"
    before = f"{_TEXT_START}(?:[^<]*{separator})? ?{label.pattern}"
    cuts: tuple[Cut, ...]
    if label.holder == "dd":
        definitions = Delimiters(f"{before}{_CLOSERS}", r"<dt |</\d+ dl>|$", starts="<dd ")
        cuts = (Cut(definitions), Cut(Delimiters("<dd [^>]*>", OWN_END), repeated=True))
    elif label.holder and label.holder != "br":
        cuts = (Cut(Delimiters(f"{before}{_CLOSERS}<{label.holder} [^>]*>", OWN_END)),)
    else:
        before += f"(?: ?</[^>]*>){{0,{label.closers}}}" if label.colon else " "
        if label.holder:
            before += f" ?<br [^>]*>{ATTRIBUTES}</[^>]*>"
        cuts = (Cut(Delimiters(before, f"{LINE_END}|{OWN_END}{any_label(labels)}")),)
    return Field(cuts, label=label.text)


def _with_colons(node: Node) -> Iterator[Sighting]:
    start = 0
    for colon in _COLON.finditer(node.words):
        segment = node.words[start : colon.start()]
        text = _SEPARATOR.split(segment)[-1].strip()
        after_space = start > 0 and text == segment.strip()
        marked = start == 0 and text == segment.strip() and _starts_a_part(node)
        if after_space:  # "Year: 1987 Pages: 210" has only the capital to show where a label starts
            text = re.sub(r"^.*\s(?=[A-Z])|^.*\d\S*\s", "", text)
        elif not segment.strip() and (previous := node.beside(-1)) and previous.size <= 40:
            text, marked = previous.text, not is_highlight(previous) and _starts_a_part(previous)
        start = colon.end()
        if _is_label(text):
            holder, closers = ("", 0) if node.words[start:].strip() else _holder(node)
            if holder not in CONTROLS:
                alone = not node.words[start:].strip() or not segment.strip()
                label = Label(text, True, holder, closers, after_space)
                yield Sighting(label, node, marked or (alone and closers > 0))


def _without_colon(node: Node) -> Sighting | None:
    value = node.beside(1)
    if value is None and node.name == "label" and node.parent and node.parent.size == node.size:
        value = node.parent.beside(1)
    if value is None or value.name in CONTROLS or value.name in (TEXT, "br"):
        return None
    if _is_about_a_control(node, value):
        return None
    if node.name == "dt":
        marked = value.name == "dd"
    elif node.name == "th":
        marked = value.name == "td"
    else:
        marked = node.name == "label" or any(
            not _LABEL_WORDS.isdisjoint(words_of(one)) for one in lasting_features(node)
        )
        if not marked and not (_is_pair(node.parent) and _has_paired_sibling(node.parent)):
            return None
        bold = node.name in CELLS and [one.name in EMPHASIS for one in node.elements] == [True]
        marked = marked or bold or (node.parent is not None and states_a_fact(node.parent))
    text = node.text
    if not _is_label(text) or any(one.is_link for one in node.walk()):
        return None
    return Sighting(Label(text, False, value.name), node, marked)


def states_a_fact(row: Node) -> bool:
    """Whether a row is in a short table of plain words beside values of mixed kinds.

    A list in two columns has one kind of value in each.
    """
    if row.name != "tr" or row.parent is None or len(row.parent.children) > 2 * _MAX_FACTS:
        return False
    pairs = [one.elements for one in row.parent.elements]
    if len(pairs) < 4 or any(len(cells) != 2 for cells in pairs):
        return False
    if not all(_is_label(key.text) and not any(n.is_link for n in key.walk()) for key, _ in pairs):
        return False
    figures = [any(map(str.isdigit, value.text)) for _, value in pairs[1:] if value.size]
    return 0.2 <= fmean(figures or [0]) <= 0.8


def _is_about_a_control(label: Node, value: Node) -> bool:
    previous = label.beside(-1)
    near = chain(islice(label.walk(), 10), islice(value.walk(), 10), [previous] if previous else [])
    return value.name == "label" or any(one.name in CONTROLS and not one.hidden for one in near)


def _is_pair(node: Node | None) -> bool:
    if node is None or len(node.children) > 5:
        return False
    parts = [child for child in node.children if child.size or child.name in CELLS]
    return len(parts) == 2 and all(part.name != TEXT for part in parts)


def _has_paired_sibling(node: Node | None) -> bool:
    return node is not None and any(
        other is not None and other.name == node.name and _is_pair(other)
        for other in (node.beside(-1), node.beside(1))
    )


def _is_label(text: str) -> bool:
    short = bool(_LABEL.fullmatch(text)) and len(text.split()) <= _MAX_LABEL_WORDS
    return short and not re.search(r"\w\d{3}\d", text)


def _starts_a_part(node: Node) -> bool:
    previous = node.beside(-1)
    return previous is None or not previous.flows


def _holder(node: Node) -> tuple[str, int]:
    """What holds the value after a label's last text, and how many elements end before it."""
    closers = 0
    while (value := node.beside(1)) is None and node.parent:
        node, closers = node.parent, closers + 1
    if value is None:
        return "", 0
    own_element = value.name == "span" and lasting_features(value) and not is_highlight(value)
    after = value.beside(1)
    if not value.flows or (own_element and (after is None or after.name != TEXT)):
        return value.name, closers
    return "", closers


def _in_a_title(sighting: Sighting, record: Block) -> bool:
    """Results for "star trek" all start with `Star Trek:`, and the next query's will not."""
    if sighting.label.closers or sighting.label.holder:
        return False
    for node in sighting.node.lineage():
        link = node.is_link and all(child.flows for child in node.children)
        cell = node is record.parent and node.feature("^")
        if link or cell or node.name in HEADINGS or is_title(node):
            return True
        if node is record.parent or not (node.flows or node.name == "p"):
            break
    return False
