"""Labels: the fixed text that a template prints ahead of a value."""

import re
from itertools import islice
from typing import NamedTuple

from smartcrawler_extractors.annotation.model import Page
from smartcrawler_extractors.tape import Span
from smartcrawler_extractors.tree import Element, Text

_MAX_CHARACTERS = 100
_LABELLING_TAGS = ("th", "dt", "label")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6", "legend", "caption")
_LABELLING_CLASS = re.compile("label|key|term|caption", re.IGNORECASE)


class Label(NamedTuple):
    """It is `certain` when punctuation or markup says that it is a label, and not data."""

    text: str
    source: Text
    certain: bool

    @property
    def heading(self) -> Element | None:
        near = islice(self.source.parent.lineage(), 3)
        return next((element for element in near if element.name in _HEADINGS), None)


def label_before(page: Page, offset: int, skip: int = 0) -> Label | None:
    """The nearest text before an offset, or one `skip` further back, if it could be a label."""
    texts = list(islice(page.texts_before(offset), skip, skip + 2))
    if not texts:
        return None
    source = texts[0]
    text = page.tape.text(source.span)
    if text == ":" and len(texts) > 1:
        source = Text(Span(texts[1].span.start, source.span.end), texts[1].parent)
        text = page.tape.text(source.span)
    if len(text) > _MAX_CHARACTERS or not any(map(str.isalpha, text)):
        return None
    around = [one for one in islice(source.parent.lineage(), 2) if one.inner.end <= offset]
    marked = any(
        _LABELLING_CLASS.search(" ".join(element.step.features))
        or (element.name in _LABELLING_TAGS and _beside(element, offset))
        for element in around
    )
    return Label(text, source, text.endswith((":", "：")) or marked)


def _beside(element: Element, offset: int) -> bool:
    """The last header of a table's top row does not label the first cell of the next row."""
    return element.name != "th" or (
        element.parent is not None and offset < element.parent.inner.end
    )
