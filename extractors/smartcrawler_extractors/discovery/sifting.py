"""Runs proposed fields over sample records, and keeps those that hold data."""

import re
from collections.abc import Sequence
from statistics import fmean

from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Field, Kind
from smartcrawler_extractors.discovery.markup import (
    changes_a_record,
    is_action,
    is_changing_address,
)
from smartcrawler_extractors.discovery.nodes import Block
from smartcrawler_extractors.discovery.template import echoes_the_query
from smartcrawler_extractors.discovery.tidying import tidied, unscripted

_RANK = re.compile(r"\d+[.)]")
_CAPTION = re.compile(r"(?:[:：…]|\.\.\.|\b(?:by|on|in|at|from|to|of|for))$", re.I)
_CAPTION_MARKUP = re.compile("label|button|screen|icon|action|more|sep")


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
            column = unscripted(column, records)
            if holds_addresses(column, owner) or _is_shown_twice(owner, records):
                kept.append(column)
        elif _holds_data(column, links.get(column.field), records):
            kept += tidied(column, records, linked=column.field in links)
    position = {column: _position(column, records) for column in kept}
    texts = {field: one for one in kept for field in one.fields}
    for column in kept:  # An address follows the text of its link.
        if column.field.owner and (owner := texts.get(column.field.owner)):
            position[column] = position[owner]
    kept.sort(key=lambda column: (position[column], column.field.kind is not Kind.TEXT))
    return _without_repeats(kept)


def holds_addresses(column: Column, owner: Column | None) -> bool:
    addresses = [one for one in column.texts if not one.lower().startswith(("javascript:", "#"))]
    if len(addresses) * 2 <= len(column.texts):
        return False
    if owner and owner.texts and all(map(changes_a_record, owner.texts)):
        return False
    named = owner is not None and not all(map(is_action, owner.texts))
    if not named and all(map(is_changing_address, addresses)):
        return False
    return not column.constant or (column.field.kind is Kind.LINK and column.labelled)


def _is_shown_twice(text: Column | None, records: Sequence[Block]) -> bool:
    """A sample may be one record that matched in two ways, and its title is no caption."""
    return text is not None and len(records) == 2 and text.constant and text.field.heading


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
    if all(map(_RANK.fullmatch, texts)) or (link and all(map(is_action, texts))):
        return False
    if len(records) == 1:
        return len(texts[0]) > 25 or not _CAPTION.search(texts[0])
    if not column.constant or _is_shown_twice(column, records):
        return True
    # One query's results can all share a value. Its form, or its markup, says that it is one.
    if link or _CAPTION.search(texts[0]):
        return False
    if any(map(str.isdigit, texts[0])) or echoes_the_query(texts[0], records[0]):
        return True
    pages = {id(records[number].parent.tape) for number in column.values}
    named = bool(column.field.hint) and not _CAPTION_MARKUP.search(column.field.hint)
    return (named and len(pages) < 3) or len(records) <= 3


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
