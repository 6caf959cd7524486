"""A tape read back as elements and texts, each with its span: what learners reason about."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from smartcrawler_extractors.tape import Span, Tape

_TOKEN = re.compile(rb"<@([^>]+)>([^<]*)<@>|(</[^>]*>)|<([^/|]*)[^>]*>|[^<]+")


class Step(NamedTuple):
    """A tag's name and features, such as `("td", (".price", ":3"))`. No name means any."""

    name: str = ""
    features: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Element:
    """`outer` includes the element's tags; `inner` lies between them, attributes included."""

    step: Step
    parent: "Element | None" = field(repr=False)
    depth: int
    outer: Span
    inner: Span
    attributes: dict[str, Span] = field(default_factory=dict, repr=False)
    children: list["Element"] = field(default_factory=list, repr=False)

    @property
    def name(self) -> str:
        return self.step.name

    def lineage(self) -> Iterator["Element"]:
        """The element, then its ancestors from the nearest."""
        element: Element | None = self
        while element is not None:
            yield element
            element = element.parent

    def holds(self, span: Span) -> bool:
        return self.inner.start <= span.start and span.end <= self.inner.end


class Text(NamedTuple):
    span: Span
    parent: Element


class Tree:
    """`elements` and `texts` are in page order, and `elements[0]` is the root."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self.elements: list[Element] = []
        self.texts: list[Text] = []
        stack: list[Element] = []
        for token in _TOKEN.finditer(tape.data):
            span = Span(*token.span())
            if token[4]:
                name, *features = token[4].decode().split()
                parent = stack[-1] if stack else None
                element = Element(Step(name, tuple(features)), parent, len(stack) + 1, span, span)
                if parent:
                    parent.children.append(element)
                self.elements.append(element)
                stack.append(element)
            elif token[3]:
                element = stack.pop()
                element.inner = Span(element.outer.end, span.start)
                element.outer = Span(element.outer.start, span.end)
            elif token[1]:
                stack[-1].attributes[token[1].decode()] = Span(*token.span(2))
            else:
                self.texts.append(Text(span, stack[-1]))
        self._starts = [element.outer.start for element in self.elements]

    def enclosing(self, span: Span) -> Element:
        """The innermost element that holds a span."""
        last = self.elements[max(0, bisect_right(self._starts, span.start) - 1)]
        return next((one for one in last.lineage() if one.holds(span)), self.elements[0])
