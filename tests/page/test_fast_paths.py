"""Plain tables are read by short cuts, which must give just what the long way gives."""

import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from smartcrawler.page.document import Document
from smartcrawler.page.pager import clickables
from smartcrawler.page.results import read_results, statements
from smartcrawler_extractors import discover
from smartcrawler_extractors.layout import nodes

URL = "http://example.org/find"
NEVER = re.compile(r"(?!)")
HEAD = "<tr><th>Name</th><th>Town</th><th>Number</th></tr>"

texts = st.sampled_from(
    ["", " ", "Ada", " Elm  Street\n", "12", "Hits:", "Total", "Town", "&amp;lt;", "a &lt; b&nbsp;"]
)
holders = st.sampled_from(
    [
        *(
            "{}",
            "{}",
            "{}",
            "{}",
            "<b>{}</b>",
            "x<span id=n>{}</span>y",
            "<p>{}</p>z",
            "{}<br>7",
        ),
        *("<a href=/1>{}</a>", "<A HREF>{}</a>z", "<a name=n>{}</a>", "<a title=' href='>{}</a>"),
        *("<span hidden>{}</span>", "{}<!-- <td> -->z", "<button>{}</button>", "<img alt='>'>{}"),
        *("<table><td>{}</table>", "<a href=/2><div>{}", "<I onClick=go()>{}</i>", "<area>{}"),
    ]
)
starts = st.sampled_from([*["<td>"] * 8, "<td class=c>", "<td colspan=2>", "<th>", "<td hidden>"])
ends = st.sampled_from(["</td>", "</td>", "</td>\n ", ""])
bare_cells = st.builds("<td>{}{}".format, texts, ends)
cells = st.builds(lambda s, h, t, e: s + h.format(t) + e, starts, holders, texts, ends)
rows = st.builds(
    lambda start, own: start + "".join(own),
    st.sampled_from(["<tr>", "<tr>", "<tr class=odd> ", "<tr hidden>"]),
    st.lists(bare_cells, min_size=2, max_size=4) | st.lists(cells, min_size=1, max_size=4),
)
pages = st.builds(
    lambda head, own: f"Found:<table>{head}{''.join(own)}</table>3 hits",
    st.sampled_from([HEAD, f"<thead>{HEAD}</thead>", HEAD.replace("th>", "td>")]),
    st.lists(rows, min_size=1, max_size=5),
)
SAMPLE = "".join(f"<tr><td>Ada {n}</td><td>Elm</td><td>N{n}7</td></tr>" for n in range(9))
WRAPPER = discover([f"<table>{HEAD}{SAMPLE}</table>"])
quickly = settings(max_examples=200, derandomize=True, deadline=None)


@quickly
@given(pages)
def test_a_table_says_the_same(html):
    quick = read_results(Document(html, URL)).statements
    with patch.object(statements, "_PLAIN_ROWS", NEVER):
        assert read_results(Document(html, URL)).statements == quick


@quickly
@given(pages)
def test_a_table_gives_the_same_rows(html):
    quick = WRAPPER.read(html, URL)
    with patch.object(nodes, "_PLAIN_ROW", NEVER):
        assert WRAPPER.read(html, URL) == quick


@quickly
@given(pages)
def test_no_control_is_missed_by_looking_at_the_source_first(html):
    document = Document(html, URL)

    def found(source):
        read = clickables.read_clickables(source, document.tree, document.addresses)
        return [one.node.mem_id for one in read]

    assert found(html) == found(" ".join(clickables._ELEMENTS))
