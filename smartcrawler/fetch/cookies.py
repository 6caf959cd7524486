"""Cookies that go back only to the site that set them, whatever Domain they claim."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from http.cookiejar import http2time  # type: ignore[attr-defined]

from smartcrawler.domain import Json
from smartcrawler.urls import path_of, site_of

MAX_COOKIES = 150
MAX_COOKIE_LENGTH = 4096


@dataclass(frozen=True, slots=True)
class Cookie:
    site: str
    path: str
    name: str
    value: str
    secure: bool = False
    expires_at: float | None = None

    def is_live(self) -> bool:
        return self.expires_at is None or self.expires_at > time.time()

    def goes_to(self, url: str) -> bool:
        path = path_of(url)
        return (
            site_of(url) == self.site
            and (path == self.path or path.startswith(self.path.removesuffix("/") + "/"))
            and (not self.secure or url.startswith("https:"))
            and self.is_live()
        )


class CookieJar:
    """Values are sent back exactly as they came; `http.cookies` would quote them anew."""

    def __init__(self, stored: Iterable[Json] = ()) -> None:
        self._cookies: dict[tuple[str, str, str], Cookie] = {}
        for fields in stored:
            self.add(Cookie(**fields))

    def add(self, cookie: Cookie) -> None:
        key = cookie.site, cookie.path, cookie.name
        self._cookies.pop(key, None)
        if cookie.is_live():
            self._cookies[key] = cookie
        if len(self._cookies) > MAX_COOKIES:
            del self._cookies[next(iter(self._cookies))]

    def receive(self, url: str, set_cookie: str) -> None:
        pair, *rest = set_cookie.split(";")
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and pair.isprintable()) or len(set_cookie) > MAX_COOKIE_LENGTH:
            return
        parts = (attribute.partition("=") for attribute in rest)
        attributes = {key.strip().lower(): text.strip() for key, _, text in parts}
        path = attributes.get("path", "")
        if not (path.startswith("/") and path.isprintable()):
            path = path_of(url).rpartition("/")[0] or "/"
        self.add(
            Cookie(site_of(url), path, name, value, "secure" in attributes, _expiry(attributes))
        )

    def for_url(self, url: str) -> list[Cookie]:
        sent = [cookie for cookie in self._cookies.values() if cookie.goes_to(url)]
        return sorted(sent, key=lambda cookie: -len(cookie.path))

    def header(self, url: str) -> str:
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.for_url(url))

    def to_json(self) -> list[Json]:
        return [asdict(cookie) for cookie in self._cookies.values() if cookie.is_live()]


def _expiry(attributes: dict[str, str]) -> float | None:
    with suppress(KeyError, ValueError, OverflowError):
        return time.time() + int(attributes["max-age"])
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return float(http2time(attributes["expires"]))
    return None
