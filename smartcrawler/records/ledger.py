"""Entering the rows of result pages as records: new ones, known ones, changed ones."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from smartcrawler.domain import Fields
from smartcrawler.records.history.variation import Variation, differences
from smartcrawler.records.key import RecordKey
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.stored import Change, NotedChange, Sighting, StoredPage, StoredRecord
from smartcrawler.records.twins import ADDRESS, Twins
from smartcrawler.records.wrappers import Rows
from smartcrawler.urls import fingerprint


class KeyRefutedError(Exception):
    """Two different records have the same key."""


class Row(NamedTuple):
    id: int
    fields: Fields
    is_new: bool
    """No query of this form has shown it in this round."""
    is_repeat: bool = False
    """An earlier page of the same query has."""


class Keyed(NamedTuple):
    id: int
    key: str
    fields: Fields
    list_name: str


@dataclass(slots=True)
class Ledger:
    """Works in memory, so that nothing is written if the key turns out to be wrong."""

    site_id: int
    form_id: int
    key: RecordKey
    position: int
    twins: Twins | None = None
    """Needed once the form has answered with a record's own page."""
    variation: Variation = field(default_factory=Variation)
    incidental: Collection[str] = ()
    """The fields that are known to differ without any change in the record."""
    known: dict[int, StoredRecord] = field(default_factory=dict)
    touched: dict[int, StoredRecord] = field(default_factory=dict)
    sightings: list[Sighting] = field(default_factory=list)
    changes: list[NotedChange] = field(default_factory=list)
    added: int = 0

    def identify(self, rows: Rows) -> list[Keyed]:
        """An id holds the site and not the form, so two forms on one table share records."""
        found: list[Keyed] = []
        first: dict[str, Fields] = {}
        copies: Counter[str] = Counter()
        is_single = rows.version == OWN_PAGE
        for list_name, row in chain(zip(repeat(""), rows.main), rows.others):
            if list_name or is_single or self.twins:
                twin, key, fields = self._keyed(row, list_name, is_single=is_single)
            else:
                twin, key, fields = None, self.key.of(row), row
            if key not in first:
                first[key] = fields
            elif list_name or self.key.are_equal(first[key], fields):
                copies[key] += 1
                twin, key = None, f"{key}\x1e{copies[key]}"
            found.append(Keyed(twin or fingerprint(self.site_id, key), key, fields, list_name))
        return found

    def _keyed(
        self, row: Fields, list_name: str, *, is_single: bool
    ) -> tuple[int | None, str, Fields]:
        if list_name:
            texts = ([v for v in row[name] if not v.startswith("http")] for name in sorted(row))
            return None, repr([values for values in texts if values]), row
        twins = self.twins
        fields = twins.as_listed(row) if twins and is_single else row
        key = self.key.of(fields)
        if is_single and not fields.keys() >= set(self.key.fields):
            key = repr(sorted(row[name] for name in row if name != ADDRESS))
        return twins.find(fields, is_single=is_single) if twins else None, key, fields

    def apart_from_other_forms(self, rows: Sequence[Keyed]) -> list[Keyed]:
        """Two registers of one site may each number their records from 1."""
        return [
            row._replace(id=fingerprint(self.form_id, row.key)) if self._is_namesake(row) else row
            for row in rows
        ]

    def _is_namesake(self, row: Keyed) -> bool:
        other = self.known.get(row.id)
        if other is None or other.form_id == self.form_id or self.key.kind in ("link", "given"):
            return False
        ours = _texts(v for name, v in row.fields.items() if name not in self.key.volatile)
        return len(ours & _texts(other.fields.values())) < 0.8 * len(ours)

    def enter(
        self, page: StoredPage, rows: Sequence[Keyed], version: int, shown: Mapping[int, set[int]]
    ) -> list[Row]:
        """`shown` has the queries that have shown each known record in the page's round."""
        entered: dict[int, Row] = {}
        self.variation.note_page([row.fields for row in rows if not row.list_name])
        for row in rows:
            if row.id in entered:
                self._check(entered[row.id].fields, row, in_one_query=True)
                continue
            queries, known = shown.get(row.id, ()), self.known.get(row.id)
            is_repeat = page.query_id in queries
            # A file may spell out what its page abbreviates.
            if known and known.form_id == self.form_id and is_repeat and not self.key.has_exports:
                self._check(known.fields, row, in_one_query=len(queries) == 1)
            if known and queries and not is_repeat and self._is_read_alike(known, version):
                self.variation.note_repeat(row.id, known.fields, row.fields)
            self._enter(row, page, version)
            entered[row.id] = Row(row.id, row.fields, not queries, is_repeat)
        page.rows = len(entered)
        self.sightings += [
            Sighting(page.id, row.id, page.query_id, place, row.is_new, page.fetched_at, version)
            for place, row in enumerate(entered.values())
        ]
        return list(entered.values())

    def _is_read_alike(self, record: StoredRecord, version: int) -> bool:
        return record.form_id == self.form_id and version == record.wrapper_version != OWN_PAGE

    def _check(self, earlier: Fields, row: Keyed, *, in_one_query: bool) -> None:
        if not row.list_name and self.key.is_refuted_by(
            earlier, row.fields, in_one_query=in_one_query
        ):
            raise KeyRefutedError

    def _enter(self, row: Keyed, page: StoredPage, version: int) -> None:
        record, fields = self.known.get(row.id), row.fields
        if record is None:
            self._add(row, page, version)
            return
        is_first, is_own = record.round < page.round, record.form_id == self.form_id
        if is_own and (version == OWN_PAGE) != (record.wrapper_version == OWN_PAGE):
            self._meet_twin(record, {} if version == OWN_PAGE else fields)
        elif is_own and is_first:
            self._renew(record, fields, page, version)
        elif is_own:
            self._check(record.fields, row, in_one_query=False)
            if fields.keys() <= record.fields.keys():
                return
            record.fields = record.fields | fields | record.fields
        elif not is_first:
            return
        if is_own and record.gone_at is not None:
            self.added += 1
            record.found_round = page.round
        record.round, record.gone_at = max(record.round, page.round), None
        self.touched[row.id] = record

    def _meet_twin(self, record: StoredRecord, listed: Fields) -> None:
        """Two layouts differ without any change in the record. The list's fields prevail."""
        others = {n: v for n, v in record.fields.items() if v not in listed.values()}
        record.fields = listed | others | listed
        record.link = self.key.link(listed) or record.link

    def _add(self, row: Keyed, page: StoredPage, version: int) -> None:
        self.position += 1
        self.added += 1
        record = self.known[row.id] = self.touched[row.id] = StoredRecord(
            row.id,
            self.site_id,
            self.form_id,
            self.position,
            row.key,
            row.fields,
            self.key.link(row.fields),
            page.id,
            version,
            page.fetched_at,
            page.round,
        )
        record.list_name, record.found_round = row.list_name, page.round
        if self.twins:
            self.twins.add(row.id, row.fields, is_single=version == OWN_PAGE)

    def _renew(self, record: StoredRecord, fields: Fields, page: StoredPage, version: int) -> None:
        old = record.fields
        ignored = (
            set()
            if old == fields
            else {*self.incidental, *self.variation.varying, *addresses(self.key, (old, fields))}
        )
        # Another wrapper may find other fields, and that is no change in the record.
        if not self._is_read_alike(record, version) or self.key.has_exports:
            ignored |= old.keys() ^ fields.keys()
        is_comparable = record.gone_at is None and not record.found_round and not record.list_name
        if is_comparable and (differing := differences(old, fields, ignored)):
            self.changes.append(
                NotedChange(
                    record.id, page.round, Change.CHANGED, page.fetched_at, old, fields, differing
                )
            )
            record.files = None
        record.fields, record.link = fields, self.key.link(fields) or record.link
        record.page_id, record.wrapper_version = page.id, version


def addresses(key: RecordKey, rows: Iterable[Fields]) -> set[str]:
    """The fields that are links. They may carry a session, so they tell of no change."""
    return {
        name
        for row in rows
        for name in key.volatile
        if name in row and row[name][0].startswith(("http://", "https://"))
    }


def _texts(columns: Iterable[list[str]]) -> set[str]:
    return {value for values in columns for value in values if not value.startswith("http")}
