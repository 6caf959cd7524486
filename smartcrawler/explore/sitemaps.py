"""Sitemaps as a source of links."""

import html
import re
import zlib
from itertools import islice
from typing import NamedTuple

from smartcrawler.urls import resolve

MOST_ADDRESSES = 10_000

_LOCATION = re.compile(rb"<(?:sm:|ns\d:)?loc>\s*(?:<!\[CDATA\[)?\s*(https?://[^<\s]{1,2000})", re.I)
_PLAIN = re.compile(rb"^(?:\xef\xbb\xbf)?(https?://\S{1,2000})", re.M)


class Sitemap(NamedTuple):
    urls: list[str]
    is_index: bool
    """Its addresses are those of other sitemaps."""


def read_sitemap(body: bytes, url: str, max_bytes: int) -> Sitemap:
    """XML or plain text, gzipped or not. No XML parser runs, so one that was cut short is read."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, max_bytes)
        except zlib.error:
            body = b""
    pattern = _LOCATION if b"<" in body[:200] else _PLAIN
    found = (match[1].removesuffix(b"]]>") for match in pattern.finditer(body))
    texts = (text.decode(errors="replace") for text in islice(found, MOST_ADDRESSES))
    urls = (resolve(_ENTITY.sub(lambda m: html.unescape(m[0]), text), url) for text in texts)
    return Sitemap(list(filter(None, urls)), b"sitemapindex" in body[:2000])


# Only with its semicolon: `html.unescape` alone would read `&copy=1` as a sign.
_ENTITY = re.compile(r"&#?\w+;")
