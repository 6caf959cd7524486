"""A real web server on loopback, with handlers by path and a log of what it was asked.

async with serve({"/": "<p>Hello", "/old": redirect("/")}) as site:
    ...  # fetch site.url("/old")
assert site.paths == ["/robots.txt", "/old", "/"]
"""

import inspect
import time
from collections.abc import Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import pairwise

from aiohttp import web


@dataclass
class Logged:
    at: float
    method: str
    path: str
    """With the query, exactly as it was sent."""
    headers: Mapping[str, str]
    body: bytes


class Server:
    """A route is HTML text, or a function (plain or async) from a request to text or a response.

    The route "*" takes every other path but /robots.txt. Routes can be changed while it runs.
    """

    def __init__(self, routes):
        self.routes = dict(routes)
        self.log = []
        self.origin = ""
        self.port = 0

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        return [entry.path for entry in self.log]

    @property
    def gaps(self):
        """Seconds between each request and the next."""
        return [later.at - earlier.at for earlier, later in pairwise(self.log)]

    async def handle(self, request):
        arrived = time.time()
        body = await request.read()
        self.log.append(Logged(arrived, request.method, request.raw_path, request.headers, body))
        other = None if request.path == "/robots.txt" else self.routes.get("*")
        answer = self.routes.get(request.path, other)
        if callable(answer):
            answer = answer(request)
        if inspect.isawaitable(answer):
            answer = await answer
        if answer is None:
            return web.Response(status=404, text="Not found")
        if isinstance(answer, str):
            return web.Response(text=answer, content_type="text/html")
        return answer


@asynccontextmanager
async def serve(routes=(), host="127.0.0.1", ssl=None):
    """Give another `host` in 127.0.0.0/8 for a second machine."""
    server = Server(routes)
    runner = web.ServerRunner(
        web.Server(server.handle, handler_cancellation=True, access_log=None), shutdown_timeout=0.1
    )
    await runner.setup()
    try:
        await web.TCPSite(runner, host, 0, ssl_context=ssl).start()
        server.port = runner.addresses[0][1]
        server.origin = f"{'https' if ssl else 'http'}://{host}:{server.port}"
        yield server
    finally:
        await runner.cleanup()


def reply(body="", status=200, content_type="text/html", headers=None):
    data = body.encode() if isinstance(body, str) else body
    sent = {"Content-Type": content_type, **(headers or {})}
    return lambda _: web.Response(body=data, status=status, headers=sent)


def redirect(location, status=302):
    return reply(status=status, headers={"Location": location})


def in_turn(*routes):
    """Answers with each route once, and then keeps to the last."""
    waiting = list(routes)

    def answer(request):
        route = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return route(request) if callable(route) else route

    return answer
