import json

import pytest

from smartcrawler_extractors import PageMismatchError, Wrapper, WrapperFileError, learn
from tests.support.example_pages import BOOKS, OTHER_BOOKS, book_page, page


@pytest.fixture(scope="module")
def wrapper():
    return learn([(book_page(BOOKS), BOOKS)])


def test_a_saved_wrapper_extracts_the_same_even_after_notepad(wrapper, tmp_path):
    file = tmp_path / "w.json"
    wrapper.save(file)
    assert Wrapper.load(file) == wrapper
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert Wrapper.load(file).extract(book_page(OTHER_BOOKS)) == OTHER_BOOKS


def first_transition(data):
    return data["transducers"][0]["transitions"][0]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(version=99), "version 99"),
        (lambda data: data.pop("format"), "not a wrapper"),
        (lambda data: data.update(fields="title"), "'fields' is missing or of the wrong type"),
        (lambda data: first_transition(data).update(to=7), "state 7"),
        (lambda data: first_transition(data).update(l2="(?=x"), "not a valid regular expression"),
        (lambda data: data["transducers"][0].update(disambiguation="best"), "heuristic"),
    ],
)
def test_a_damaged_file_is_named_with_its_fault(wrapper, tmp_path, damage, message):
    data = wrapper.to_json()
    damage(data)
    (tmp_path / "w.json").write_text(json.dumps(data))
    with pytest.raises(WrapperFileError, match=rf"w\.json: .*{message}"):
        Wrapper.load(tmp_path / "w.json")


@pytest.mark.parametrize("content", [b"", b"\x80\x04cos\nsystem\n", b"[" * 100_000], ids=len)
def test_other_files_are_not_wrappers(tmp_path, content):
    (tmp_path / "w.json").write_bytes(content)
    with pytest.raises(WrapperFileError, match="not a wrapper"):
        Wrapper.load(tmp_path / "w.json")


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (page("<table><tr><td>Dune<td>Frank Herbert</table>"), "the site changed"),
        (page("<div class=book><span class=price>$4</span></div>"), "lack 'title', 'author'"),
        ("<h1>Access denied</h1>", "block page"),
    ],
    ids=["new template", "fields gone", "blocked"],
)
def test_a_page_that_no_longer_fits_says_why(html, cause):
    wrapper = learn([(book_page(BOOKS[:2] + OTHER_BOOKS[1:]), BOOKS[:2] + OTHER_BOOKS[1:])])
    wrapper.check(book_page(BOOKS))
    with pytest.raises(PageMismatchError, match=cause):
        wrapper.check(html)


def test_the_diagram_shows_states_conditions_and_nesting(wrapper):
    lines = [line.strip() for line in wrapper.diagram().splitlines()]
    assert "(record) --[ ¦ ⟨own end tag⟩  ⇒  <div .book> ¦ ]--> (record)" in lines
    assert lines.index("inside (record):") < next(
        number for number, line in enumerate(lines) if "<h2> ¦ ]--> (title)" in line
    )
