"""URL rules: resolving links, naming sites, spotting duplicates, and a crawl's scope."""

import ipaddress
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING

import ada_url

from smartcrawler.errors import InputError

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

MAX_URL_LENGTH = 8000
_LONGEST_ORIGIN = len("https://") + 254 + len(":65535")  # no longer name can be looked up

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
# Most links have a path that a browser sends as it stands, which spares them the full parser.
_PLAIN = re.compile(
    r"(https?://[a-z0-9.:-]++)?(/(?:[\w~-][\w.~-]*+/?)*+(?:\?[\w.~=&+%/:,-]*+)?)", re.ASCII
)
_LONGEST_PLAIN = 1000
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|\[[0-9a-f:.]+\]")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid)=[^/?]*|/\(S\(\w+\)\)", re.I)
_VISITOR_PARAMETER = re.compile(
    r"(?:utm_\w+|[gf]b?clid|phpsessid|jsessionid|aspsessionid\w*|session_?id|cfid|cftoken)=", re.I
)
_BLANK_HASH = blake2b(digest_size=8)


def resolve(href: str, base: str) -> str | None:
    """The address a browser would fetch, or None if it is not a valid http(s) URL.

    Fragments and credentials are dropped: the first never reaches a server, and we never log in.
    """
    if len(href) < _LONGEST_PLAIN and (plain := _PLAIN.fullmatch(href)):
        origin = _origin_from(plain[1] or base)
        return origin and origin + plain[2]
    return _joined(href, base)


@lru_cache(maxsize=4096)
def _origin_from(url: str) -> str | None:
    root = _joined("/", url)
    return root and root[:-1]


def _joined(href: str, base: str) -> str | None:
    try:
        url = ada_url.join_url(base, href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or len(url) > MAX_URL_LENGTH:
        return None
    url = url.partition("#")[0]
    if "@" in url:
        scheme, _, authority, rest = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
    return url if url.index("/", 8) <= _LONGEST_ORIGIN else None


def typed_url(text: str) -> str:
    """A URL as a person types it. A bare domain means https, and a bare address http."""
    typed = text.strip().strip("\"'<>").strip()
    has_scheme = _SCHEME.match(typed)
    if has_scheme and not typed.lower().startswith(("http://", "https://")):
        raise InputError(f"{text!r} is not a web address: it must start with http:// or https://")
    url = resolve(typed if has_scheme else f"https://{typed}", "https://unused.invalid/")
    if url is None or typed.startswith(("/", ".")) or not _HOST_NAME.fullmatch(host_of(url)):
        raise InputError(f"{text!r} is not a web address")
    if has_scheme:
        return url
    host = host_of(url)
    if address_of(host) or host == "localhost":
        return "http" + url.removeprefix("https")
    if "." not in host:
        raise InputError(f"{text!r} is not a web address: it has no domain, such as example.org")
    return url


# The functions below take URLs that came from `resolve` or `typed_url`. Those always read
# scheme://authority/path, so splitting is enough.


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("?")[0]


def site_of(url: str) -> str:
    """A site is a host, with `www.` folded, and its port if that is not the default."""
    return url.split("/", 3)[2].removeprefix("www.")


def host_of(url: str) -> str:
    authority = url.split("/", 3)[2]
    return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


@lru_cache(maxsize=4096)
def address_of(host: str) -> Address | None:
    """The address, if the host is an IP literal."""
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


@cache
def _suffix_list() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList  # slow to load, and IP hosts never need it

    return PublicSuffixList()


def registered_domain(url: str) -> str:
    host = host_of(url)
    return host if address_of(host) else _suffix_list().privatesuffix(host) or host


def canonical(url: str) -> str:
    """What two spellings of one page share. It is for comparing only: fetch what was linked."""
    page, _, query = url.partition("//")[2].removeprefix("www.").partition("?")
    if ";" in page or "(" in page:
        page = _PATH_SESSION.sub("", page)
    if not query:
        return page
    kept = sorted(pair for pair in query.split("&") if pair and not _VISITOR_PARAMETER.match(pair))
    return f"{page}?{'&'.join(kept)}" if kept else page


def fingerprint(*parts: object) -> int:
    """A hash that fits a signed 64-bit column and is the same in every process and release."""
    hashed = _BLANK_HASH.copy()  # quicker than making one
    hashed.update("\x1f".join(map(str, parts)).encode("utf-8", "replace"))
    return int.from_bytes(hashed.digest()) >> 1


def link_key(url: str) -> int:
    return fingerprint(canonical(url))


def network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text.strip(), strict=False)
    except ValueError:
        raise InputError(f"{text!r} is not an address range, such as 10.0.0.0/8") from None


class Scope:
    """Where a crawl may go: hosts, `*.suffix` patterns, and ranges that match IP literals only.

    With no pattern, everything is in scope. No name is ever looked up.
    """

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._hosts: set[str] = set()
        self._suffixes: list[str] = []
        self._networks: list[Network] = []
        for pattern in patterns:
            self._add(pattern.strip().lower())

    def _add(self, pattern: str) -> None:
        if address_of(pattern.partition("/")[0]):
            self._networks.append(network(pattern))
            return
        name = pattern.removeprefix("*").removeprefix(".")
        url = resolve(name if "://" in name else f"http://{name}", "http://unused.invalid/")
        if url is None or not _HOST_NAME.fullmatch(host_of(url)) or path_of(url) != "/":
            raise InputError(
                f"{pattern!r} is not a scope: give a host, a pattern such as *.gov, "
                "or a range such as 10.0.0.0/8"
            )
        if name == pattern:
            self._hosts.add(site_of(url))
        else:
            self._suffixes.append("." + host_of(url))

    def allows(self, url: str) -> bool:
        if not (self._hosts or self._suffixes or self._networks):
            return True
        host = host_of(url)
        if site_of(url) in self._hosts or host.removeprefix("www.") in self._hosts:
            return True
        if address := address_of(host):
            return any(address in allowed for allowed in self._networks)
        return f".{host.rstrip('.')}".endswith(tuple(self._suffixes))


class NarrowedScope(Scope):
    """Allows only what the operator's scope and the crawl's both allow."""

    def __init__(self, operator: Iterable[str], own: Iterable[str]) -> None:
        super().__init__(own)
        self._outer = Scope(operator)

    def allows(self, url: str) -> bool:
        return self._outer.allows(url) and super().allows(url)
