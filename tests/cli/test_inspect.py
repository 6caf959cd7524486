from tests.support.command import in_background, smartcrawler
from tests.support.server import serve

ROWS = "".join(f"<tr><td>Book {n}<td>{1990 + n}" for n in range(8))
PAGE = f"""<title>Bücher</title>
<form action=find><label>Search books <input name=q></label><button>Search</button></form>
<form method=post><input name=user><input type=password name=p><button>Log in</button></form>
<p>Showing 1 to 8 of 30 results</p>
<table><tr><th>Title<th>Year{ROWS}</table><a rel=next href="?page=2">Next</a>"""


def test_a_saved_page_shows_verdicts_reasons_the_next_page_and_records(tmp_path):
    file = tmp_path / "page.html"
    file.write_bytes(f"<meta charset=latin-1>{PAGE}".encode("latin-1"))
    lines = [" ".join(line.split()) for line in smartcrawler("inspect", file).out.splitlines()]
    for line in (
        "Title Bücher",
        "GET /find [Search]",
        "fields: Search books (q)",
        "Form 1 never submitted: it asks for a password or a card",
        "Next page /?page=2",
        "Found 8 records, of 30 that the page states",
        "Book 0 1990",
    ):
        assert line in lines
    (row,) = smartcrawler("inspect", file, "-f", "jsonl", "--url", "https://a.example/b/").rows
    assert row["forms"][0]["action"] == "https://a.example/b/find"


def test_a_url_is_fetched_by_the_rules_of_a_crawl_and_nothing_is_submitted():
    routes = {"/": PAGE, "/robots.txt": "User-agent: *\nDisallow: /private"}
    with in_background(serve(routes)) as site:
        (row,) = smartcrawler("inspect", site.url(), "--allow-net", "127.0.0.1", "-f", "jsonl").rows
        refused = smartcrawler("inspect", site.url("/private"), "--allow-net", "127.0.0.1")
    assert [form["searchable"] for form in row["forms"]] == [True, False]
    assert row["records"][7] == {"title": "Book 7", "year": "1997"}
    assert refused.code == 1
    assert "robots.txt" in refused.err
    assert site.paths == ["/robots.txt", "/", "/robots.txt"]
