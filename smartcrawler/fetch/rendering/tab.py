"""One page in the browser: load it, wait for it to settle, use its form, read it back."""

import asyncio
import time
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote_plus

from playwright.async_api import Error, Page

from smartcrawler.domain import Request, Response
from smartcrawler.fetch.errors import RenderError
from smartcrawler.fetch.rendering import in_page
from smartcrawler.fetch.rendering.gate import Gate
from smartcrawler.fetch.rendering.supply import Supply
from smartcrawler.page.forms.safety.script_requests import UNEXPLAINED, Search
from smartcrawler.urls import resolve

QUIET = 0.4
"""Seconds without a change or a request after which a page has settled."""
QUIET_WITH_TIMERS = 2.2
"""The same while a short timer is pending, as when typing is debounced."""

_POLL = 0.1
_QUIET_POLLS = 4
"""On a busy machine the whole quiet time can pass in one, without the page having run at all."""

T = TypeVar("T")


class Tab:
    def __init__(self, page: Page, supply: Supply, first: Response) -> None:
        self._page = page
        self.supply = supply
        self._settings = supply.visitor.settings
        self.gate = Gate(page, supply, first)
        self.is_loaded = False
        self._filled: set[str] | None = None
        self._has_settled = False

    async def step(self, work: Coroutine[Any, Any, T]) -> T:
        """All that is done in a tab goes through here. Between steps, its requests are dropped."""
        self.gate.open()
        task = asyncio.create_task(work)
        watchdog = asyncio.create_task(self._outlast(3 * self._settings.timeout))
        fatal = self.gate.fatal
        try:
            endings: list[asyncio.Future[Any]] = [task, watchdog, fatal]
            await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
            if fatal.done():
                raise fatal.result()
            if not task.done():
                raise RenderError(f"the scripts of {self.gate.document.url} never finished")
            return task.result()
        except Error as error:
            cause = error.message.partition("\n")[0][:200]
            raise RenderError(f"the browser failed on {self.gate.document.url}: {cause}") from None
        finally:
            task.cancel()
            watchdog.cancel()
            await self.gate.close()
            await asyncio.gather(task, watchdog, return_exceptions=True)

    async def _outlast(self, seconds: float) -> None:
        """Time spent on requests is not the page's fault, and each has a deadline of its own."""
        while seconds > 0:
            await asyncio.sleep(_POLL)
            seconds -= 0 if self.supply.in_flight else _POLL

    async def load(self, url: str = "") -> None:
        """The first time, its own first page."""
        page = self._page
        if not self.is_loaded:
            await page.add_init_script(f"{in_page.HURRY};{in_page.WATCH_TIMERS}")
            await page.context.route("**/*", self.gate.handle)
            url, self.is_loaded = self.gate.document.url, True
        await page.goto(url, wait_until="commit", timeout=0)
        await self.settle()

    async def use(self, action: str, *given: object) -> Any:
        """One of the actions of `controls.js`."""
        return await self._page.evaluate(in_page.CONTROLS, [action, *given])

    async def press_enter(self) -> None:
        await self._page.keyboard.press("Enter")

    async def close(self) -> None:
        with suppress(Error):
            await self._page.context.close()

    async def settle(self) -> None:
        """Gives up after `timeout` seconds of a page that goes on changing by itself."""
        left = self._settings.timeout
        size, unchanged = None, 0
        changed_at = polled_at = time.monotonic()
        self._has_settled = False
        while left > 0 and not self._has_settled:
            await asyncio.sleep(_POLL)
            seen = await self._measure()
            now = time.monotonic()
            if self.gate.is_busy or seen is None or seen["loading"] or seen["size"] != size:
                size, changed_at, unchanged = seen and seen["size"], now, 0
            else:
                quiet_for = now - max(changed_at, self.gate.last_answer_at)
                is_long = quiet_for >= (QUIET_WITH_TIMERS if seen["timers"] else QUIET)
                unchanged += 1
                self._has_settled = is_long and unchanged >= _QUIET_POLLS
            left -= 0 if self.supply.in_flight else now - polled_at
            polled_at = now

    async def _measure(self) -> Any:
        try:
            return await self._page.evaluate(in_page.MEASURE)
        except Error as error:
            if "navigat" in error.message:  # the document was replaced while we asked
                return None
            raise

    async def search(
        self, url: str, index: int, values: Mapping[str, str], button: str | None
    ) -> Response:
        """If the last search led to the form's own page again, the next begins there."""
        self.supply.renew() if self.is_loaded else None
        if self._filled is None or not self._filled <= values.keys():
            await self.load(url)
        self._filled, before = None, self.gate.document
        await self._submit(index, values, button)
        after = self.gate.document
        is_back = after is not before and after.url.partition("?")[0] == url.partition("?")[0]
        self._filled = set(values) if is_back else None
        self.gate.calls, self.gate.unanswered, self.gate.withheld = [], [], []
        return await self.read()

    async def _submit(self, index: int, values: Mapping[str, str], button: str | None) -> None:
        action, *names = await self._use(in_page.DESCRIBE, index, None)
        self.gate.search = Search(resolve(action, action) or "", frozenset(names), values)
        received, withheld = len(self.supply.received), len(self.gate.withheld)
        for name, value in values.items():
            if await self._use(in_page.FILL, index, name, value) == "chosen":
                await self.settle()  # one menu may fill the next
        if await self._use(in_page.PRESS, index, button) == "press enter":
            await self._page.keyboard.press("Enter")
        await self.settle()
        # A search that never reached the site must not pass for one that found nothing.
        if not any(_carries(request, values) for request in self.supply.received):
            for request, error in self.gate.unanswered:
                if _carries(request, values):
                    raise error
        if len(self.supply.received) == received:
            for request, reason in self.gate.withheld[withheld:]:
                if request.url == action or reason == UNEXPLAINED:
                    raise RenderError(f"the form's POST to {request.url} was not sent: {reason}")

    async def _use(self, script: str, index: int, name: str | None, *value: str) -> Any:
        outcome = await self._page.evaluate(script, [index, name, *value])
        if outcome == "no form":
            raise RenderError(f"{self.gate.document.url} has no form number {index}")
        if outcome == "no control":
            raise RenderError(f"the form on {self.gate.document.url} has no control {name!r}")
        return outcome

    async def read(self) -> Response:
        document = self.gate.document
        if not document.is_html:  # the form gave a download
            return document
        limit = self._settings.max_page_bytes
        body = str(await self._page.evaluate(in_page.SERIALISE, limit + 1)).encode(errors="replace")
        headers = {"content-type": "text/html; charset=utf-8"}
        with suppress(KeyError):
            headers["x-robots-tag"] = document.headers["x-robots-tag"]
        is_whole = self._has_settled and not (self.supply.ran_out or document.truncated)
        return Response(
            url=resolve(self._page.url, document.url) or document.url,
            status=document.status,
            headers=headers,
            body=body[:limit],
            fetched_at=time.time(),
            truncated=len(body) > limit or not is_whole,
        )


def _carries(request: Request, values: Mapping[str, str]) -> bool:
    sent = unquote_plus(request.url.split("/", 3)[3] + request.body.decode(errors="replace"))
    return any(values.values()) and all(value in sent for value in values.values())
