"""Rules for a value that is only part of a text: they rely on the words and tags around it."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise, product
from typing import NamedTuple

from smartcrawler_extractors.annotation.model import Page, Place
from smartcrawler_extractors.default.rule import Rule, Stage
from smartcrawler_extractors.default.selectors import EMPHASIS, features, resembles
from smartcrawler_extractors.patterns import (
    ANY_TEXT,
    GAP,
    IN_TEXT,
    LETTER,
    LINE_BREAK,
    TEXT_START,
    Selector,
    end_tag,
    literal,
    quote,
    start_tag,
)
from smartcrawler_extractors.tape import Span
from smartcrawler_extractors.transducer import Delimiters
from smartcrawler_extractors.tree import Element, Step

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|\S")
_LINE_BREAK = re.compile(LINE_BREAK.encode())
_NUMBER = r"\d+(?:[.,]\d+)*"
_CONTEXT_TOKENS = 4
_MAX_SHAPE_TOKENS = 9
_MAX_LINES_COUNTED = 8


class _Edge(NamedTuple):
    """`outside` matches what lies beyond one end of a value, and `inside` the value itself.

    It is `telling` if it holds words, and has an `anchor` if they are a whole label.
    """

    cost: float
    outside: str
    inside: str = ""
    anchor: str | None = None
    telling: bool = False


class Trimmer:
    """`known` holds the record's other values, which are data and so make poor context."""

    def __init__(
        self, page: Page, place: Place, record: Span, field: str, known: list[str]
    ) -> None:
        self._page, self._place, self._field = page, place, field
        self._known = {word for text in known for word in _TOKEN.findall(text) if len(word) > 2}
        span, element = place.span, place.element
        host = element.attributes[place.attribute] if place.attribute else element.inner
        self._host = Span(max(host.start, record.start), min(host.end, record.end))
        breaks = [one.span() for one in _LINE_BREAK.finditer(page.tape.data, *self._host)]
        start = max((end for _, end in breaks if end <= span.start), default=self._host.start)
        end = min((start for start, _ in breaks if start >= span.end), default=self._host.end)
        self._one_line = not any(span.start < start < span.end for start, _ in breaks)
        edges = pairwise([self._host.start, *(end for _, end in breaks if end <= span.start)])
        self._lines_above = sum(not page.is_blank(*line) for line in edges)
        self._lead = page.tape.text(Span(start, span.start))
        self._trail = page.tape.text(Span(span.end, end))
        self._words = set(_TOKEN.findall(page.tape.text(span)))
        self._shape = _shape(page.tape.text(span))

    def inside_host(self) -> Iterator[Rule]:
        """Rules to apply to the element or attribute that holds the value."""
        ends = list(self._ends())
        if not self._page.tape.text(Span(self._place.span.end, self._host.end)):
            ends.append(_Edge(0.15, "$"))
        for start, end in product([*self._starts_by_text(), *self._starts_by_markup()], ends):
            yield _rule(start, end, 0.4)
        for start in self._starts_by_shape():
            yield _rule(start, _Edge(0, "", self._shape), 0.4)

    def anywhere(self) -> Iterator[Rule]:
        """Rules that need no element, because the words around the value are telling enough."""
        starts = [start for start in self._starts_by_text() if start.telling]
        for start, end in product(starts, self._ends()):
            yield _rule(start, end, 0.9)
        for start in self._starts_by_shape():
            if start.telling:
                yield _rule(start, _Edge(0, "", self._shape), 0.9)

    def _starts_by_text(self) -> Iterator[_Edge]:
        lead, skip = self._lead, ""
        if not lead:
            lead = self._page.tape.text(Span(self._host.start, self._place.span.start))
            skip = GAP
        tokens = _TOKEN.findall(lead[-200:])
        for count in range(1, min(len(tokens), _CONTEXT_TOKENS) + 1):
            context = tokens[-count:]
            cost, anchor = self._judge(context)
            if anchor and context[-1] in ":：":
                # All of a label tells "Date Filed:" from "Last Date Filed:".
                cost -= 0.7 + 0.4 * (count == len(tokens))
            edge = r"\b" if context[0].isascii() and context[0].isalpha() else ""
            pattern = IN_TEXT + edge + _context(context) + skip
            # The end of the line above is more often data than a label.
            cost += 0 if not skip else 0.6 if context[-1] in ":：" else 1.4
            is_label = count == len(tokens) and context[-1] in ":："
            yield _Edge(cost, pattern, anchor=anchor if is_label else None, telling=bool(anchor))
            if is_label:
                pattern = f"{TEXT_START} ?{_context(context)}{skip}"
                yield _Edge(cost - 0.05, pattern, anchor=anchor, telling=bool(anchor))

    def _starts_by_markup(self) -> Iterator[_Edge]:
        if not self._page.tape.text(Span(self._host.start, self._place.span.start)):
            # A record that starts at a line break starts with the end tag of that break.
            yield _Edge(0.1, "^(?:</[^>]*>)?")
            yield _Edge(0.3, f"^{GAP}")
            return
        start = self._place.span.start
        if not self._lead and self._lines_above <= _MAX_LINES_COUNTED:
            lines = f"(?:[^< ]{ANY_TEXT}{LINE_BREAK}{GAP}){{{self._lines_above}}}"
            yield _Edge(1.3 + 0.1 * self._lines_above, f"^{GAP}{lines}")
        children = self._place.element.children
        earlier = [one for one in children if self._host.start < one.outer.end <= start]
        filled = next((one for one in earlier[::-1] if not self._page.is_blank(*one.inner)), None)
        if filled and filled is not earlier[-1] and self._page.is_blank(filled.outer.end, start):
            for cost, tag in _tags(filled):
                yield _Edge(cost + 0.6, f"{tag}.*?{end_tag(filled.name)}{GAP}")
        if earlier and self._page.is_blank(earlier[-1].outer.end, start):
            last = earlier[-1]
            closing = f".*?{end_tag(last.name)}"
            for cost, tag in _tags(last):
                yield _Edge(cost + 0.3, tag + closing)
                yield _Edge(cost + 0.2, f"^(?:{GAP}{tag}{closing})?")
            # Places count from the start of the parent, so the record must be all of it.
            if self._host == self._place.element.inner:
                steps = (Step(last.name, features(last, ":")), Step(self._place.element.name))
                yield _Edge(1.8, start_tag(Selector(steps)) + closing)

    def _starts_by_shape(self) -> Iterator[_Edge]:
        if not self._shape:
            return
        yield _Edge(1.6, IN_TEXT, self._shape)
        tokens = _TOKEN.findall(self._trail[:200])
        for count in range(1, min(len(tokens), 3) + 1):
            cost, anchor = self._judge(tokens[:count])
            inside = self._shape + GAP + _context(tokens[:count])
            yield _Edge(cost + 0.2, IN_TEXT, inside, telling=bool(anchor))

    def _ends(self) -> Iterator[_Edge]:
        line_end = f"{LINE_BREAK}|$" if self._one_line else "$"
        if not self._trail and self._one_line:
            yield _Edge(0.1, line_end)
        tokens = _TOKEN.findall(self._trail[:200])
        for count in range(1, min(len(tokens), 3) + 1):
            context = tokens[:count]
            spaced = self._page.tape.data.startswith(b" ", self._place.span.end)
            pattern = (f" {GAP}" if spaced else "") + _context(context)
            data = any(word in self._known or word[0].isdigit() for word in context)
            # In "Ann of Kent", "of" ends the value. What follows it may be this record's alone.
            is_needless = count > 1 and not all(word in self._words for word in context[:-1])
            data |= is_needless and context[-1] not in ":："
            yield _Edge(0.35 + 0.1 * count + data, f"{pattern}|{line_end}", ANY_TEXT)
        if self._shape:
            yield _Edge(0.4 if self._shape.count(_NUMBER) > 1 else 0.6, "", self._shape)
        end = self._place.span.end
        later = next((one for one in self._place.element.children if one.outer.start >= end), None)
        if later and self._page.is_blank(end, later.outer.start):
            for cost, tag in _tags(later):
                yield _Edge(cost, f"{tag}|{line_end}")

    def _judge(self, context: list[str]) -> tuple[float, str | None]:
        """The cost of relying on these tokens, and their words if they have any."""
        words = " ".join(token for token in context if token.isalpha())
        cost = 0.8 + 0.1 * len(context) - 0.5 * resembles(words, self._field)
        cost += 2 * any(token in self._known for token in context)
        return cost + 0.5 * any(token[0].isdigit() for token in context), words or None


def splitter(page: Page, spans: list[Span]) -> Rule | None:
    """The rule that parts values which are listed in one text, as in "Ann, Bo and Cy"."""
    between = [Span(one.end, other.start) for one, other in pairwise(spans)]
    if any(start > end for start, end in between):
        return None
    marks = set()
    for span in between:
        text = page.tape.text(span)
        if len(text) > 5:
            return None
        marks.add(f" {literal(text)} " if text.isalpha() else literal(text) or LINE_BREAK)
    separator = "|".join(sorted(marks))
    delimiters = Delimiters(f"^|{separator}", f"{separator}|$", ends=f"(?:{GAP}[^<]){ANY_TEXT}")
    return Rule(0.6, (Stage(delimiters, repeated=True),))


def _rule(start: _Edge, end: _Edge, cost: float) -> Rule:
    delimiters = Delimiters(start.outside, end.outside, start.inside, end.inside)
    if end.inside not in ("", ANY_TEXT) and not start.inside:
        # A value that is known by its shape must begin right here, not somewhere further on.
        delimiters = Delimiters(start.outside + GAP, "", end.inside, end.inside)
    return Rule.of(cost + start.cost + end.cost, delimiters, start.anchor)


def _tags(element: Element) -> Iterator[tuple[float, str]]:
    for name in features(element, ".")[:2]:
        yield 0.25, start_tag(Selector((Step(element.name, (name,)),)))
    yield 0.9 if element.name in EMPHASIS else 0.3, start_tag(Selector((Step(element.name),)))


def _context(tokens: list[str]) -> str:
    return GAP.join(_NUMBER if token[0].isdigit() else literal(token) for token in tokens)


def _shape(value: str) -> str:
    """A pattern for values written like this one, if it is a number, a date or a code."""
    tokens = _TOKEN.findall(value)
    if len(tokens) > _MAX_SHAPE_TOKENS or not any(token[0].isdigit() for token in tokens):
        return ""

    def generalise(token: re.Match[str]) -> str:
        if token[0][0].isdigit():
            return _NUMBER
        return f"{LETTER}+" if token[0].isalpha() else quote(escape(token[0], quote=False))

    return _TOKEN.sub(generalise, value)
