"""Runs proposed fields over sample records, and keeps, tidies and names those that hold data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from smartcrawler_extractors.discovery.fields import Cut, Field, Kind
from smartcrawler_extractors.discovery.markup import changes_a_record, opens_a_record
from smartcrawler_extractors.discovery.naming import name_from_values, snake_case, unused
from smartcrawler_extractors.discovery.nodes import Block
from smartcrawler_extractors.patterns import GAP, literal, quote
from smartcrawler_extractors.tape import Span
from smartcrawler_extractors.transducer import Delimiters

_RANK = re.compile(r"\d+[.)]")
_CAPTION = re.compile(r"(?:[:：…]|\.\.\.|\b(?:by|on|in|at|from|to|of|for))$", re.I)
_CAPTION_MARKUP = re.compile("label|button|screen|icon|action|more|sep")
_PREFIX = re.compile(r"([^\W\d_][^:]{0,24}): \S")
_NUMBER_AND_NOTE = re.compile(r"[^\w(]*\d[\d.,]*\W? \([^\w)]*\d[\d.,]*\W?\)")
_LEADING = re.compile(r"[,;:|·•›»]|[-–—/](?= )|\((?=[^()]*\)?$)|\)")
_TRAILING = re.compile(r"[,;:|·•›»(\[]$|(?<= )[-–—/]$")


@dataclass(eq=False)
class Column:
    """A field, in one or more layouts, and its slots by the number of the sample record."""

    fields: list[Field]
    spans: dict[int, list[Span]]
    values: dict[int, list[str]]
    name: str = ""

    @classmethod
    def read(cls, field: Field, records: Sequence[Block]) -> "Column":
        column = cls([field], {}, {})
        for number, record in enumerate(records):
            for span in field.spans(record):
                if text := record.parent.tape.text(span):
                    column.spans.setdefault(number, []).append(span)
                    column.values.setdefault(number, []).append(text)
        return column

    @property
    def field(self) -> Field:
        return self.fields[0]

    @property
    def texts(self) -> list[str]:
        return [text for texts in self.values.values() for text in texts]

    @property
    def labelled(self) -> bool:
        return bool((self.field.owner or self.field).label)

    @property
    def constant(self) -> bool:
        return len(self.values) > 1 and len(set(self.texts)) == 1


def useful_columns(fields: Sequence[Field], records: Sequence[Block]) -> list[Column]:
    """In page order, without labels, actions and repeats."""
    columns = [column for field in fields if (column := Column.read(field, records)).values]
    labelled = [one for one in columns if one.field.label]
    columns = [one for one in columns if one.labelled or not _inside(one, labelled)]
    columns = _merge_layouts(columns)
    links = {f.owner: one for one in columns for f in one.fields if f.kind is Kind.LINK}
    texts = {field: one for one in columns for field in one.fields}
    kept: list[Column] = []
    for column in columns:
        if column.field.kind is not Kind.TEXT:
            owner = texts.get(column.field.owner) if column.field.owner else None
            if holds_addresses(column, owner):
                kept.append(column)
        elif _holds_data(column, links.get(column.field), records):
            kept += _tidied(column, records)
    position = {column: _position(column, records) for column in kept}
    for column in kept:  # An address follows the text of its link.
        if column.field.owner and (owner := texts.get(column.field.owner)) in position:
            position[column] = position[owner]
    kept.sort(key=lambda column: (position[column], column.field.kind is not Kind.TEXT))
    return _without_repeats(kept)


def holds_addresses(column: Column, owner: Column | None) -> bool:
    addresses = [one for one in column.texts if not one.lower().startswith(("javascript:", "#"))]
    if len(addresses) * 2 <= len(column.texts):
        return False
    if owner and owner.texts and all(map(changes_a_record, owner.texts)):
        return False
    return not column.constant or (column.field.kind is Kind.LINK and column.labelled)


def name_columns(columns: Sequence[Column]) -> None:
    """The first link that reads as a title is `title`, and its address is `url`."""
    taken: set[str] = set()
    texts = [one for one in columns if one.field.kind is Kind.TEXT]
    for column in texts:
        if label := snake_case(column.field.label):
            column.name = unused(label, taken)
    owners = {one.field.owner for one in columns if one.field.kind is Kind.LINK}
    titled = "title" in taken or any(one.field.hint in ("title", "name") for one in texts)
    for column in texts:
        if not column.name:
            name = column.field.hint or name_from_values(column.texts)
            if not column.field.hint and name in ("text", "description"):
                if not titled and not owners.isdisjoint(column.fields):
                    name, titled = "title", True
                elif column.field.context not in taken:
                    name = column.field.context or name
            column.name = unused(name, taken)
    names = {field: column.name for column in texts for field in column.fields}
    for column in columns:
        if not column.name:
            kind = "url" if column.field.kind is Kind.LINK else "image"
            owner = names.get(column.field.owner, "") if column.field.owner else ""
            column.name = unused(kind if owner in ("", "title") else f"{owner}_{kind}", taken)


def _inside(column: Column, labelled: Sequence[Column]) -> bool:
    """Whether most of its values are parts of labelled values, or their labels."""
    labels = {one.field.label for one in labelled}
    inside = sum(
        column.values[number][0].rstrip(":： ") in labels
        or any(
            outer.start <= spans[0].end and spans[0].start < outer.end
            for other in labelled
            for outer in other.spans.get(number, ())
        )
        for number, spans in column.spans.items()
    )
    return inside * 2 > len(column.spans)


def _merge_layouts(columns: list[Column]) -> list[Column]:
    merged: list[Column] = []
    for column in columns:
        for other in merged:
            same = (other.field.role, other.field.kind) == (column.field.role, column.field.kind)
            if same and column.field.role and other.spans.keys().isdisjoint(column.spans):
                other.fields += column.fields
                other.spans |= column.spans
                other.values |= column.values
                break
        else:
            merged.append(column)
    return merged


def _holds_data(column: Column, link: Column | None, records: Sequence[Block]) -> bool:
    texts = column.texts
    if column.field.label:
        return True
    if not any(character.isalnum() for text in texts for character in text):
        return False
    if all(map(_RANK.fullmatch, texts)) or (link and all(map(_is_action, texts))):
        return False
    if not column.constant:
        return True
    # One query's results can all share a value. Markup that names it says that it is one.
    pages = {id(records[number].parent.tape) for number in column.values}
    named = bool(column.field.hint) and not _CAPTION_MARKUP.search(column.field.hint)
    return named and not link and len(pages) < 3 and not _CAPTION.search(texts[0])


def _is_action(text: str) -> bool:
    return changes_a_record(text) or opens_a_record(text)


def _tidied(column: Column, records: Sequence[Block]) -> list[Column]:
    """Cuts off punctuation and a label that the values share, and parts `$79 (53%)` in two."""
    texts = column.texts
    if len(texts) > 1 and all(map(_NUMBER_AND_NOTE.fullmatch, texts)):
        note = _narrowed(column, Delimiters(r"(?:^|>)[^<]*\(", r"\)"), records, copy=True)
        name = snake_case(column.field.label or column.field.hint)
        note.field.label = f"{name} {name_from_values(note.texts)}"
        return [_narrowed(column, Delimiters("", r"\(|$"), records), note]
    before = after = ""
    if lead := _shared([m[0] for text in texts if (m := _LEADING.match(text))], texts, 0.6):
        before = f"^(?:{GAP}{quote(lead)})?"
    elif prefix := _shared([m[1] for text in texts if (m := _PREFIX.match(text))], texts, 1):
        before = f"^(?:{GAP}{literal(prefix)}{GAP}:)?" if len(texts) > 1 else ""
    unopened = [")" for text in texts if text.endswith(")") and text.rfind("(") <= 0]
    ends = [m[0] for text in texts if (m := _TRAILING.search(text))]
    if tail := _shared(ends + unopened, texts, 0.3 if column.field.label else 0.6):
        after = f"{quote(tail)}{GAP}$|"
    if before or after:
        return [_narrowed(column, Delimiters(before, f"{after}$"), records)]
    return [column]


def _shared(found: list[str], texts: list[str], share: float) -> str:
    counts = Counter(found).most_common(1)
    return counts[0][0] if counts and counts[0][1] >= share * len(texts) else ""


def _narrowed(
    column: Column, delimiters: Delimiters, records: Sequence[Block], *, copy: bool = False
) -> Column:
    fields = [replace(field) for field in column.fields] if copy else column.fields
    narrowed = Column(fields, {}, {})
    for field in fields:
        field.cuts += (Cut(delimiters),)
        part = Column.read(field, records)
        narrowed.spans |= part.spans
        narrowed.values |= part.values
    return narrowed


def _position(column: Column, records: Sequence[Block]) -> float:
    return fmean(
        [
            (spans[0].end - records[n].span.start) / (records[n].span.end - records[n].span.start)
            for n, spans in column.spans.items()
        ]
        or [1]
    )


def _without_repeats(columns: list[Column]) -> list[Column]:
    """A picture, a title and "more" often link to one page: the title's link is kept."""
    texts = {field for one in columns for field in one.fields}
    kept: list[Column] = []
    for column in sorted(columns, key=lambda one: (-len(one.values), one.field.owner not in texts)):
        repeat = not column.field.label and any(
            other.field.kind is column.field.kind
            and all(other.values.get(number) == value for number, value in column.values.items())
            and (column.field.kind is not Kind.TEXT or other.spans == column.spans)
            for other in kept
        )
        if column.values and not repeat:
            kept.append(column)
    return [column for column in columns if column in kept]
