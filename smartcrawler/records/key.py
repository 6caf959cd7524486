"""What makes two rows the same record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import parse_qsl, urlencode

from smartcrawler.domain import Fields
from smartcrawler.records.history.variation import comparable

_SESSION_IN_PATH = re.compile(r";j?sessionid=[^/?]*|/\(S\(\w+\)\)", re.I)
_SCHEME = re.compile(r"^https?://(www\.)?")

Kind = Literal["link", "identifier", "shared link", "fields", "given"]


@dataclass(frozen=True, slots=True)
class RecordKey:
    kind: Kind
    fields: tuple[str, ...]
    parameters: tuple[str, ...] = ()
    """Those of a link's that tell one record from another."""
    volatile: tuple[str, ...] = ()
    link_field: str = ""
    """Holds the address of the record's own page."""
    has_exports: bool = False
    is_of_database: bool = False
    """The rows have the several short fields of records, not a title and a snippet."""

    def of(self, row: Fields) -> str:
        if self.kind == "link" and (links := row.get(self.fields[0])):
            return bare_link(links[0], self.parameters)
        names = self.fields
        if self.kind == "identifier" and (values := row.get(names[0])):
            return "".join("|".join(values).split())
        if self.kind == "shared link":
            row = row | {names[0]: [bare_link(u, self.parameters) for u in row.get(names[0], ())]}
        if self.kind == "link" or not any(name in row for name in names):
            names = tuple(self._stable(row))
        return "\x1f".join(comparable(["|".join(row.get(name, ()))]) for name in names)

    def link(self, row: Fields) -> str:
        links = row.get(self.link_field)
        return links[0] if links else ""

    def _stable(self, row: Fields) -> Iterator[str]:
        return (name for name in row if name not in self.volatile)

    def differences(self, first: Fields, second: Fields) -> list[str]:
        """The lasting fields in which two readings of a record disagree."""
        if first == second:
            return []
        return [
            name
            for name in self._stable(first)
            if name in second and comparable(first[name]) != comparable(second[name])
        ]

    def are_equal(self, first: Fields, second: Fields) -> bool:
        """Whether two rows of one page, which have this key, are two records that look alike."""
        if self.kind in ("link", "shared link"):  # two excerpts of one page are one hit
            return self.is_of_database and first == second
        return self.kind != "given" and not self.differences(first, second)

    def is_refuted_by(self, first: Fields, second: Fields, *, in_one_query: bool) -> bool:
        """Whether two rows with this key, seen in one round, must be different records."""
        differing = len(self.differences(first, second))
        is_comparable = in_one_query or not self.has_exports
        if self.kind in ("given", "fields") or not (differing and is_comparable):
            return False
        if self.kind == "shared link":  # what is not in this key may be an excerpt
            return in_one_query
        compared = sum(name not in self.fields for name in self._stable(first))
        return in_one_query or self.kind == "identifier" or differing > compared / 2


def parameters_of(link: str) -> dict[str, str]:
    return dict(parse_qsl(link.partition("#")[0].partition("?")[2], errors="backslashreplace"))


def bare_link(link: str, parameters: Sequence[str]) -> str:
    address, _, fragment = link.partition("#")
    path = _SCHEME.sub("", _SESSION_IN_PATH.sub("", address.partition("?")[0]))
    query = urlencode(sorted(pair for pair in parameters_of(link).items() if pair[0] in parameters))
    return path + f"?{query}" * bool(query) + f"#{fragment}" * bool(fragment)
