"""A record may be met both in a list and on its own page, in two layouts and in either order."""

import re
from collections import Counter
from collections.abc import Iterable
from posixpath import dirname
from urllib.parse import parse_qs, urlsplit

from smartcrawler.domain import Fields
from smartcrawler.learn.words import squashed
from smartcrawler.records.columns import ValueSets, completed
from smartcrawler.records.key import RecordKey
from smartcrawler.records.teaching.joining import MARK, Names, as_taught

ADDRESS = ""
"""The field in which a single hit carries the address that its query led to."""
_MOST_NAMESAKES = 50
_DATE = re.compile(r"\d+[-./]\d+[-./]\d+|\b\d\d?\b.*\b\d{4}\b")


class Twins:
    def __init__(self, key: RecordKey, action: str, shared_names: Names | None = None) -> None:
        """`action` is where the form sends its queries."""
        self._key = key
        self._shared_names = shared_names
        self._action = urlsplit(action).path
        self._columns: ValueSets = {}
        self._shapes: ValueSets = {}
        self._names: dict[str, str] = {}
        """The list's name for a label of the records' pages, as twins have shown it."""
        self._rows: tuple[dict[int, Fields], dict[int, Fields]] = ({}, {})
        self._holders: tuple[dict[str, set[int]], dict[str, set[int]]] = ({}, {})
        """Of listed records and of single hits, by value."""

    def note_columns(self, listed: Iterable[Fields]) -> None:
        for row in listed:
            for name, values in row.items():
                self._columns.setdefault(name, set()).update(values)
                self._shapes.setdefault(name, set()).update(map(_shape, values))

    def add(self, record_id: int, row: Fields, *, is_single: bool) -> None:
        self._rows[is_single][record_id] = row
        for text in self._texts(row).values():
            self._holders[is_single].setdefault(text, set()).add(record_id)
        self.note_columns([] if is_single else [row])

    def find(self, row: Fields, *, is_single: bool) -> int | None:
        """The same record, as met in the other layout."""
        holders = (self._holders[not is_single].get(t, set()) for t in self._texts(row).values())
        near = Counter(other for ids in holders if len(ids) <= _MOST_NAMESAKES for other in ids)
        for other, _ in near.most_common(5):
            known = self._rows[not is_single][other]
            listed, single = (known, row) if is_single else (row, known)
            if self._are_twins(listed, single):
                self._learn_names(listed, single)
                return other
        return None

    def _texts(self, row: Fields) -> dict[str, str]:
        texts = ((n, squashed("".join(v))) for n, v in row.items() if n not in self._key.volatile)
        return {name: text for name, text in texts if text}

    def _are_twins(self, listed: Fields, single: Fields) -> bool:
        key = self._key
        if key.kind != "fields" and all(n in listed and n in single for n in key.fields):
            return key.of(listed) == key.of(single)
        cells, page = self._texts(listed), self._texts(single)
        found = [n for n, text in cells.items() if any(text in value for value in page.values())]
        if len(found) == len(cells):
            return len(found) > 1 or all(text in page.values() for text in cells.values())
        # The page may spell a value in another way, or lack it. Then a code must vouch for it.
        codes = {name for name in cells if _is_code(listed[name][0])}
        return len(found) >= len(cells) / 2 and bool(codes) and codes <= set(found)

    def _learn_names(self, listed: Fields, single: Fields) -> None:
        columns = {text: name for name, text in self._texts(listed).items()}
        for label, text in self._texts(single).items():
            if text in columns and label not in self._columns:
                self._names.setdefault(label, columns[text])

    def as_listed(self, single: Fields) -> Fields:
        """With the list's names for the fields that a list has too."""
        fields = {label: values for label, values in single.items() if label != ADDRESS}
        likeness = Counter(
            {
                (label, name): self._likeness(label, values[0], name)
                for label, values in fields.items()
                for name in self._columns
            }
        )
        names: dict[str, str] = {}
        for (label, name), score in likeness.most_common():
            if score >= 1 and label not in names and name not in names.values():
                names[label] = name
        names = completed(names, fields)
        fields = {names[label]: values for label, values in fields.items()}
        if any(map(self._is_own_address, single.get(ADDRESS, ()))):
            fields[self._key.link_field] = single[ADDRESS]
        if shared := self._shared_names:
            learnt = {shared.get(name) or name.lstrip(MARK): held for name, held in fields.items()}
            return as_taught(learnt, shared)
        return {name: fields[name] for name in self._columns if name in fields} | fields

    def _likeness(self, label: str, value: str, name: str) -> float:
        """Dates and small numbers are alike by chance, so they need a word in common as well."""
        if label == name.lstrip(MARK) or self._names.get(label) == name:
            return 3 + (label != name.lstrip(MARK))
        is_shaped = _shape(value) in self._shapes[name]
        is_known = value in self._columns[name] and not re.fullmatch(r"[\W\d]*", value)
        shares_word = bool(set(label.split("_")) & set(name.split("_")))
        return is_known + (is_shaped and (_is_code(value) or shares_word)) + shares_word / 2

    def _is_own_address(self, address: str) -> bool:
        """Whether it is built like the list's links."""
        own = urlsplit(address)
        link = urlsplit(next(iter(self._columns.get(self._key.link_field, ())), ""))
        if not link.path or dirname(own.path) != dirname(link.path):
            return False
        if parameters := set(self._key.parameters):
            return own.path == link.path and parameters <= parse_qs(own.query).keys()
        return own.path != self._action and (
            own.path != link.path or parse_qs(own.query).keys() == parse_qs(link.query).keys()
        )


def _shape(value: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d", "9", value))


def _is_code(value: str) -> bool:
    is_short = len(value) <= 40 and value.count(" ") <= 1
    is_amount = re.fullmatch(r"\W*\d{1,4}|.*\d[.,]\d+\W*", value)
    is_date = _DATE.search(value)
    return is_short and sum(map(str.isdigit, value)) >= 3 and not (is_amount or is_date)
