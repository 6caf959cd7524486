"""One parse of a page: a pure function from bytes to plain values that can be pickled."""

from dataclasses import dataclass, field, replace

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from smartcrawler.page.clickables import read_clickables
from smartcrawler.page.form import Form
from smartcrawler.page.form_captions import text_of
from smartcrawler.page.form_reading import read_forms
from smartcrawler.page.links import Link, read_links
from smartcrawler.page.pagination import next_controls
from smartcrawler.page.scripted import needs_script
from smartcrawler.page.tree import PageError, addresses_of, attribute, build_tree

__all__ = [
    "CAPTCHA_CLASSES",
    "Link",
    "Page",
    "PageError",
    "decode",
    "parse_html",
    "parse_page",
    "read_page",
]

MAX_TEXT = 20_000
CAPTCHA_CLASSES = ("g-recaptcha", "h-captcha", "cf-turnstile", "frc-captcha")
_MAX_TITLE = 300
_CAPTCHA_WIDGETS = ", ".join(f".{name}" for name in CAPTCHA_CLASSES)


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str
    """The description and the visible text, cut at `MAX_TEXT` characters."""
    links: tuple[Link, ...]
    bad_links: int
    """How many addresses were skipped as malformed."""
    forms: tuple[Form, ...]
    nofollow: bool
    needs_script: bool
    html: str = field(repr=False)
    charset: str = "utf-8"

    @property
    def next_page(self) -> str | None:
        """Where the visible pager leads. Few callers ask, so each call reads the page afresh."""
        tree = build_tree(self.html)
        clickables = read_clickables(tree, addresses_of(tree, self.url, self.charset))
        shown = (c for c in next_controls(clickables, self.url) if c.node.tag != "link")
        return next((control.url for control in shown if control.url), None)


def decode(body: bytes, content_type: str) -> tuple[str, str]:
    """The charset and the text."""
    return html_to_unicode(content_type, body)


def parse_page(body: bytes, url: str, content_type: str = "") -> Page:
    """`url` is where the body came from, after redirects. Raises `PageError`."""
    charset, html = decode(body, content_type)
    return parse_html(html, url, charset)


def parse_html(html: str, url: str, charset: str = "utf-8") -> Page:
    return read_page(build_tree(html), html, url, charset)


def read_page(tree: LexborHTMLParser, html: str, url: str, charset: str) -> Page:
    """For a caller that goes on to use the tree, which loses its scripts, styles and frames."""
    addresses = addresses_of(tree, url, charset)
    title_node = tree.css_first("title:not(svg title)")
    title = text_of(title_node, _MAX_TITLE) if title_node else ""
    forms = _with_captchas_marked(read_forms(tree, addresses), tree)
    forms = tuple(replace(form, page_title=title) for form in forms)
    has_script = bool(tree.tags("script"))
    tree.strip_tags(["script", "style"], recursive=True)
    links, bad_links = read_links(tree, addresses)
    tree.strip_tags(["iframe", "noembed", "noframes"], recursive=True)  # they hold raw markup

    meta = [(attribute(n, "name").lower(), attribute(n, "content")) for n in tree.tags("meta")]
    description = next((content for name, content in meta if name == "description"), "")
    robots = ",".join(content for name, content in meta if name in ("robots", "smartcrawler"))
    directives = {word.strip() for word in robots.lower().split(",")}
    body = tree.body.text(separator=" ", strip=True, skip_empty=True) if tree.body else ""
    visible = " ".join(body[: MAX_TEXT * 2].split()) if _is_ragged(body) else body
    return Page(
        url=url,
        title=title,
        text=" ".join((*description.split(), visible)).strip()[:MAX_TEXT],
        links=links,
        bad_links=bad_links,
        forms=forms,
        nofollow="nofollow" in robots.lower() or "none" in directives,
        needs_script=needs_script(tree, visible, has_script=has_script),
        html=html,
        charset=charset,
    )


def _with_captchas_marked(forms: tuple[Form, ...], tree: LexborHTMLParser) -> tuple[Form, ...]:
    """A CAPTCHA widget is an empty element until its script runs, so no control gives it away."""
    return tuple(
        replace(form, markup=f"{form.markup} captcha") if node.css_first(_CAPTCHA_WIDGETS) else form
        for form, node in zip(forms, tree.tags("form"), strict=True)
    )


def _is_ragged(text: str) -> bool:
    """Looking is ten times as fast as splitting and joining text that is tidy already."""
    return any(space in text for space in ("\n", "\t", "\r", "\xa0", "  "))
