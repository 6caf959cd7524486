import asyncio
import gzip
import shutil
import socket
import ssl
import subprocess
import tracemalloc
from contextlib import asynccontextmanager, suppress

import pytest
import uvloop

from smartcrawler.fetch import Fetcher
from smartcrawler.fetch.errors import TransportError
from tests.support.fetching import Budget, get, settings, visit
from tests.support.server import in_turn, reply, serve

OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


@asynccontextmanager
async def raw_server(opening, repeated=b"", every=0.0):
    """Writes `opening`, then `repeated` for ever. It has no robots.txt."""

    async def answer(reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            if b"/robots.txt" in await reader.readuntil(b"\r\n\r\n"):
                writer.write(b"HTTP/1.0 404 Not Found\r\n\r\n")
            else:
                writer.write(opening)
                while repeated:
                    writer.write(repeated)
                    await writer.drain()
                    await asyncio.sleep(every)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"


@pytest.mark.parametrize(
    ("script", "reason", "attempts"),
    [
        ((OK + b"\r\n", b"x", 0.02), "timed out: the body was still arriving", 1),
        ((OK + b"X-Slow: ", b"x", 0.02), "timed out: no answer", 2),
        ((b"",), "closed without an answer", 2),
        ((OK + b"Content-Length: 100\r\n\r\nshort",), "cut short", 2),
        ((OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\nab",), "cut short", 2),
        ((OK + b"Content-Length: 4\r\n\r\npage and more",), "not valid HTTP", 1),
        ((OK + b"Content-Length: -1\r\n\r\n",), "not valid HTTP", 1),
        ((OK + b"X-Big: ", b"x" * 50_000), "headers are too large", 1),
        ((OK, b"X-Many: x\r\n" * 1000), "headers are too large", 1),
        ((b"\x00\xff SSH-2.0\r\n\r\n",), "not valid HTTP", 1),
    ],
)
async def test_a_broken_answer_ends_with_its_reason(fetcher, script, reason, attempts):
    budget = Budget()
    timeout = 2 if reason.startswith("timed out") else 60
    async with raw_server(*script) as url:
        await visit(fetcher).may_fetch(url)
        with pytest.raises(TransportError, match=reason):
            await get(visit(fetcher, spend=budget, timeout=timeout, retries=1), url)
    assert budget.spent == attempts


async def test_a_body_that_is_not_the_gzip_it_claims_is_reported(fetcher):
    async with serve({"/": reply("plain", headers={"Content-Encoding": "gzip"})}) as site:
        with pytest.raises(TransportError, match="wrongly encoded"):
            await get(visit(fetcher, retries=0), site.url())


async def test_long_and_oddly_encoded_headers_of_real_sites_are_read(fetcher):
    headers = (
        b"X-Policy: " + b"x" * 30_000 + b"\r\nX-Name: caf\xe9\r\nSet-Cookie: a=\xe9\r\n"
        b"X-Robots-Tag: noindex\r\nX-Robots-Tag: nofollow\r\n\r\n"
    )
    async with raw_server(OK + headers + b"page") as url:
        visitor = visit(fetcher)
        await get(visitor, url)
        response = await get(visitor, url)
    assert response.body == b"page"
    assert response.headers["x-robots-tag"] == "noindex, nofollow"
    assert "set-cookie" not in response.headers


async def test_an_endless_body_is_cut_and_marked(fetcher):
    async with raw_server(OK + b"\r\n", b"x" * 10_000) as url:
        response = await get(visit(fetcher, max_page_bytes=100_000), url)
    assert (len(response.body), response.truncated) == (100_000, True)


async def test_a_body_of_exactly_the_cap_is_whole(fetcher):
    async with serve({"/": "x" * 100}) as site:
        assert not (await get(visit(fetcher), site.url(), max_bytes=100)).truncated


async def test_a_compression_bomb_is_never_inflated(fetcher):
    bomb = gzip.compress(bytes(60_000_000))
    async with serve({"/": reply(bomb, headers={"Content-Encoding": "gzip"})}) as site:
        tracemalloc.start()
        try:
            response = await get(visit(fetcher), site.url(), max_bytes=100_000)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert (response.body, response.truncated) == (bytes(100_000), True)
    assert peak < 10_000_000


async def test_html_only_does_not_wait_for_another_kind_of_body(fetcher):
    async with raw_server(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x", 1) as url:
        response = await get(visit(fetcher), url, html_only=True)
    assert (response.media_type, response.body, response.truncated) == ("video/mp4", b"", True)


@pytest.mark.parametrize(("status", "attempts"), [(404, 1), (500, 2), (502, 3)])
async def test_retries_are_bounded_and_the_last_status_is_returned(fetcher, status, attempts):
    async with serve({"/": reply("sorry", status)}) as site:
        response = await get(visit(fetcher), site.url())
    assert (response.status, response.body, site.paths.count("/")) == (status, b"sorry", attempts)


async def test_the_retry_after_a_reset_is_paced_and_counted(fetcher):
    budget = Budget()
    async with serve({"/": in_turn(lambda request: request.transport.abort(), "ok")}) as site:
        assert (await get(visit(fetcher, spend=budget, delay=0.1), site.url())).ok
    assert budget.spent == len(site.log) == 3
    assert min(site.gaps) >= 0.1


async def test_a_cancelled_request_frees_the_host(fetcher):
    async def hang(_):
        hanging.cancel()
        await asyncio.Event().wait()

    async with serve({"/hang": hang, "/": "ok"}) as site:
        hanging = asyncio.create_task(get(visit(fetcher), site.url("/hang")))
        await asyncio.wait([hanging])
        assert hanging.cancelled()
        assert (await asyncio.wait_for(get(visit(fetcher), site.url()), 30)).ok


async def test_a_closed_port_is_tried_once_a_turn_and_named(fetcher):
    budget = Budget()
    visitor = visit(fetcher, spend=budget, retries=0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for path in "ab":
            with pytest.raises(TransportError, match="cannot connect: connection refused"):
                await get(visitor, f"http://127.0.0.1:{deaf.getsockname()[1]}/{path}")
    assert budget.spent == 1


async def test_an_unknown_name_costs_no_request(fetcher):
    with pytest.raises(TransportError, match=r"gone\.test: there is no such host"):
        await get(visit(fetcher, spend=Budget(0)), "http://gone.test/")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_bad_certificate_is_refused_and_named(tmp_path):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a.test -keyout key -out cert"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")

    async def connect():
        async with serve({"/": "secret"}, ssl=context) as site, Fetcher(settings()) as fetcher:
            with pytest.raises(TransportError, match=r"bad certificate: self.signed"):
                await get(visit(fetcher), site.url())
        return site.log

    assert uvloop.run(connect()) == []
