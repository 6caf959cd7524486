"""Turns a record's keyed values into its named fields."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Literal

from ada_url import join_url

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.grids import Entry
from smartcrawler_extractors.layout.marks import address_of
from smartcrawler_extractors.layout.nodes import PlainRow
from smartcrawler_extractors.layout.tags import tag_of
from smartcrawler_extractors.layout.values import ICON, IMAGE, LINK, Value
from smartcrawler_extractors.layout.words import is_action, snake_case
from smartcrawler_extractors.reading import Record

Kind = Literal["text", "prose", "link", "image"]
POSITION = "position"
"""As a separator: the text ends with a latitude and a longitude."""
TAG = re.compile(r"([^\W\d][^:]{0,24}): (?=\S)")
IN_BRACKETS = re.compile(r"(?<=\S) \(([^()]{1,40})\)$")
_POSITION = re.compile(r"(.*\S) (-?[1-8]?\d\.\d{3,}),? (-?(?:1[0-7]\d|\d\d?)\.\d{3,})")


@dataclass(frozen=True)
class Column:
    """The values under any of `keys`. With no `name` they are not data, if they are `captions`.

    A `prefix` and an `ending` are cut off.
    A value that `separator` divides into as many as `parts` goes to those
    fields, and any other to `name`. The paragraphs of prose are joined.
    One of the `tags` before a value, as in "task: …", goes to the first of `asides`. With `notes`,
    what stands in brackets after it goes to the second.
    """

    name: str
    keys: tuple[str, ...]
    kind: Kind = "text"
    captions: tuple[str, ...] = ()
    prefix: str = ""
    ending: str = ""
    separator: str = ""
    parts: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    notes: bool = False
    asides: tuple[str, ...] = ()

    @property
    def fields(self) -> tuple[str, ...]:
        asides = compress(self.asides, (self.tags, self.notes))
        return (*(self.parts or (self.name,) * bool(self.name)), *asides)


@dataclass(frozen=True)
class PlainColumns:
    """Reads the plain rows of a table as `Columns` would, but with no look at their nodes.

    Each column has a field for its text, and perhaps one for its link.
    """

    names: list[str]
    links: list[str]

    def record(self, entry: Entry, base: str | None) -> Record | None:
        """None if the row needs a closer look."""
        row = entry.row
        if not isinstance(row, PlainRow) or len(row.texts) != len(self.names):
            return None
        if entry.more or entry.notes or entry.group or row.tag.leads_somewhere:
            return None
        if not any(row.wrappers):
            return {name: [text] for name, text in zip(self.names, row.texts, strict=True) if text}
        record: Record = {}
        cells = zip(self.names, self.links, row.texts, row.wrappers, strict=True)
        for name, link_name, text, wrapper in cells:
            if text:
                record[name] = [text]
            if wrapper and (link := address_of(tag_of(wrapper), text)):
                if not link_name:
                    return None
                record[link_name] = [absolute(base, link) if base else link]
        return record


@dataclass(frozen=True)
class Columns:
    columns: tuple[Column, ...]

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {key: column for column in self.columns for key in column.keys}

    @cached_property
    def _by_branch(self) -> dict[str, Column | None]:
        """For each element on the way to a value: its column, if it holds only one."""
        found: dict[str, Column | None] = {}
        for key, column in self._by_key.items():
            for branch in _branches(key) if column.name else ():
                found[branch] = column if found.get(branch, column) is column else None
        return found

    @cached_property
    def _plain_names(self) -> dict[str, str]:
        return {
            k: c.name for k, c in self._by_key.items() if c.name and c == Column(c.name, c.keys)
        }

    def plain(self, headers: Mapping[int, str]) -> PlainColumns | None:
        """If the text under each header is a field just as it stands."""
        keys = [f"^{headers.get(number)}" for number in range(1, len(headers) + 1)]
        names = [self._plain_names[key] for key in keys if key in self._plain_names]
        links = [one.name if (one := self._by_key.get(key + LINK)) else "" for key in keys]
        return PlainColumns(names, links) if len(set(names)) == len(keys) else None

    def record(self, values: list[Value], base: str | None) -> tuple[Record, list[str]]:
        """The record, and the texts for which it has no field."""
        record: Record = {}
        strays: list[Value] = []
        for value in values:
            column = self._by_key.get(value.key)
            if column and column.name:
                _add(record, column, value.text, base)
            elif not column or (column.captions and value.text not in column.captions):
                strays.append(value)
        unread = []
        for key, text, _ in strays:
            if column := self._new(key, text) or self._nearest(key, record):
                _add(record, column, text, base)
            elif key[0] != "^" and not suffix(key) and _says_something(text):
                unread.append(text)
        return record, unread

    def _new(self, key: str, text: str) -> Column | None:
        """A label or a header that the sample did not have names its own field."""
        if key[0] not in "=^" or (key[0] == "^" and "/" in key) or suffix(key) == IMAGE:
            return None
        if key in self._by_key and is_action(text):
            return None
        name = snake_case(key[1:].removesuffix(LINK))
        return Column(f"{name}_url", (), "link") if suffix(key) else Column(name, ())

    def _nearest(self, key: str, record: Record) -> Column | None:
        """Markup may differ a little from record to record, around a field that is still empty."""
        if key in self._by_key:
            return None
        for branch in _branches(key):
            if branch in self._by_branch:
                column = self._by_branch[branch]
                is_free = column and (
                    column.kind == "prose" or record.keys().isdisjoint(column.fields)
                )
                return column if is_free else None
        return None


def suffix(key: str) -> str:
    return next((one for one in (LINK, IMAGE, ICON) if key.endswith(one)), "")


def absolute(base: str, link: str) -> str:
    try:
        return str(join_url(base, link))
    except ValueError:
        return link


def divided(text: str, separator: str) -> list[str]:
    if separator == POSITION:
        return (
            list(found.groups())
            if (found := _POSITION.fullmatch(text[:300])) and len(text) < 300
            else [text]
        )
    return [part.strip() for part in text.removesuffix(")" * (separator == " (")).split(separator)]


def _says_something(text: str) -> bool:
    return any(map(str.isalnum, text)) and not is_action(text)


def _branches(key: str) -> Iterable[str]:
    """The elements around a value from the nearest, each also as it is without its class."""
    kind = suffix(key)
    steps = key.removesuffix(kind).split("/")
    for end in range(len(steps), 0, -1):
        if steps[end - 1]:
            yield "/".join(steps[:end]) + kind
            above = "/".join(steps[: end - 1])
            yield f"{above}/{steps[end - 1].partition(':')[0].partition('.')[0]}*{kind}"


def _add(record: Record, column: Column, text: str, base: str | None) -> None:
    if column.kind in ("link", "image"):
        link = absolute(base, text) if base else text
        if link not in (links := record.setdefault(column.name, [])):
            links.append(link)
        return
    if column.prefix or column.ending:
        text = text.removeprefix(column.prefix).removesuffix(column.ending).strip() or text
    if len(column.asides) == 2:
        if (tag := TAG.match(text)) and tag[1] in column.tags:
            record.setdefault(column.asides[0], []).append(tag[1])
            text = text[tag.end() :]
        if column.notes and (note := IN_BRACKETS.search(text)):
            record.setdefault(column.asides[1], []).append(note[1])
            text = text[: note.start()]
    if column.parts and len(parts := divided(text, column.separator)) == len(column.parts):
        for name, part in zip(column.parts, parts, strict=True):
            if part:
                record.setdefault(name, []).append(part)
    elif column.kind == "prose" and column.name in record:
        record[column.name][-1] += f" {text}"
    else:
        record.setdefault(column.name, []).append(text)
