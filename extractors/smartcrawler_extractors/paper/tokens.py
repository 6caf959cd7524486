"""The tape as tokens. Each token carries the patterns that match it, from exact to general."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from smartcrawler_extractors.patterns import LETTER, Selector, quote, start_tag
from smartcrawler_extractors.tape import Span, Tape
from smartcrawler_extractors.tree import Step

# A condition looks at this many tokens on each side of a boundary, at most.
WINDOW = 24
_WINDOW_BYTES = 20_000
_TOKEN = re.compile(r"<[^>]*>|&\w+;|[^\W_]+|.")
_WORD = rf"(?:{LETTER}|\d)+"


class Kind(Enum):
    TAG = auto()
    WORD = auto()
    PUNCTUATION = auto()
    SPACE = auto()
    EDGE = auto()


class Token(NamedTuple):
    kind: Kind
    patterns: tuple[str, ...]


START = Token(Kind.EDGE, ("^",))
END = Token(Kind.EDGE, ("$",))


class Fragment(NamedTuple):
    """A value or a separating text: its first tokens, and its last tokens read backwards."""

    head: tuple[Token, ...]
    tail: tuple[Token, ...]


def fragment(
    tape: Tape, span: Span, before: tuple[Token, ...] = (), after: tuple[Token, ...] = ()
) -> Fragment:
    data = tape.data[span.start : span.end]
    if len(data) > 2 * _WINDOW_BYTES:
        # Both cuts fall just ahead of a tag, so that the two ends still read as tokens.
        head = data[: data.rfind(b"<", 1, _WINDOW_BYTES) % len(data)]
        data = head + data[max(len(head), data.find(b"<", len(data) - _WINDOW_BYTES)) :]
    sources = _TOKEN.findall(data.decode(errors="ignore"))
    return Fragment(
        (*map(_token, sources[:WINDOW]), *after)[:WINDOW],
        (*map(_token, reversed(sources[-WINDOW:])), *before)[:WINDOW],
    )


@lru_cache(maxsize=4096)
def _token(source: str) -> Token:
    if source.startswith("<"):
        return Token(Kind.TAG, (*_tag_patterns(source), "<[^>]*>"))
    if source == " ":
        return Token(Kind.SPACE, (" ",))
    if not source.isalnum():
        return Token(Kind.PUNCTUATION, (quote(source), r"(?:&\w+;|[^<>&0-9A-Za-z ])"))
    for shape in ("[0-9]+", "[A-Z]+", "[A-Z][a-z]+", "[a-z]+"):
        if re.fullmatch(shape, source):
            return Token(Kind.WORD, (source, shape, _WORD))
    return Token(Kind.WORD, (source, _WORD))


def _tag_patterns(source: str) -> tuple[str, ...]:
    """Start tags count as equal when name, classes, column and depth are."""
    if source[1] in "/@":
        return (quote(source),)
    name, *features = re.split("[/|]", source[1:])[0].split()
    kept = tuple(one for one in features if one[0] == "." or (one[0] == ":" and name == "td"))
    depth = int(source[source.rindex("|") + 1 : -1])
    return start_tag(Selector((Step(name, kept),), depth=depth)), start_tag(Selector((Step(name),)))
