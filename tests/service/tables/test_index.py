"""Searching, filtering and sorting through the index gives what a person would expect."""

from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from smartcrawler.errors import InputError
from smartcrawler.service.browsing import index
from smartcrawler.service.browsing.index import Browsing
from smartcrawler.service.browsing.tables import Indexes, page_of
from smartcrawler.store.views import tables
from smartcrawler.store.views.records import Selection, selected_tables, table_records
from tests.service.daemon import eventually
from tests.support.stored import StoredCrawl

WORDS = ["Oak", "oak tree", "café", "CAFE", "100%", "a_b", "back\\slash", 'na"me', "Straße", "7"]


@pytest.fixture(scope="module", autouse=True)
def short_ranges():
    with patch.object(tables, "RANGE", 7), patch.object(index, "RANGE", 7):
        yield


class Table:
    def __init__(self, folder, rows, clock=float):
        self.crawl, self.indexes = StoredCrawl(folder), Indexes(clock)
        self.form = self.crawl.form(self.crawl.site("a.example"))
        self.ids = self.crawl.records(self.form, rows)
        self.rows = dict(zip(self.ids, rows, strict=True))

    def found(self, is_growing=False, **browsing):
        later = self.crawl.snapshot if is_growing else None
        with self.crawl.snapshot() as snapshot:
            current = self.indexes.current(snapshot, None, None, later)
        return paged(current, Browsing(**browsing), 2)

    def column(self, name, **browsing):
        return [self.rows[key].get(name) for key in self.found(**browsing)]


def paged(indexes, browsing, limit):
    page = page_of(indexes, browsing, None, 0, limit)
    found = page.ids
    while page.next:
        page = page_of(indexes, browsing, page.next, 0, limit)
        assert page_of(indexes, browsing, None, len(found), limit).ids == page.ids
        found = found + page.ids
    assert page.matches == len(found)
    return found


@pytest.fixture(scope="module")
def three_tables(tmp_path_factory):
    crawl = StoredCrawl(tmp_path_factory.mktemp("three"))
    for name, size in zip("abc", (23, 1, 40), strict=True):
        rows = [{"name": WORDS[n % 10], "note": WORDS[n * n % 7]} for n in range(size)]
        ids = crawl.records(crawl.form(crawl.site(f"{name}.example")), rows)
    crawl.change("records", ids[4], gone_at=1)
    crawl.change("records", ids[9], details={"more": ["oak"]})
    crawl.change("records", ids[12], position=ids[11])
    with crawl.snapshot() as snapshot:
        yield snapshot, Indexes().current(snapshot, None, None)


@settings(max_examples=60, phases=[Phase.generate])
@given(
    search=st.none() | st.sampled_from([*WORDS, '"oak tree"', "strasse", "%", "absent", "oak 7"]),
    sort=st.sampled_from([None, "name", "more"]),
    descending=st.booleans(),
    limit=st.sampled_from([1, 5, 23, 100]),
)
def test_pages_hold_each_match_once(three_tables, search, sort, descending, limit):
    (snapshot, indexes), selection = three_tables, Selection(search=search)
    stored = selected_tables(snapshot, selection)
    wanted = [int(r["id"], 16) for one in stored for r in table_records(snapshot, one, selection)]
    found = paged(indexes, Browsing(search, (), sort, descending), limit)
    assert sorted(found) == sorted(wanted)
    assert sort or found == sorted(wanted)


RISING = {
    "amount": ["-$1,578.00", "($90.50)", "$0.00", "$9.99", "$85.00", "$14,325.20"],
    "betrag": ["-3,5 €", "2,25 €", "10 €", "1.200,50 €"],
    "issued": ["12/31/1999", "02/13/2020", "11/01/2020", "01/05/2021"],
    "filed": ["Dec 2, 2019", "Apr 30, 2020", "Feb 1, 2021"],
    "seen": ["2025-06-19T23:00:00+09:00", "2025-06-19T15:00:00+00:00", "2025-06-19T12:00:00-04:00"],
    "name": ["Ávila", "baker", "Éluard", "Łukasz", "O'Brien", "Olsen", "Østergaard", "Zola"],
    "permit no": ["P-9", "P-10", "P-100"],
    'a "b".c[0]': ["a", "b"],
}


@pytest.mark.parametrize("name", RISING)
def test_a_column_sorts_by_its_type_with_blanks_last(tmp_path, name):
    rising = RISING[name]
    table = Table(tmp_path, [{"other": "x"}, *({name: v} for v in rising[1::2] + rising[::2])])
    assert table.column(name, sort=name) == [*rising, None]
    assert table.column(name, sort=name, descending=True) == [*rising[::-1], None]


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    rows = [
        ("Østergaard", "$14,325.20", "02/13/2020"),
        ("O'Brien", "-$578.00", "12/31/2020"),
        ("D’Arcy", "$1,000,000.00", "01/01/2021"),
        ("Brien", "$143.25", ""),
    ]
    fields = [{n: v for n, v in zip(("who", "fee", "day"), r, strict=True) if v} for r in rows]
    return Table(tmp_path_factory.mktemp("people"), fields)


@pytest.mark.parametrize(
    ("search", "who"),
    [
        *((typed, "Østergaard") for typed in ("ostergaard", "ØSTER", "14325", "14,325", "14325.2")),
        *((typed, "O'Brien") for typed in ("O'Brien", "o’brien", "obrien", "−$578")),
        *((typed, "D’Arcy") for typed in ("d'arcy", "1000000", "“01/01/2021”")),
    ],
)
def test_a_search_finds_a_value_as_people_type_it(people, search, who):
    assert people.column("who", search=search) == [who]


@pytest.mark.parametrize(
    ("filters", "initials"),
    [
        ({"who": "brien"}, "OB"),
        ({"who": "=brien"}, "B"),
        ({"who": "brien", "fee": "<0"}, "O"),
        ({"fee": ">= 14,325.20"}, "ØD"),
        ({"fee": "-600..200"}, "OB"),
        ({"fee": "=143.25"}, "B"),
        ({"fee": "14325"}, "Ø"),
        ({"day": "2020"}, "ØO"),
        ({"day": "2020-12"}, "O"),
        ({"day": ">2020"}, "D"),
        ({"day": "..12/31/2020"}, "ØO"),
        ({"day": "="}, "B"),
    ],
)
def test_a_filter_goes_by_its_columns_type(people, filters, initials):
    assert "".join(who[0] for who in people.column("who", filters=[*filters.items()])) == initials


def test_a_filter_that_is_not_of_the_type_says_what_to_write(people):
    with pytest.raises(InputError, match=r"day cannot be compared with 'soon'.*2024-01-31"):
        people.found(filters=[("day", "<soon")])


@pytest.mark.parametrize("is_growing", [False, True])
def test_the_index_follows_every_kind_of_change(tmp_path, is_growing):
    table = Table(
        tmp_path, [{"name": f"oak {n}", "day": f"01/0{n % 9 + 1}/2020"} for n in range(200)]
    )
    crawl, ids = table.crawl, table.ids
    assert table.found(search="oak", is_growing=is_growing) == ids
    crawl.change("records", ids[0], gone_at=1)
    crawl.change("records", ids[30], fields={"name": ["elm"]})
    crawl.change("records", ids[60], details={"note": ["elm"]})
    crawl.change("records", ids[90], taught={"name": ["elm"]})
    [added] = crawl.records(table.form, [{"name": "elm", "day": "13/01/2020"}])
    assert table.found(search="elm", is_growing=is_growing) == [ids[30], ids[60], ids[90], added]
    assert len(table.found(search="oak", is_growing=is_growing)) == 197
    # That one date has settled that the day comes first, in the rows from before it too.
    assert table.found(filters=[("day", "2020-01-02..2020-01-31")]) == [added]


def test_a_costly_table_that_is_in_use_catches_up_behind_its_readers_back(tmp_path):
    seconds = count()
    table = Table(tmp_path, [{"name": "oak"}], lambda: next(seconds))
    assert len(table.found(is_growing=True)) == 1
    table.crawl.records(table.form, [{"name": "elm"}] * 2)
    assert len(table.found(is_growing=True)) == 1
    eventually(lambda: len(table.found(is_growing=True)) == 3)
    table.crawl.records(table.form, [{"name": "fir"}] * 3)
    seconds = count(next(seconds) + 60)
    assert len(table.found(is_growing=True)) == 6
