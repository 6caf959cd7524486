"""Finds the places where a value stands on a page, whatever its white space and markup."""

import re
import unicodedata
from bisect import bisect_right
from difflib import get_close_matches
from functools import cache
from itertools import accumulate, product
from urllib.parse import unquote

from smartcrawler_extractors.annotation.model import Page, Place
from smartcrawler_extractors.annotation.readings import DATE, NUMBER, Reading, readings
from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.tape import LINK_ATTRIBUTES, Span, unescape

_UNSEEN = re.compile(r"[\s\xad\u200b-\u200f\u2060\ufeff]+")
_CHARACTER = re.compile(r"&\w+;|.")
_LEADING_DOTS = re.compile(r"^(?:\.\.?/)+")
_READABLE = (re.compile(NUMBER.encode()), re.compile(DATE.encode()))
_KEYBOARD = str.maketrans("‘’‚“”„«»‐‑–—−", '\'\'\'"""""-----')
_MAX_PLACES = 50_000
_MAX_COMPARED_CHARACTERS = 200


def comparable(text: str) -> str:
    """Two texts that a reader cannot tell apart, white space aside, have the same form."""
    return _UNSEEN.sub("", unicodedata.normalize("NFD", text))


class ValueSearch:
    def __init__(self, page: Page) -> None:
        self._page = page
        forms = [comparable(unescape(page.source(text.span))) for text in page.texts]
        self.text = "".join(forms)
        self._starts = [0, *accumulate(map(len, forms))]
        self._attributes: dict[str, list[Place]] = {}
        for element in page.tree.elements:
            for name, span in element.attributes.items():
                form = comparable(page.tape.text(span))
                self._attributes.setdefault(form, []).append(Place(span, element, name, True))
        self._characters = cache(self._character_spans)
        self.places = cache(self._places)

    def nearest(self, value: str) -> str | None:
        """The text on the page that is most like a value."""
        page = self._page
        spans = [text.span for text in page.texts]
        spans += [places[0].span for places in self._attributes.values()]
        texts = [page.tape.text(span) for span in spans]
        size = len(value.split())
        runs = (
            " ".join(words[start : start + size])
            for words in map(str.split, texts)
            for start in range(len(words) - size + 1)
        )
        options = {text[:_MAX_COMPARED_CHARACTERS].casefold(): text for text in (*runs, *texts)}
        close = get_close_matches(value[:_MAX_COMPARED_CHARACTERS].casefold(), options, 1, 0.5)
        return options[close[0]] if close else None

    def span_of(self, start: int, end: int) -> Span:
        """The tape's span for a range of characters in the page's comparable text."""
        return Span(self._span_at(start).start, self._span_at(end - 1).end)

    def _places(self, value: str) -> tuple[Place, ...]:
        """In page order. Looser kinds of match count only when there is no stricter one."""
        form = comparable(value)
        spans = self._in_text(form, self.text)
        clean = self._clean(spans, value)
        if not any(place.whole for place in clean) and (equal := self._equal_readings(value)):
            starts = {place.span.start for place in equal}
            clean = equal + [place for place in clean if place.span.start not in starts]
        places = (
            clean + self._attributes.get(form, [])
            or self._clean(self._in_text(_as_typed(form), self._typed_text), value)
            or [self._page.place(span) for span in spans]
            or self._as_relative_link(form)
            or self._inside_attribute(value)
        )
        return tuple(sorted(places, key=lambda place: place.span))

    def _clean(self, spans: list[Span], value: str) -> list[Place]:
        return [self._page.place(span) for span in spans if self._is_clean(span, value)]

    @cached_property
    def _typed_text(self) -> str:
        return _as_typed(self.text)

    @cached_property
    def _by_reading(self) -> dict[Reading, list[Span]]:
        found: dict[Reading, list[Span]] = {}
        for text, pattern in product(self._page.texts, _READABLE):
            for match in pattern.finditer(self._page.tape.data, *text.span):
                for reading in readings(match[0].decode()):
                    found.setdefault(reading, []).append(Span(*match.span()))
        return found

    def _equal_readings(self, value: str) -> list[Place]:
        spans = {span for one in readings(value) for span in self._by_reading.get(one, ())}
        return [self._page.place(span) for span in sorted(spans)[:_MAX_PLACES]]

    def _in_text(self, form: str, text: str) -> list[Span]:
        spans: list[Span] = []
        start = text.find(form)
        while start >= 0 and len(spans) < _MAX_PLACES:
            spans.append(self.span_of(start, start + len(form)))
            start = text.find(form, start + 1)
        return spans

    def _span_at(self, position: int) -> Span:
        index = bisect_right(self._starts, position) - 1
        return self._characters(index)[position - self._starts[index]]

    def _character_spans(self, index: int) -> list[Span]:
        """For each character of a text's comparable form, its bytes on the tape."""
        text = self._page.texts[index].span
        spans = []
        offset = text.start
        for source in _CHARACTER.findall(self._page.source(text)):
            end = offset + len(source.encode())
            spans += [Span(offset, end)] * _width(source)
            offset = end
        return spans

    def _is_clean(self, span: Span, value: str) -> bool:
        """It neither cuts a word or number in two, nor joins two."""
        tape = self._page.tape
        before = tape.data[max(0, span.start - 4) : span.start].decode(errors="ignore")[-1:]
        after = tape.data[span.end : span.end + 4].decode(errors="ignore")[:1]
        if _glued(before + value[0]) or _glued(value[-1] + after):
            return False
        return len(value) > 12 or len(tape.text(span).split()) <= len(value.split())

    def _as_relative_link(self, form: str) -> list[Place]:
        """People copy a link's full address, while the page may write only its end."""
        if "://" not in form:
            return []
        address = unquote(form)
        found: dict[int, list[Place]] = {}
        for written, places in self._attributes.items():
            end = _LEADING_DOTS.sub("", unquote(written))
            links = [place for place in places if place.attribute in LINK_ATTRIBUTES]
            if links and len(end) > 1 and address.endswith(end if end[0] in "/?#h" else f"/{end}"):
                found.setdefault(len(end), []).extend(links)
        return found[max(found)] if found else []

    def _inside_attribute(self, value: str) -> list[Place]:
        token = re.compile(rb"(?<![^\W_])%s(?![^\W_])" % re.escape(value.encode()))
        return [
            self._page.place(Span(*match.span()))
            for places in self._attributes.values()
            for place in places
            for match in token.finditer(self._page.tape.data, *place.span)
        ]


def _as_typed(form: str) -> str:
    """Style sheets change case, and keyboards lack curly quotes. The length stays the same."""
    return form.translate(_KEYBOARD).lower()


@cache
def _width(source: str) -> int:
    return len(comparable(unescape(source)))


def _glued(pair: str) -> bool:
    # Scripts without case mostly write no spaces between words.
    cased = all(character.lower() != character.upper() for character in pair)
    return len(pair) == 2 and (pair.isdigit() or cased)
