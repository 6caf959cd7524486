"""Every way to give examples names the same records."""

import json

import pytest

from smartcrawler_extractors import (
    ExampleError,
    from_inline_tags,
    from_offsets,
    from_xpaths,
    read_examples,
)

HTML = (
    "<html><body><table class=hits>\n"
    '<tr><td><a href="/1?a&amp;b">Café, &amp; co</a><td>Kent\n'
    '<tr><td><a href="/2">Bo <b>Ltd</b></a><td>Fife</table>'
)
RECORDS = [
    {"name": ["Café, & co"], "url": ["/1?a&b"], "county": ["Kent"]},
    {"name": ["Bo Ltd"], "url": ["/2"], "county": ["Fife"]},
]
SOURCES = [
    {"name": "Café, &amp; co", "url": "/1?a&amp;b", "county": "Kent"},
    {"name": "Bo <b>Ltd</b>", "url": "/2", "county": "Fife"},
]
OFFSETS = [
    {field: [HTML.index(text), HTML.index(text) + len(text)] for field, text in record.items()}
    for record in SOURCES
]
XPATHS = [
    {
        "name": f"//table[@class='hits']/tbody/tr[{row}]/td[1]/a",
        "url": f"//tr[{row}]//a/@href",
        "county": f"/html/body/table/tbody/tr[{row}]/td[2]/text()",
    }
    for row in (1, 2)
]
CSV = 'name,url,county\n"Café, & co",/1?a&b,Kent\nBo Ltd,/2,Fife\n'


def inline():
    html = HTML.replace("<tr>", "<mark:row><tr>").replace("Kent", "Kent</mark:row>")
    html = html.replace("Fife", "Fife</mark:row>")
    for field, text in (pair for record in SOURCES for pair in record.items()):
        html = html.replace(text, f"<mark:{field}>{text}</mark:{field}>")
    return html


def read(folder, name, content):
    (folder / "a.html").write_text(HTML, encoding="utf-8")
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [record for one in read_examples(folder / name) for record in one.values()]


def test_inline_tags_offsets_and_xpaths_agree():
    assert from_inline_tags(inline()).values() == RECORDS
    assert from_offsets(HTML, OFFSETS).values() == RECORDS
    assert from_xpaths(HTML, XPATHS).values() == RECORDS


FILES = {
    "a.json": json.dumps(RECORDS),
    "values.json": json.dumps([{"page": "a.html", "records": RECORDS}]),
    "offsets.json": json.dumps({"page": "a.html", "offsets": OFFSETS}),
    "xpaths.json": json.dumps([{"page": "a.html", "xpaths": XPATHS}]),
    "marked.html": inline(),
    "a.csv": CSV,
    "excel.csv": CSV.replace("name", "page,name").replace("\n", "\na.html,", 2).encode("cp1252"),
    "a.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "a.txt": "name\turl\tcounty\nCafé, & co\t/1?a&b\tKent\nBo Ltd\t/2\tFife\n".encode("utf-16"),
    "a.tsv": "Firms\t\t\n\nname\t url \tcounty\t\nCafé, & co\t/1?a&b\tKent\n\t\t\nBo Ltd\t/2\tFife",
    "named.csv": "sep=;\nPage;name;url;county\na.html;Café, & co;/1?a&b;Kent\n;Bo Ltd;/2;Fife\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_gives_the_same_records(tmp_path, name):
    assert read(tmp_path, name, FILES[name]) == RECORDS


def test_a_folder_pairs_each_page_with_its_values(tmp_path):
    read(tmp_path, "a.csv", CSV)
    (tmp_path / "b.html").write_text(inline(), encoding="utf-8")
    (tmp_path / "unlabelled.html").write_text(HTML, encoding="utf-8")
    assert [one.values() for one in read_examples(tmp_path)] == [RECORDS, RECORDS]


def test_a_column_named_page_may_hold_values(tmp_path):
    assert read(tmp_path, "a.csv", "name,page\nBo Ltd,Fife\n") == [
        {"name": ["Bo Ltd"], "page": ["Fife"]}
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "needs a row of field names"),
        ("a.csv", "name,county\nBo Ltd,Fife\nCafé, & co,Kent\n", "line 3: 'Kent' is in a column"),
        ("a.xlsx", b"PK\x03\x04\0\0", "CSV UTF-8"),
        ("other.csv", CSV, "does not say which page"),
        ("a.json", "[{'name': 1}]", "not valid JSON"),
        ("a.json", '[{"page": "gone.html", "name": "x"}]', "cannot read .*gone.html"),
        ("a.json", '{"offsets": [{"name": [9, 2]}]}', "offsets of 'name' must be"),
        ("a.json", '{"offsets": [{"name": [1, 4]}]}', "cuts through a tag"),
        ("a.json", '{"offsets": [{"name": [25, 29]}]}', "neither text"),
        ("a.json", '{"xpaths": [{"name": "//h1"}]}', "selects no value"),
        ("a.json", '{"xpaths": [{"name": "//a[contains(., 1)]"}]}', "not supported"),
        ("b.html", "<mark:name>x", "never closed"),
        ("b.html", "<p>x", "no <mark:field> tags"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    with pytest.raises(ExampleError, match=message):
        read(tmp_path, name, content)
