import asyncio
import socket

import pytest
import pytest_asyncio

from smartcrawler.domain import Request
from smartcrawler.errors import MissingExtraError
from smartcrawler.fetch import Fetcher
from smartcrawler.fetch.browser import Browser
from smartcrawler.fetch.errors import (
    HostRestingError,
    OutOfScopeError,
    RenderError,
    RobotsForbiddenError,
)
from smartcrawler.fetch.politeness import pacing
from smartcrawler.urls import Scope
from tests.support.chromium import needs_chromium
from tests.support.fetching import Budget, BudgetSpentError, settings, visit
from tests.support.server import redirect, reply, serve

pytestmark = [needs_chromium, pytest.mark.asyncio(loop_scope="module")]

HOME_ONLY = Scope(["127.0.0.1"]).allows


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with Browser(settings()) as opened:
        yield opened


@pytest_asyncio.fixture(loop_scope="module")
async def fetcher():
    async with Fetcher(settings()) as opened:
        yield opened


def script(code):
    return reply(code, content_type="text/javascript")


async def test_a_page_is_read_once_its_scripts_have_drawn_it(browser, fetcher):
    page = """<link rel=stylesheet href=look.css><img src=a.png><video src=a.mp4></video>
        <iframe src=frame></iframe><noscript>Turn scripts on</noscript>
        <form></form><p>Bücher<ul></ul><script src=list.js></script>"""
    routes = {
        "/": redirect("/app/"),
        "/app/": reply(page.encode("latin-1"), content_type="text/html; charset=latin1"),
        "/app/list.js": script(
            """setTimeout(async () => document.querySelector('ul').innerHTML =
                '<li>' + await (await fetch('rows?n=1')).text(), 700)"""
        ),
        "/app/rows": "Dune",
    }
    budget = Budget()
    async with serve(routes) as site:
        response = await browser.render(visit(fetcher, spend=budget), Request(site.url()))
        first = set(site.paths)
        assert budget.spent == len(site.log)
        site.log.clear()
        await browser.render(visit(fetcher), Request(site.url("/app/")))
    text = response.body.decode()
    assert (response.url, response.truncated) == (site.url("/app/"), False)
    assert "Bücher" in text and "<li>Dune" in text and "Turn scripts on" not in text
    assert 'accept-charset="windows-1252"' in text
    assert site.paths == ["/app/", "/app/rows?n=1"]
    assert first == {"/robots.txt", "/", "/app/look.css", "/app/list.js", *site.paths}


LOOKUP = """<form action=/subscribe><input name=email></form>
<form onsubmit="return false"><input id=who><select name=county><option>Ash<option>Elm</select>
  <input type=checkbox name=active value=yes>
  <button type=button onclick="find_(this.form)">Go</button>
</form><div id=out></div>
<script>async function find_(form) {
  document.cookie = 'drawn=1';
  const body = [who.value, form.county.value, form.active.checked].join('|');
  const headers = {'X-Token': document.cookie.match(/token=(\\w+)/)[1]};
  out.textContent = await (await fetch('/api', {method: 'POST', body, headers})).text();
}</script>"""


async def test_a_scripted_form_is_filled_and_submitted_with_its_cookies(browser, fetcher):
    routes = {"/": reply(LOOKUP, headers={"Set-Cookie": "token=abc"}), "/api": "Ada O'Neil"}
    values = {"who": "O'Neil\"</script>", "county": "Elm", "active": "yes"}
    async with serve(routes) as site:
        response = await browser.search(visit(fetcher), site.url(), 1, values, None)
    asked = site.log[-1]
    assert b"Ada O'Neil" in response.body
    assert site.paths == ["/robots.txt", "/", "/api"]
    assert asked.body == b"O'Neil\"</script>|Elm|true"
    assert (asked.headers["X-Token"], asked.headers["Cookie"]) == ("abc", "token=abc; drawn=1")
    assert asked.headers["User-Agent"].startswith("SmartCrawler/")


async def test_of_a_pages_own_posts_only_those_that_search_are_sent(browser, fetcher):
    page = """<body><script>for (const url of ['/api/consent', '/x', '/api/permits/search'])
        fetch(url, {method: 'POST', body: 'a=1'});
        fetch('/api/permits/search', {method: 'DELETE'});</script>"""
    async with serve({"/": page}) as site:
        await browser.render(visit(fetcher), Request(site.url()))
    assert site.paths == ["/robots.txt", "/", "/api/permits/search"]


async def test_controls_in_no_form_are_filled_in_and_pressed(browser, fetcher):
    page = """<input id=who><button onclick="fetch('/api?n=' + who.value)">Search</button>"""
    async with serve({"/": page}) as site:
        await browser.search(visit(fetcher), site.url(), -1, {"who": "Smith"}, "Search")
    assert site.paths[-1] == "/api?n=Smith"


async def test_a_search_that_was_withheld_is_not_an_empty_result(browser, fetcher):
    page = """<form onsubmit="fetch('/x', {method: 'POST', body: 'a=1'}); return false">
        <input name=who></form>"""
    async with serve({"/": page}) as site:
        with pytest.raises(RenderError, match="was not sent"):
            await browser.search(visit(fetcher), site.url(), 0, {"who": "Smith"}, None)
    assert "/x" not in site.paths


async def test_a_search_that_robots_txt_forbids_is_not_an_empty_result(browser, fetcher):
    routes = {
        "/robots.txt": "User-agent: *\nDisallow: /api",
        "/": reply(LOOKUP, headers={"Set-Cookie": "token=abc"}),
    }
    async with serve(routes) as site:
        with pytest.raises(RobotsForbiddenError):
            await browser.search(visit(fetcher), site.url(), 1, {"who": "Smith"}, "Go")
    assert "/api" not in site.paths


@pytest.mark.parametrize(
    ("buttons", "name", "sent"),
    [
        ("", None, b"q=oak"),
        ("<input type=submit name=a value=1><input type=submit name=b value=2>", "b", b"q=oak&b=2"),
    ],
)
async def test_a_form_that_navigates_is_followed_through_its_redirect(
    browser, fetcher, buttons, name, sent
):
    routes = {
        "/": f"<form method=post action=/find target=_blank><input name=q>{buttons}</form>",
        "/find": redirect("/hits/?id=1&page=1"),
        "/hits/": "<body><script>document.write('at ' + location.pathname)</script>",
    }
    async with serve(routes) as site:
        response = await browser.search(visit(fetcher), site.url(), 0, {"q": "oak"}, name)
    assert (response.url, site.log[2].body) == (site.url("/hits/?id=1&page=1"), sent)
    assert b"at /hits/" in response.body
    assert len(site.log) == 4


@pytest.mark.parametrize(("index", "missing"), [(3, "no form number 3"), (0, "no control 'q'")])
async def test_a_missing_form_or_control_is_an_error(browser, fetcher, index, missing):
    async with serve({"/": "<form><input name=other></form>"}) as site:
        with pytest.raises(RenderError, match=missing):
            await browser.search(visit(fetcher), site.url(), index, {"q": "oak"}, None)


async def test_hits_are_not_fetched_for_previews_and_the_index_is_fetched_once(browser, fetcher):
    page = """<a href=index>The index</a><ul></ul><script>
      fetch('index').then(r => r.json()).then(names => names.forEach(name => {
        document.querySelector('ul').innerHTML += `<li><a href="${name}.html#top">${name}</a>`;
        fetch(name + '.html');
      }))</script>"""
    index = reply('["ash", "elm"]', headers={"Last-Modified": "Mon, 01 Jan 2001 00:00:00 GMT"})
    async with serve({"/": page, "/index": index}) as site:
        for _ in range(2):
            response = await browser.render(visit(fetcher), Request(site.url()))
            assert b">elm</a>" in response.body
    assert site.paths == ["/robots.txt", "/", "/index", "/"]


async def test_outside_the_scope_only_scripts_and_styles_are_loaded(browser, fetcher):
    async with serve({"/lib.js": script("document.write('from afar')")}, "127.0.0.2") as cdn:
        routes = {
            "/": f"<script src={cdn.url('/lib.js')}></script><script>fetch('{cdn.url()}')</script>",
            "/leave": f"<script>location = '{cdn.url('/page')}'</script>",
        }
        async with serve(routes) as site:
            visitor = visit(fetcher, HOME_ONLY)
            assert b"from afar" in (await browser.render(visitor, Request(site.url()))).body
            with pytest.raises(OutOfScopeError):
                await browser.render(visitor, Request(site.url("/leave")))
    assert cdn.paths == ["/robots.txt", "/lib.js"]


async def test_scripts_cannot_write_elsewhere_or_delete_anywhere(browser, fetcher):
    async with serve(host="127.0.0.2") as other:
        page = f"""<form method=post action={other.url()}></form><script>
            fetch('{other.url()}', {{method: 'POST', body: 'x'}});
            navigator.sendBeacon('/beacon', 'x');
            fetch('/record', {{method: 'DELETE'}});
            onload = () => document.forms[0].submit()</script>"""
        async with serve({"/": page}) as site:
            await browser.render(visit(fetcher), Request(site.url()))
    assert (other.paths, site.paths) == ([], ["/robots.txt", "/"])


async def test_chromium_has_no_way_of_its_own_to_a_private_address(browser, fetcher):
    with (
        socket.create_server(("127.0.9.9", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.9.9", 0))
        at, stun = (f"127.0.9.9:{bound.getsockname()[1]}" for bound in (tcp, udp))
        page = f"""<link rel=preconnect href=//{at}><link rel=prefetch href=//{at}/a>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["/next"]}}]}}</script>
            <script src=//{at}/a.js></script><script src=/bounce.js></script>
            <iframe src=//{at}/></iframe><script>
            new WebSocket('ws://{at}/'); fetch('//{at}/'); open('//{at}/');
            navigator.serviceWorker.register('/worker.js');
            new Worker(URL.createObjectURL(new Blob([`new WebSocket('ws://{at}/')`])));
            const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{stun}'}},
                {{urls: 'turn:{at}?transport=tcp', username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('x'); peer.setLocalDescription();
            setTimeout(() => document.body.append('all ' + 'tried'), 600)</script>"""
        async with serve({"/": page, "/bounce.js": redirect(f"http://{at}/")}) as site:
            response = await browser.render(visit(fetcher), Request(site.url()))
        assert b"all tried" in response.body
        assert site.paths == ["/robots.txt", "/", "/bounce.js"]
        for bound, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            bound.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


FLOOD = {"/": "<script>for (let n = 0; n < 50; n++) fetch('/data.json?' + n)</script>"}


async def test_requests_are_capped_and_paced(browser, fetcher):
    async with serve(FLOOD) as site:
        response = await browser.render(visit(fetcher, delay=0.02), Request(site.url()))
    assert (len(site.log), response.truncated) == (2 + 20, True)
    assert min(site.gaps) >= 0.02


async def test_a_spent_budget_ends_the_render_with_the_callers_exception(browser, fetcher):
    async with serve(FLOOD) as site:
        with pytest.raises(BudgetSpentError):
            await browser.render(visit(fetcher, spend=Budget(5)), Request(site.url()))
    assert len(site.log) == 5


async def test_a_render_goes_on_where_a_resting_host_stopped_it(browser, fetcher, monkeypatch):
    monkeypatch.setattr(pacing, "PATIENCE", 0)
    routes = {
        "/": "<script src=a.js></script>",
        "/a.js": reply(status=302, headers={"Location": "b.js", "Retry-After": "4"}),
        "/b.js": script("document.write('drawn')"),
    }
    async with serve(routes) as site:
        with pytest.raises(HostRestingError) as resting:
            await browser.render(visit(fetcher), Request(site.url()))
        await pacing.sleep_until(resting.value.until)
        assert b"drawn" in (await browser.render(visit(fetcher), Request(site.url()))).body
    assert site.paths == ["/robots.txt", "/", "/a.js", "/b.js"]


async def test_pages_that_never_settle_cost_bounded_time(browser, fetcher):
    routes = {
        "/spin": "<script>while (true) {}</script>",
        "/grow": "<p><script>alert(); setInterval(() => document.body.append('x'), 20)</script>",
    }
    async with serve(routes) as site, asyncio.timeout(180):
        await visit(fetcher).may_fetch(site.url())
        with pytest.raises(RenderError, match="never finished"):
            await browser.render(visit(fetcher, timeout=2), Request(site.url("/spin")))
        response = await browser.render(visit(fetcher, timeout=6), Request(site.url("/grow")))
    assert response.truncated and b"xxx" in response.body


async def test_a_missing_chromium_is_named(fetcher):
    with pytest.raises(MissingExtraError, match="no-such-browser was not found"):
        await Browser(settings(chromium="no-such-browser")).render(visit(fetcher), Request(""))
