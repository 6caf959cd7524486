import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.domain import Request, Response
from smartcrawler.fetch import retries
from smartcrawler.fetch.errors import OutOfScopeError, RobotsForbiddenError, TransportError
from smartcrawler.fetch.session.refresh import refresh_of
from tests.support.fetching import get, visit
from tests.support.server import in_turn, reply, serve

HERE = "http://a.test/find/wait?id=1"
TABLE = "<table>" + "<tr><td>1<td>Ada<td>Roofing" * 3 + "</table>"
PROSE = "<p>" + "The council met on Tuesday. " * 20


def meta(content, body="<p>Bitte warten…"):
    return f'<head><META HTTP-EQUIV="Refresh" content="{content}"></head><body>{body}'


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACKOFF", 0)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (meta("0; URL='done?a=1&amp;b=2'"), (0, "http://a.test/find/done?a=1&b=2")),
        (meta("2.5,/done"), (2, "http://a.test/done")),
        (meta("0;url=/done", TABLE), (0, "http://a.test/done")),
        (meta("5;url=/done", PROSE), (5, "http://a.test/done")),
        (meta("30;url=/done"), (30, "http://a.test/done")),
        (meta("3", f"<nav>{PROSE}</nav>Searching"), (3, HERE)),
        (meta("10;url=/home", TABLE), None),
        (meta("30;url=/home", PROSE), None),
        (meta("1200;url=/timeout"), None),
        (meta("5", TABLE), None),
        (meta("5", PROSE), None),
        (meta("0;url=javascript:go()"), None),
        (meta("soon"), None),
        ('<head><noscript><meta http-equiv=refresh content="0;url=/no-js"></noscript>', None),
        ('<!-- <meta http-equiv=refresh content="0;url=/old"> -->', None),
    ],
)
async def test_only_a_page_that_leads_on_is_left(html, expected):
    assert await refresh_of(Response(HERE, 200, {}, html.encode(), 0)) == expected


@given(st.text("015.;, \t'\"=urlURL/:#?é", max_size=20))
async def test_any_refresh_header_gives_a_short_wait_and_a_web_address_or_nothing(header):
    found = await refresh_of(Response(HERE, 200, {"refresh": header}, b"Wait", 0))
    assert found is None or (0 <= found.seconds <= 60 and found.url.startswith("http://"))


async def test_a_search_is_waited_for_and_not_sent_again(fetcher):
    routes = {
        "/find": reply("Wait", headers={"Refresh": "1; url=/job"}),
        "/job": in_turn(meta("0"), meta("0"), TABLE),
    }
    async with serve(routes) as site:
        response = await visit(fetcher).fetch(Request(site.url("/find"), "POST", b"q=a"))
    assert (response.url, response.body) == (site.url("/job"), TABLE.encode())
    assert [entry.method for entry in site.log[1:]] == ["POST", "GET", "GET", "GET"]
    assert site.gaps[1] >= 0.95


async def test_a_search_that_never_ends_is_a_failure(fetcher):
    async with serve({"/find": meta("0")}) as site:
        with pytest.raises(TransportError, match="still asks us to wait"):
            await get(visit(fetcher), site.url("/find?q=a"))
    assert len(site.log) == 2 + retries.MAX_REFRESHES


async def test_a_refresh_passes_the_scope_and_robots_txt(fetcher):
    routes = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/in": meta("0;url=/private"),
        "/out": meta("0;url=/elsewhere"),
    }
    async with serve(routes) as site:
        with pytest.raises(RobotsForbiddenError):
            await get(visit(fetcher), site.url("/in"))
        with pytest.raises(OutOfScopeError):
            await get(visit(fetcher, lambda url: "else" not in url), site.url("/out"))
    assert site.paths == ["/robots.txt", "/in", "/out"]
