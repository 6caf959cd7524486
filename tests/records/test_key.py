from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.domain import Fields, Response
from smartcrawler.records.attachments import document_links, file_name
from smartcrawler.records.content import shows_no_content
from smartcrawler.records.export_files import read_export
from smartcrawler.records.key_learning import KeyEvidence, Sample, learn_key

NAMES = ["Ash", "Beech", "Cedar", "Elm", "Fir"]


def row(**values) -> Fields:
    return {name: [str(value)] for name, value in values.items()}


def exported(text, shown):
    body, kind = text.encode(errors="replace"), {"content-type": "text/csv; charset=utf-8"}
    return read_export(Response("http://x.test/", 200, kind, body, 0), shown)


def key_of(*pages, links=()):
    return learn_key([Sample(at, rows) for at, rows in enumerate(pages)], links, KeyEvidence())


def test_a_link_is_the_key_without_its_session_its_place_and_the_query():
    def hit(tree, place, word, session):
        return row(
            name=tree, url=f"http://x.test/t;jsessionid={session}?t={tree}&n={place}&q={word}"
        )

    key = key_of([hit(tree, at, "leaf", 1) for at, tree in enumerate(NAMES)], links=["url"])
    assert key.of(hit("Elm", 3, "leaf", 1)) == key.of(hit("Elm", 40, "bark", 2)) == "x.test/t?t=Elm"


def test_a_hit_that_a_text_search_lists_under_two_headings_is_one_record():
    def hit(tree, heading):
        url, excerpt = f"http://x.test/{tree}", f"...the {heading} of {tree}..."
        return row(title=tree, url=url, excerpt=excerpt, size="2 KB", group=heading)

    hits = [hit("Elm", "title"), hit("Ash", "title"), *(hit(tree, "text") for tree in NAMES)]
    key = key_of(hits, links=["url"])
    assert len(set(map(key.of, hits))) == len(NAMES)
    assert not key.is_refuted_by(hit("Elm", "title"), hit("Elm", "text"), in_one_query=True)


def test_a_link_that_only_counts_the_rows_is_refuted_by_the_next_query():
    key = key_of(
        [row(name=tree, url=f"http://x.test/t?n={at}") for at, tree in enumerate(NAMES)],
        links=["url"],
    )
    first, second = (row(name=tree, url="http://x.test/t?n=0") for tree in ("Ash", "Yew"))
    assert key.is_refuted_by(first, second, in_one_query=False)


def test_ranks_scores_and_snippets_are_no_part_of_a_key():
    page = [
        row(n=f"{at + 1}.", name=tree, score=f"{90 - at}%", text=f"... {tree} leaf ...")
        for at, tree in enumerate(NAMES)
    ]
    assert key_of(page).fields == ("name",)


def test_a_field_that_differs_from_query_to_query_is_no_part_of_a_key():
    pages = [[row(name=t, kind="tree", text=f"{t} {word}") for t in NAMES] for word in ("a", "b")]
    assert key_of(pages[0]).fields == ("name", "kind", "text")
    assert key_of(*pages).fields == ("name", "kind")


def hits(word, *places):
    text = f"as it says of {word} in this part of the book, and more"
    return [row(title=title, url=f"http://x.test/{path}", text=text) for title, path in places]


def test_hits_that_share_a_link_are_told_by_it_and_their_title_whatever_their_excerpt():
    page = hits("leaf", ("Ash", "a?q=leaf"), ("Elm", "a?q=leaf"), ("Fir", "c?q=leaf"))
    key = key_of(page, links=["url"])
    first, again, namesake = (
        *hits("leaf", ("Ash", "a")),
        *hits("bark", ("Ash", "a?q=b"), ("Ash", "b")),
    )
    assert key.of(first) == key.of(again) != key.of(namesake)
    assert not key.is_refuted_by(first, again, in_one_query=False)
    assert key.is_refuted_by(first, again, in_one_query=True)


def test_a_long_text_stays_in_the_key_if_nothing_else_tells_two_rows_apart():
    page = hits("leaf", ("Ash", "a")) + hits("bark", ("Ash", "a"))
    assert key_of(page, links=["url"]).fields == ("title", "text")


def test_a_refuted_link_that_counts_the_rows_is_not_taken_for_a_shared_one():
    page = hits("leaf", ("Ash", "hit/1"), ("Elm", "hit/2"))
    assert learn_key([Sample(0, page)], ["url"], KeyEvidence(unusable=["url"])).kind == "fields"


def test_an_export_takes_the_pages_field_names_and_must_hold_its_rows():
    shown = [row(tree=name) for name in NAMES[:3]]
    as_csv = "nm;age\n" + "".join(f"{name};{at}\n" for at, name in enumerate(NAMES))
    as_json = '{"columns": ["nm"], "rows": [["Ash"], ["Beech"], ["Cedar"], ["Elm"]]}'
    assert exported(as_csv, shown)[4] == row(tree="Fir", age=4)
    assert exported(as_json, shown)[3] == row(tree="Elm")
    assert exported("nm\nOak\nYew\n", shown) == []


@given(st.text())
def test_any_text_can_be_tried_as_an_export(text):
    assert exported(text, [row(tree=name) for name in NAMES]) == []


@given(st.text())
def test_no_address_can_name_a_path_a_hidden_file_or_a_flag(path):
    name = file_name(f"http://x.test/{path}", "")
    assert name[0].isalnum()
    assert len(name) <= 80
    assert all(character.isalnum() or character in "-." for character in name)


def test_only_harmless_links_to_documents_are_downloaded():
    links = [
        "http://x.test/a.PDF?v=2",
        "http://x.test/b",
        "http://x.test/c.pdf?action=delete",
        "d.pdf",
    ]
    assert document_links({"url": links}) == links[:1]


def test_rows_of_numbers_and_sizes_alone_have_no_content():
    assert shows_no_content([row(id=at, block=f"[BLOB - {at} KiB]") for at in range(9)])
    assert not shows_no_content([row(year=2020, count=7)])
    assert not shows_no_content([row(name=f"report{at}.pdf", size="3 MB") for at in range(9)])
