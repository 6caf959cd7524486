"""Getting robots.txt: when to ask again, and what each kind of answer means.

A 4xx other than 429 means no rules. A 5xx, a 429 or silence means that nothing may be fetched,
though an expired copy stands meanwhile. Rules that a redirect leads to apply to the first host.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from smartcrawler.domain import Response, RobotsFile
from smartcrawler.fetch.errors import HostRefusesError, HostRestingError, TransportError
from smartcrawler.fetch.lru import LruCache
from smartcrawler.fetch.politeness.host_store import HostStore
from smartcrawler.fetch.politeness.pacing import COOL_OFF, LONGEST_PAUSE
from smartcrawler.fetch.politeness.robots import RobotsRules
from smartcrawler.fetch.transport import PRODUCT
from smartcrawler.urls import origin_of, path_of

LIFETIME = 24 * 3600.0
RESTS = (5.0, 15.0, 30.0)
"""Seconds to stay away after each server error in a row. One more, and we leave the site."""

_CACHE_BYTES = 8_000_000
_ENTRY_BYTES = 400

Download = Callable[[str], Awaitable[Response]]


@dataclass(frozen=True, slots=True)
class _Entry:
    file: RobotsFile
    rules: RobotsRules | None
    """None while the server cannot tell us its rules, which forbids everything."""
    failures: int = 0


def _is_unavailable(status: int) -> bool:
    return status >= 500 or status == 429


def _read(file: RobotsFile) -> _Entry:
    return _Entry(file, None if _is_unavailable(file.status) else RobotsRules(file.body, PRODUCT))


class RobotsCache:
    def __init__(self, store: HostStore | None) -> None:
        self._store = store
        self._entries: LruCache[str, _Entry] = LruCache(_CACHE_BYTES)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def rules(self, origin: str, download: Download) -> RobotsRules:
        entry = self._entries.get(origin)
        if entry is None or entry.file.expires_at <= time.time():
            async with self._locks.setdefault(origin, asyncio.Lock()):
                entry = await self._known(origin)
                if entry is None or entry.file.expires_at <= time.time():
                    entry = await self._renew(origin, entry, download)
        if entry.rules:
            return entry.rules
        reason = f"{origin}/robots.txt is unavailable (HTTP {entry.file.status})"
        if entry.failures > len(RESTS):
            raise HostRefusesError(f"{reason}, so nothing there may be fetched")
        raise HostRestingError(entry.file.expires_at, reason)

    async def _known(self, origin: str) -> _Entry | None:
        entry = self._entries.get(origin)
        if entry and entry.file.expires_at > time.time():
            return entry
        file = await self._store.load_robots(origin) if self._store else None
        if file and (entry is None or file.expires_at > time.time()):  # another worker's, maybe
            entry = self._hold(_read(file))
        return entry

    async def _renew(self, origin: str, old: _Entry | None, download: Download) -> _Entry:
        try:
            response = await download(f"{origin}/robots.txt")
        except TransportError:
            if old and old.rules:
                return self._keep_a_while(old)
            raise
        if not _is_unavailable(response.status):
            if origin_of(response.url) != origin and path_of(response.url) == "/robots.txt":
                await self._accept(origin_of(response.url), response)
            return await self._accept(origin, response)
        if old and old.rules:
            return self._keep_a_while(old)
        failures = old.failures if old else 0
        rest = RESTS[failures] if failures < len(RESTS) else COOL_OFF
        file = RobotsFile(origin, response.status, b"", time.time() + rest)
        return self._hold(_Entry(file, None, failures + 1))

    async def _accept(self, origin: str, response: Response) -> _Entry:
        body = response.body if response.ok else b""
        if response.truncated:  # half of an Allow line would allow too much
            body = body[: max(body.rfind(b"\n"), body.rfind(b"\r"), 0)]
        rules = RobotsRules(body, PRODUCT)
        # Under a Crawl-delay of days, renewing the file daily would use up every request.
        lifetime = max(LIFETIME, 4 * min(rules.crawl_delay, LONGEST_PAUSE))
        file = RobotsFile(origin, response.status, body, time.time() + lifetime)
        if self._store:
            await self._store.save_robots(file)
        return self._hold(_Entry(file, rules))

    def _keep_a_while(self, old: _Entry) -> _Entry:
        """RFC 9309 lets an expired copy stand while the file is unreachable."""
        return self._hold(replace(old, file=replace(old.file, expires_at=time.time() + 3600)))

    def _hold(self, entry: _Entry) -> _Entry:
        self._entries.put(entry.file.origin, entry, _ENTRY_BYTES + len(entry.file.body))
        return entry
