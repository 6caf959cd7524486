"""Cuts off what the values of a column share, and parts a column that holds several values."""

import re
from collections import Counter
from collections.abc import Sequence

from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.naming import name_from_values, snake_case
from smartcrawler_extractors.discovery.nodes import Block
from smartcrawler_extractors.discovery.template import echoes_the_query
from smartcrawler_extractors.patterns import ANY_TEXT, GAP, literal, quote
from smartcrawler_extractors.transducer import Delimiters

_PREFIX = re.compile(r"([^\W\d_][^:]{0,24}): \S")
_PLAIN_LABELS = frozenset({"title", "name", "subject", "document", "record", "page", "file"})
_NUMBER_AND_NOTE = re.compile(r"[^\w(]*\d[\d.,]*\W? \([^\w)]*\d[\d.,]*\W?\)")
_LEADING = re.compile(r"[,;:|·•›»]|[-–—/](?= )|\((?=[^()]*\)?$)|\)|[Bb]y(?= [A-Z])")
_TRAILING = re.compile(r"[,;:|·•›»(\[]$|(?<= )[-–—/]$")
# The number of different texts that must have it, for a mark to count as a separator.
_SEPARATORS = {" | ": 1, " · ": 1, " • ": 1, " - ": 3, " – ": 3, " — ": 3}
_QUOTED_ADDRESS = r"""['"][^'" $]*(?:/|\?|\.[a-z]{3})[^'" ]*['"]"""
_MAX_LINE = 100
_MAX_PARTS = 6


def tidied(column: Column, records: Sequence[Block], *, linked: bool) -> list[Column]:
    """`$79 (53%)` is two values, and `Oslo | 1987 | map` three, unless it is a link's text."""
    texts = column.texts
    if len(texts) > 1 and all(map(_NUMBER_AND_NOTE.fullmatch, texts)):
        note = column.narrowed(Delimiters(r"(?:^|>)[^<]*\(", r"\)"), records, copy=True)
        name = snake_case(column.field.label or column.field.hint)
        note.field.label = f"{name} {name_from_values(note.texts)}"
        return [column.narrowed(Delimiters("", r"\(|$"), records), note]
    column = _trimmed(column, records)
    if linked or column.field.label or column.field.heading:
        return [column]
    return _parted(column, records)


def unscripted(links: Column, records: Sequence[Block]) -> Column:
    """The addresses in links such as `javascript:popUp('case.asp?id=7')`."""
    texts = links.texts
    if texts and all(re.match(f"(?i)javascript:[^'\"]*{_QUOTED_ADDRESS}", one) for one in texts):
        return links.narrowed(Delimiters("['\"]", "['\"]"), records)
    return links


def _trimmed(column: Column, records: Sequence[Block]) -> Column:
    texts = column.texts
    before = after = ""
    lead = _shared([m[0] for text in texts if (m := _LEADING.match(text))], texts, 0.6)
    if lead and not (lead.isalpha() and column.field.heading):
        before = f"^(?:{GAP}{quote(lead)}{' ' * lead.isalpha()})?"
    elif prefix := _shared_label(column, records):
        before = f"^(?:{GAP}{literal(prefix)}{GAP}:)?"
    unopened = [")" for text in texts if text.endswith(")") and text.rfind("(") <= 0]
    ends = [m[0] for text in texts if (m := _TRAILING.search(text))]
    if tail := _shared(ends + unopened, texts, 0.3 if column.field.label else 0.6):
        after = f"{quote(tail)}{GAP}$|"
    return column.narrowed(Delimiters(before, f"{after}$"), records) if before or after else column


def _shared_label(column: Column, records: Sequence[Block]) -> str:
    """A few results may all start with `Star Trek:`, and the next ones will not."""
    texts = column.texts
    prefix = _shared([m[1] for text in texts if (m := _PREFIX.match(text))], texts, 1)
    if not prefix or prefix.lower() in _PLAIN_LABELS:
        return prefix
    return prefix if len(set(texts)) >= 5 and not echoes_the_query(prefix, records[0]) else ""


def _parted(column: Column, records: Sequence[Block]) -> list[Column]:
    texts = column.texts
    if max(map(len, texts), default=0) > _MAX_LINE or not texts or len(texts) > len(column.values):
        return [column]
    for separator, fewest in _SEPARATORS.items():
        count = texts[0].count(separator) if len(set(texts)) >= fewest else 0
        if 0 < count < _MAX_PARTS and all(text.count(separator) == count for text in texts):
            mark = quote(separator)
            parts = [
                column.narrowed(
                    Delimiters(
                        f"^(?:{ANY_TEXT}{mark}){{{number}}}" if number else "",
                        f"{mark}[^<>]*(?:<[^@]|$)|$" if number < count else "$",
                    ),
                    records,
                    copy=True,
                )
                for number in range(count + 1)
            ]
            if all(part.values.keys() == column.values.keys() for part in parts):
                return parts
    return [column]


def _shared(found: list[str], texts: list[str], share: float) -> str:
    counts = Counter(found).most_common(1)
    return counts[0][0] if counts and counts[0][1] >= share * len(texts) else ""
