"""The addresses written on a page, as a browser resolves them."""

import codecs
import re
from dataclasses import dataclass
from urllib.parse import quote_from_bytes

from smartcrawler.urls import resolve

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_EURO = {"gbk": b"\x80", "big5hkscs": b"\xa3\xe1"}  # in the web's tables, and not in Python's


@dataclass(frozen=True, slots=True)
class Addresses:
    page_url: str
    base_url: str
    charset: str

    def link(self, href: str) -> str | None:
        """A path is always sent in UTF-8, but a query in the charset of its page."""
        if not href.isascii():
            path, mark, query = href.partition("?")
            href = path + mark + _NOT_ASCII.sub(self._escaped, query)
        return resolve(href, self.base_url)

    def action(self, href: str | None) -> str:
        """An empty action means the page itself, whatever `<base>` says."""
        return self.link(href) or "" if href and href.strip() else self.page_url

    def _escaped(self, text: re.Match[str]) -> str:
        return quote_from_bytes(encode_for_server(text[0], self.charset), safe="")


def sending_codec(charset: str) -> str:
    """The codec in which a page of this charset talks to its server."""
    codec = codecs.lookup(charset).name
    if codec.startswith("utf"):
        return "utf-8"
    return "cp1252" if codec in ("ascii", "iso8859-1") else codec


def encode_for_server(text: str, charset: str) -> bytes:
    codec = sending_codec(charset)
    if euro := _EURO.get(codec):
        return euro.join(part.encode(codec, "xmlcharrefreplace") for part in text.split("€"))
    return text.encode(codec, "xmlcharrefreplace")
