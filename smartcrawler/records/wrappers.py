"""A form's wrappers: which one reads a page, and when a better one can be learnt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from smartcrawler.domain import Fields, Response
from smartcrawler.page.tree import PageError
from smartcrawler.records.columns import ValueSets, agreement, completed, match_columns, value_sets
from smartcrawler.records.export_files import read_export
from smartcrawler.records.page import Page, discover_lists
from smartcrawler.records.single_hits import OWN_PAGE, read_single_hit
from smartcrawler.records.teaching.joining import Names, as_learnt, as_taught, joined, shared_names
from smartcrawler.records.twins import ADDRESS
from smartcrawler_extractors import OTHER_TEXT, ExtractionError, PageLimitError, Reading, Wrapper
from smartcrawler_extractors.discovery.json_lists import rule_of_rows
from smartcrawler_extractors.json_records import members_of

_ON_TRIAL = 0


class Origin(StrEnum):
    LEARNT = "learnt"
    """From the result pages themselves."""
    REPAIRED = "repaired"
    """After the site changed its template. It does not apply to the pages from before."""
    TAUGHT = "taught"


@dataclass(frozen=True, slots=True)
class Versioned:
    version: int
    origin: Origin
    wrapper: Wrapper
    created_at: float


@dataclass(frozen=True, slots=True)
class Rows:
    """What was read from one page."""

    main: list[Fields] = field(default_factory=list)
    others: list[tuple[str, Fields]] = field(default_factory=list)
    """The rows of its further lists, each after its list's name."""
    version: int = 0
    unread_rows: int = 0
    unread: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.main) + len(self.others)

    @property
    def every(self) -> list[Fields]:
        return self.main + [fields for _, fields in self.others]


class Wrappers:
    def __init__(self, versions: list[Versioned]) -> None:
        self.versions = versions
        self.form_page: Page | None = None
        self.list_html = ""
        """The first page on which a wrapper found several rows."""
        self.shared_names: Names | None = None
        """Set while a taught wrapper's rows are joined with the learnt ones."""
        self._filler: Page | None = None
        self._filler_lines: frozenset[str] = frozenset()

    @property
    def current(self) -> Versioned | None:
        usable = (
            v for v in self.versions if self.shared_names is None or v.origin is Origin.TAUGHT
        )
        return max(usable, key=lambda known: known.version, default=None)

    @property
    def is_taught(self) -> bool:
        return self.current is not None and self.current.origin is Origin.TAUGHT

    @property
    def guesses_fields(self) -> bool:
        return self.current is not None and any(rule.rows for rule in self.current.wrapper.rules)

    def add(self, wrapper: Wrapper, origin: Origin, at: float) -> None:
        self.versions.append(Versioned(len(self.versions) + 1, origin, wrapper, at))

    def note_filler(self, page: Page, lines: Sequence[str]) -> None:
        """The page shows a list, such as "recent additions", for a query that cannot match.

        If its rows are not always the same, `lines` are the words by which to know that list.
        """
        self._filler, self._filler_lines = page, frozenset(lines)

    def is_filler(self, page: Page) -> bool:
        if self._filler is None:
            return False
        said = set(page.said.statements)
        if self._filler_lines:
            return self._filler_lines <= said
        return len(said.symmetric_difference(self._filler.said.statements)) <= 2  # the query's echo

    def read(self, page: Page) -> Rows:
        """A list's rows, or else a single hit with the version `OWN_PAGE`."""
        rows = self.read_list(page)
        if page.failure and not rows:
            first, last = page.said.shown or (1, 1)
            return Rows(unread_rows=last - first + 1, unread=(page.failure,))
        is_alone = self.is_taught and self.shared_names is None
        if rows or is_alone or not page.may_be_single or self.form_page is None:
            return rows
        hit = {} if self.is_filler(page) else read_single_hit(page, self.form_page, self.list_html)
        return Rows([hit | {ADDRESS: [page.url]}], version=OWN_PAGE) if hit else rows

    def read_list(self, page: Page) -> Rows:
        if self.shared_names is None or self.current is None:
            return self._by_newest(self.versions, page)
        taught, learnt = self._by_newest([self.current], page), self._learnt_rows(page)
        main = joined(taught.main, learnt.main, self.shared_names)
        fuller = learnt if len(main) > len(taught.main) else taught
        return replace(
            fuller,
            main=main,
            others=learnt.others,
            version=taught.version if taught else learnt.version,
        )

    def _learnt_rows(self, page: Page) -> Rows:
        return self._by_newest([v for v in self.versions if v.origin is not Origin.TAUGHT], page)

    def join(self, pages: Sequence[Page]) -> bool:
        """Whether a learnt wrapper sees the taught one's list. If need be, one is learnt now."""
        assert self.current is not None
        taught = [self._by_newest([self.current], page).main for page in pages]
        learnt = [self._learnt_rows(page).main for page in pages]
        names = shared_names(list(zip(taught, learnt, strict=True)))
        if names is None and any(taught) and (wrapper := self._discover(pages)):
            learnt = [self._rows(wrapper, _ON_TRIAL, page).main for page in pages]
            if names := shared_names(list(zip(taught, learnt, strict=True))):
                self.add(wrapper, Origin.LEARNT, pages[-1].fetched_at)
        self.shared_names = names
        return names is not None

    def read_exported(self, file: Response, shown: list[Fields]) -> list[Fields]:
        if self.shared_names is None:
            return read_export(file, shown)
        return [
            as_taught(row, self.shared_names)
            for row in read_export(file, list(map(as_learnt, shown)))
        ]

    def _by_newest(self, versions: Sequence[Versioned], page: Page) -> Rows:
        """By the newest wrapper that finds any."""
        for known in () if page.said.says_empty else reversed(versions):
            if known.origin is Origin.REPAIRED and page.fetched_at < known.created_at:
                continue
            rows = self._rows(known.wrapper, known.version, page)
            if len(rows) > 1 and not self.list_html:
                self.list_html = page.html
            if rows or known.origin is Origin.TAUGHT:
                return rows
        return Rows()

    def _rows(self, wrapper: Wrapper, version: int, page: Page) -> Rows:
        reading = _reading(wrapper, version, page)
        lists = [listing.records for listing in reading.lists]
        for place, records in enumerate(lists):
            if records and self._is_no_answer(wrapper, version, page, place):
                lists[place] = []
        if page.is_broken_off and any(lists):
            last = max(place for place, records in enumerate(lists) if records)
            lists[last] = lists[last][:-1]
        further = zip(reading.lists[1:], lists[1:], strict=True)
        others = [(listing.name, row) for listing, records in further for row in records]
        return Rows(lists[0], others, version, reading.unread_rows, reading.unread)

    def _is_no_answer(self, wrapper: Wrapper, version: int, page: Page, place: int) -> bool:
        """Whether a list is one that the site shows whatever is asked."""

        def listed(other: Page) -> list[Fields]:
            return _reading(wrapper, version, other).lists[place].records

        filler, own = self._filler, self.form_page
        if filler and listed(filler) and (listed(filler) == listed(page) or self.is_filler(page)):
            return True
        # Some forms stand above the first page of all their records.
        return own is not None and (place > 0 or not page.has_hits) and listed(own) == listed(page)

    def better(self, pages: Sequence[Page]) -> Wrapper | None:
        """A wrapper from these pages, if it reads clearly more of them than today's do."""
        read = [(page, self.read(page)) for page in pages]
        lists = [(page, rows) for page, rows in read if not rows or rows.version != OWN_PAGE]
        wrapper = self._discover([page for page, _ in lists])
        if wrapper is None or (self.current and wrapper == self.current.wrapper):
            return None
        before = [row for _, rows in lists for row in rows.every]
        after = [row for page, _ in lists for row in self._rows(wrapper, _ON_TRIAL, page).every]
        return wrapper if after and _is_improvement(before, after) else None

    def repaired(self, page: Page, known: ValueSets) -> Wrapper | None:
        """A wrapper for a changed template, whose fields keep the names that their values had."""
        if self.shared_names is None:
            before = agreement(self.read(page).main, known)
        else:
            before = agreement(self._learnt_rows(page).main, known := as_learnt(known))
        wrapper = self._discover([page]) if before < 0.8 else None
        if wrapper is None:
            return None
        found = value_sets(self._rows(wrapper, _ON_TRIAL, page).main)
        wrapper = wrapper.renamed(completed(match_columns(found, known, least=0.3), wrapper.fields))
        is_better = agreement(self._rows(wrapper, _ON_TRIAL, page).main, known) > before + 0.1
        return wrapper if is_better else None

    def _discover(self, pages: Sequence[Page]) -> Wrapper | None:
        if answers := [page.tape.json for page in pages if page.said.json_rows]:
            rule = rule_of_rows([row for rows in answers for row in members_of(rows)])
            return Wrapper.of_json(rule) if rule.names else None
        own = self.form_page
        lists_records = own is not None and own.has_hits and any(p.has_hits for p in pages)
        without = [page for page in (None if lists_records else own, self._filler) if page]
        try:
            return discover_lists(pages, without)
        except (PageLimitError, PageError) as error:
            max(pages, key=lambda page: len(page.html)).failure = str(error)
            return None
        except ExtractionError:
            return None


def _reading(wrapper: Wrapper, version: int, page: Page) -> Reading:
    for reader, reading in page.readings.values():
        if reader is wrapper:  # perhaps while it was on trial
            return reading
    try:
        reading = page.read_by(wrapper)
    except (PageLimitError, PageError) as error:
        page.failure = str(error)
        reading = wrapper.read("")  # it has as many lists as any other reading
    page.readings[version] = (wrapper, reading)
    return reading


def _is_improvement(before: list[Fields], after: list[Fields]) -> bool:
    """More rows, or more of the same rows' text in no fewer fields."""

    def size(rows: list[Fields]) -> int:
        return sum(len(value) for row in rows for values in row.values() for value in values)

    if len(after) > len(before):
        return size(after) >= 0.8 * size(before)
    cells, cells_before = (
        sum(len(row) - (OTHER_TEXT in row) for row in rows) for rows in (after, before)
    )
    if len(after) < len(before):
        return size(after) > 1.5 * size(before)
    return cells > cells_before or (cells == cells_before and size(after) > 1.02 * size(before))
