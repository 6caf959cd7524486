"""Annotation by XPath, in the subset that the standard library's ElementTree evaluates."""

import re
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree

from smartcrawler_extractors.annotation.model import Annotation, MarkedRecord, Page
from smartcrawler_extractors.errors import ExampleError
from smartcrawler_extractors.grid import COPY
from smartcrawler_extractors.tags import attributes_of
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
        self.page = page = Page(Tape(html))
        self._top = ElementTree.Element("document")
        copies: dict[Element | None, ElementTree.Element] = {None: self._top}
        for element, source in zip(page.tree.elements, page.tape.sources, strict=True):
            if element.parent in copies and not source.endswith(COPY):
                parent = copies[element.parent]
                copies[element] = ElementTree.SubElement(
                    parent, element.name, attributes_of(source)
                )
        for span, element in reversed(page.texts):
            if element in copies:
                copies[element].text = page.tape.text(span)
        self._elements = {copy: element for element, copy in copies.items()}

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
