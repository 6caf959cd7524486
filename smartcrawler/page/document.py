"""A page's text and its one tree, which every reader of the page shares and none changes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from smartcrawler.domain import Response
from smartcrawler.page.addresses import Addresses
from smartcrawler.page.forms.captions import text_of
from smartcrawler.page.forms.form import Form
from smartcrawler.page.forms.reading import read_forms
from smartcrawler.page.tree import PageError, addresses_of, build_tree, enclosing
from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.errors import PageLimitError
from smartcrawler_extractors.isolation import isolated, needs_isolating

T = TypeVar("T")

_MAX_TITLE = 300


def decode(body: bytes, content_type: str) -> tuple[str, str]:
    """The charset and the text."""
    return html_to_unicode(content_type, body)


@dataclass(frozen=True)
class Document:
    html: str = field(repr=False)
    url: str
    """Where it came from, after redirects."""
    charset: str = "utf-8"

    @classmethod
    def from_response(cls, response: Response) -> Self:
        charset, html = decode(response.body, response.content_type)
        return cls(html, response.url, charset)

    @cached_property
    def is_large(self) -> bool:
        """It is best read in a worker process, and this is none."""
        return needs_isolating(self.html)

    def read_by(self, reader: "Callable[[Document], T]") -> T:
        """For a large page, the reader and its result are pickled. Raises `PageError`."""
        try:
            return isolated(reader, replace(self)) if self.is_large else reader(self)
        except PageLimitError as error:
            raise PageError(str(error)) from error

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """Raises `PageError`."""
        return build_tree(self.html)

    @cached_property
    def addresses(self) -> Addresses:
        return addresses_of(self.tree, self.url, self.charset)

    @cached_property
    def title(self) -> str:
        titles = self.tree.tags("title")
        node = next((n for n in titles if all(up.tag != "svg" for up in enclosing(n, 8))), None)
        return text_of(node, _MAX_TITLE) if node else ""

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        forms = read_forms(self.tree, self.addresses)
        return tuple(replace(form, page_title=self.title) for form in forms)
