"""Annotation by XPath, in the subset that the standard library's ElementTree evaluates."""

import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from selectolax.lexbor import LexborNode

from smartcrawler_extractors.annotation.model import Annotation, MarkedRecord, Page
from smartcrawler_extractors.errors import ExampleError
from smartcrawler_extractors.parsing import parse
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.tree import Element

XPathRecord = Mapping[str, str | Sequence[str]]

_LAST_STEP = re.compile(r"/(?:@([\w-]+)|(text)\(\)(?:\[(\d+)\])?)$")


def from_xpaths(html: str, records: Sequence[XPathRecord], name: str = "the page") -> Annotation:
    """An XPath names elements, or ends in `/@attribute`, `/text()` or `/text()[n]`."""
    document = _Document(html)
    marked: list[MarkedRecord] = []
    for record in records:
        marked.append({})
        for field, given in record.items():
            for xpath in given if isinstance(given, list | tuple) else [given]:
                subject = f"{name}: the XPath {xpath!r} of {field!r}"
                try:
                    spans = document.select(str(xpath))
                except (SyntaxError, KeyError, TypeError, StopIteration) as error:
                    raise ExampleError(f"{subject} is not valid, or not supported") from error
                if not spans:
                    raise ExampleError(f"{subject} selects no value")
                marked[-1].setdefault(field, []).extend(map(document.page.mark, spans))
    return Annotation(name, document.page, [record for record in marked if record])


class _Document:
    def __init__(self, html: str) -> None:
        parsed = parse(html)
        self.page = Page(Tape(parsed))
        self._elements: dict[ElementTree.Element, Element] = {}
        self._top = ElementTree.Element("document")
        if parsed.root is not None:
            self._copy(parsed.root, self._top)

    def select(self, xpath: str) -> list[Span]:
        last = _LAST_STEP.search(xpath)
        attribute, text, number = last.groups() if last else (None, None, None)
        path = xpath[: last.start()] if last else xpath
        spans = []
        for element in map(self._elements.get, self._top.findall("./" + path.removeprefix("/"))):
            if element is None:
                continue
            if attribute:
                spans += [element.attributes[attribute]] if attribute in element.attributes else []
                continue
            texts = [one for one in self.page.texts if element.holds(one.span)]
            if text:
                own = [one.span for one in texts if one.parent is element]
                spans += own[int(number) - 1 : int(number)] if number else own
            elif texts:
                spans.append(Span(texts[0].span.start, texts[-1].span.end))
        return [self._stripped(span) for span in spans]

    def _stripped(self, span: Span) -> Span:
        source = self.page.tape.data[span.start : span.end]
        return Span(span.end - len(source.lstrip()), span.start + len(source.rstrip()))

    def _copy(self, node: LexborNode, parent: ElementTree.Element) -> None:
        element = self.page.tree.element_of(node)
        if element is None:
            return
        attributes = {key: value or "" for key, value in node.attributes.items()}
        copy = ElementTree.SubElement(parent, element.name, attributes)
        copy.text = node.text(deep=False).strip()
        self._elements[copy] = element
        for child in node.iter():
            self._copy(child, copy)
