"""Annotation in the page's source: by character offsets, or by inline tags.

The parser keeps no offsets. So a private-use character is put at each end of each value, the page
is parsed with and without them, and their places in the one tape are carried over to the other.
"""

import re
from collections.abc import Mapping, Sequence

from smartcrawler_extractors.annotation.model import Annotation, MarkedRecord, Page
from smartcrawler_extractors.annotation.search import ValueSearch
from smartcrawler_extractors.annotation.values import MAX_VALUES
from smartcrawler_extractors.errors import ExampleError
from smartcrawler_extractors.tape import Span, Tape

OffsetRecord = Mapping[str, Sequence[int] | Sequence[Sequence[int]]]

INLINE_TAG = re.compile(r"<(/?)mark:([^<>]+)>")
_FIRST_SIGN = 0x100000
_SIGN = re.compile("[\U00100000-\U0010fffd]")
_LEADING_MARKUP = re.compile(r"(?:\s|<[^<>]*>)*")
_TRAILING_MARKUP_REVERSED = re.compile(r"(?:\s|>[^<>]*<)*")


def from_offsets(html: str, records: Sequence[OffsetRecord], name: str = "the page") -> Annotation:
    """Each value is `[start, end]`, counted in characters of `html`; a field may list several."""
    values = [
        (number, field, _bare(html, pair, f"{name}: the offsets of {field!r}"))
        for number, record in enumerate(records)
        for field, given in record.items()
        for pair in _pairs(given)
    ]
    if len(values) > MAX_VALUES:
        raise ExampleError(f"{name} has more than {MAX_VALUES:,} example values")
    page = Page(Tape(html))
    ends = [offset for _, _, span in values for offset in span]
    spans = _carry_over(page, Page(Tape(_signed(html, ends))), name)
    marked: list[MarkedRecord] = [{} for _ in records]
    for index, (number, field, span) in enumerate(values):
        if index not in spans:
            raise ExampleError(
                f"{name}: the {field!r} value at characters {span.start} to {span.end} is neither "
                "text that the page shows nor a link, image or other attribute that holds a value"
            )
        marked[number].setdefault(field, []).append(page.mark(spans[index]))
    return Annotation(name, page, [record for record in marked if record])


def from_inline_tags(annotated: str, name: str = "the page") -> Annotation:
    """`<mark:title>Dune</mark:title>` is a value, and a mark around other marks is a record."""
    records: list[dict[str, list[Span]]] = [{}]
    stack: list[tuple[str, int]] = []
    removed, last_opened = 0, False
    for tag in INLINE_TAG.finditer(annotated):
        offset = tag.start() - removed
        removed += len(tag[0])
        if not tag[1]:
            stack.append((tag[2], offset))
        elif not stack or stack[-1][0] != tag[2]:
            raise ExampleError(f"{name}: {tag[0]} closes a mark that is not open")
        else:
            field, start = stack.pop()
            if last_opened:
                records[-1].setdefault(field, []).append(Span(start, offset))
            elif not stack:
                records.append({})
        last_opened = not tag[1]
    if stack:
        raise ExampleError(f"{name}: <mark:{stack[-1][0]}> is never closed")
    return from_offsets(INLINE_TAG.sub("", annotated), records, name)


def _pairs(given: object) -> Sequence[object]:
    several = isinstance(given, list | tuple) and not any(isinstance(one, int) for one in given)
    return given if several and isinstance(given, Sequence) else [given]


def _bare(html: str, pair: object, subject: str) -> Span:
    """The range without the tags at its ends, where the parser might move a sign elsewhere."""
    match pair:
        case [int(start), int(end)] if 0 <= start < end <= len(html):
            start = _length(_LEADING_MARKUP, html[start:end]) + start
            return Span(start, end - _length(_TRAILING_MARKUP_REVERSED, html[start:end][::-1]))
    raise ExampleError(f"{subject} must be [start, end] within the page, not {pair!r:.60}")


def _length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0


def _signed(html: str, offsets: list[int]) -> str:
    html = _SIGN.sub("\ufffd", html)
    parts, done = [], 0
    for index, offset in sorted(enumerate(offsets), key=lambda entry: entry[1]):
        parts += [html[done:offset], chr(_FIRST_SIGN + index)]
        done = offset
    return "".join(parts) + html[done:]


def _carry_over(page: Page, signed: Page, page_name: str) -> dict[int, Span]:
    """The span on the plain page of each value, by its number."""
    spans = {}
    search, signed_text = ValueSearch(page), ValueSearch(signed).text
    if len(_SIGN.sub("", signed_text)) != len(search.text):
        raise ExampleError(
            f"{page_name}: an offset cuts through a tag or an entity; "
            "offsets count the characters of the page as it was saved, from 0"
        )
    for index, (start, end) in _ranges(signed_text).items():
        spans[index] = search.span_of(start, end)
    for element, twin in zip(page.tree.elements, signed.tree.elements, strict=False):
        for name, value in element.attributes.items():
            text = signed.source(twin.attributes[name]) if name in twin.attributes else ""
            plain = page.source(value)
            for index, ends in _ranges(text).items():
                spans[index] = Span(*(value.start + len(plain[:end].encode()) for end in ends))
    return spans


def _ranges(text: str) -> dict[int, tuple[int, int]]:
    """Where each pair of signs stands in a text, counted as if the signs were not there."""
    at: dict[int, int] = {}
    for count, sign in enumerate(_SIGN.finditer(text)):
        at.setdefault(ord(sign[0]) - _FIRST_SIGN, sign.start() - count)
    return {
        number // 2: (start, at[number + 1])
        for number, start in at.items()
        if number % 2 == 0 and at.get(number + 1, 0) > start
    }
