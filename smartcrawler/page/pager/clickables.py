"""Everything on a page that can be clicked, described in one way whatever its markup."""

import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartcrawler.page.addresses import Addresses
from smartcrawler.page.forms.captions import text_of
from smartcrawler.page.forms.names import words_of
from smartcrawler.page.links import UNFILLED_TEMPLATE
from smartcrawler.page.scripts.clicks import Click, Scripts, script_of
from smartcrawler.page.tree import attribute, enclosing, short_attribute
from smartcrawler_extractors.caching import cached_property

_URL_ATTRIBUTES = (
    "hx-get",
    "data-hx-get",
    "data-next-url",
    "data-next-page-url",
    "data-next-page",
    "data-next",
    "data-url",
    "data-href",
)
_ELEMENTS = {
    "": "form, a",
    "<area": "area",
    "<link": "link[rel~=next i]",
    "<button": "button",
    "<input": "input[type=submit i], input[type=image i]",
    **{name: f"[{name}]" for name in ("onclick", "data-page", *_URL_ATTRIBUTES)},
}
"""By what the source must hold for them to match. Each selector is tried on every element."""
_MAX_FACE = 80
# A class such as "disabled:opacity-50" only says how the control would look if it were disabled.
_DISABLED = re.compile(r"(?:^|\s)[\w-]*(?:disabled|dsbld|unavailable|next-?off)(?:\s|$)", re.I)
_GIVEN_ADDRESS = re.compile(
    r"""\w\(\s*['"]([\w./:-]*\?\w+=[^'"\s]+)['"]\s*(?:,\s*['"]_\w+['"]\s*)?\)"""
)
_DOES_NOTHING = re.compile(r"\s*(?:javascript:)?\s*return false;?\s*")


class Clickable:
    """Most are the links of records, so all but the face is read only when it is asked for."""

    def __init__(self, node: LexborNode, face: str, form_index: int | None, page: "_Page") -> None:
        self.node = node
        self.face = face
        """What is written on it, in lower case."""
        self.form_index = form_index
        """The last form that opened before it, which owns it even when tags are misnested."""
        self._page = page

    @cached_property
    def captions(self) -> tuple[str, ...]:
        """Its tooltip and what a screen reader says, in lower case."""
        described = (self.node, *_inside(self.node, ("img",))[:1])
        said = (
            short_attribute(n, key) for n in described for key in ("aria-label", "title", "alt")
        )
        return tuple(" ".join(text.lower().split()) for text in said if text)

    @cached_property
    def script(self) -> str:
        return script_of(self.node)

    @cached_property
    def click(self) -> Click:
        return self._page.scripts.click(self.node) if self.script else Click()

    @cached_property
    def url(self) -> str | None:
        for address in self._addresses():
            is_real = address and address[0] != "#" and not UNFILLED_TEMPLATE.search(address)
            if is_real and (url := self._page.addresses.link(address)):
                return url
        return None

    def _addresses(self) -> Iterator[str]:
        yield attribute(self.node, "href").strip()
        # A data attribute may hold a bare page number or a flag instead of an address.
        data = (attribute(self.node, name) for name in _URL_ATTRIBUTES)
        yield from (value for value in data if "/" in value or "?" in value)
        yield self.click.address or ""
        # A function from another file, given only an address, loads it.
        if not self.click.submission and (given := _GIVEN_ADDRESS.search(self.script)):
            yield given[1]

    @property
    def submits(self) -> bool:
        kind = attribute(self.node, "type").lower()
        if self.node.tag == "button":
            return kind not in ("button", "reset")
        return self.node.tag == "input" and kind in ("submit", "image")

    @property
    def post_back(self) -> tuple[str, str] | None:
        """The event target and argument that an ASP.NET link would send."""
        submission = self.click.submission if "PostBack" in self.script else None
        event = dict(submission.adds) if submission else {}
        return (
            (event["__EVENTTARGET"], event["__EVENTARGUMENT"]) if "__EVENTTARGET" in event else None
        )

    @property
    def disabled(self) -> bool:
        # Telerik switches a button off by a script that cancels the click.
        is_cancelled = _DOES_NOTHING.fullmatch(attribute(self.node, "onclick"))
        if is_cancelled and (self.submits or "PostBack" in self.script):
            return True
        return any(
            "disabled" in node.attrs
            or attribute(node, "aria-disabled") == "true"
            or _DISABLED.search(short_attribute(node, "class"))
            for node in (self.node, *enclosing(self.node, 1))
        )

    def is_within(self, elements: Container[int]) -> bool:
        return any(node.mem_id in elements for node in (self.node, *enclosing(self.node, 30)))

    def markup_words(self) -> str:
        """The words in the names that its author gave it, its icon and an element just for it."""
        nodes = [self.node, *_inside(self.node, ("i", "span", "img", "svg", "use"))[:4]]
        nodes += [n for n in enclosing(self.node, 1) if len(list(islice(n.iter(), 2))) == 1]
        names = [
            short_attribute(node, key) for node in nodes for key in ("class", "id", "rel", "name")
        ]
        names += [attribute(node, "src").rpartition("/")[2][:60] for node in nodes]
        names += [name for name in _URL_ATTRIBUTES if name in self.node.attrs]
        # JSF names a command link only in the script that submits it.
        submission = self.click.submission if "jsf" in self.script else None
        names += [name for name, _ in submission.adds] if submission else []
        return words_of(" ".join((*names, *(self.post_back or ()))))


class _Page(NamedTuple):
    addresses: Addresses
    scripts: Scripts


def read_clickables(html: str, tree: LexborHTMLParser, addresses: Addresses) -> list[Clickable]:
    source = html.lower()
    selectors = ", ".join(selector for sign, selector in _ELEMENTS.items() if sign in source)
    clickables, page = [], _Page(addresses, Scripts(tree))
    forms = 0
    for node in {node.mem_id: node for node in tree.css(selectors)}.values():
        if node.tag == "form":
            forms += 1
            continue
        face = attribute(node, "value") if node.tag == "input" else text_of(node, _MAX_FACE * 2)
        if len(face) <= _MAX_FACE:
            owner = forms - 1 if forms else None
            clickables.append(Clickable(node, face.strip().lower(), owner, page))
    return clickables


def _inside(node: LexborNode, tags: tuple[str, ...]) -> list[LexborNode]:
    """Only the first few elements are looked at, for a clickable one can hold a whole page."""
    return [inner for inner in islice(node.traverse(), 12) if inner.tag in tags]
