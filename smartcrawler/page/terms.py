"""Terms that a page asks its visitor to accept: their text, and the request that accepts them."""

import re
from dataclasses import dataclass
from functools import cache

import re2

from smartcrawler.domain import Request
from smartcrawler.page import words
from smartcrawler.page.forms.form import TICKED_KINDS, Control, Form
from smartcrawler.page.forms.submission import submit
from smartcrawler.page.parse import Page
from smartcrawler.page.tree import build_tree
from smartcrawler.urls import fingerprint, path_of

MAX_TEXT = 100_000

_FEW_LINKS = 15
_LONGEST_FACE = 40
_SENDING_BUTTONS = ("submit", "image", "link", "script")
_AROUND_THE_TEXT = "head script style noscript nav header footer aside button select"
_BLOCKS = "p, li, h1, h2, h3, h4, div, tr, br, dt, dd, textarea"
_BREAK = "\u2029"
# A disclaimer often says what day it is, or how fresh the data is. That is no change of terms.
_MOMENT = re.compile(
    r"\d{1,4}[./-]\d{1,2}[./-]\d{2,4}|\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|(?:\w{1,20}, )?(?:\d{1,2}\w{0,2}\.? \w{3,12}|\w{3,12} \d{1,2}\w{0,2}),? \d{4}\b"
)


@dataclass(frozen=True, slots=True)
class Acceptance:
    face: str
    """What the button, box or link says."""
    request: Request | None
    """None if only a script can press it."""


def may_ask_for_acceptance(html: str) -> bool:
    """Without parsing the page: it is asked of every page, and nearly all fail it."""
    source = html.encode(errors="replace")
    return all(sign.search(source) for sign in _first_signs())


def acceptance_of(page: Page) -> Acceptance | None:
    found = next(filter(None, (_by_form(form, page.title) for form in page.forms)), None)
    found = found or _by_link(page)
    return found if found and names_terms(f"{page.title} {page.text}") else None


def text_of_terms(page: Page) -> str:
    """A line for each paragraph, without the site's menus and the lines that are only links."""
    tree = build_tree(page.html)
    tree.strip_tags(_AROUND_THE_TEXT.split(), recursive=True)
    links = {" ".join(link.text().split()) for link in tree.tags("a")}
    for block in tree.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    parts = tree.body.text().split(_BREAK) if tree.body else []
    lines = (" ".join(part.split()) for part in parts)
    return "\n".join(line for line in lines if line and line not in links)[:MAX_TEXT]


def digest_of_terms(text: str) -> int:
    return fingerprint(_MOMENT.sub("", " ".join(text.lower().split())))


def _by_form(form: Form, title: str) -> Acceptance | None:
    buttons = [control for control in form.controls if control.is_button]
    boxes = [control for control in form.controls if control.kind in TICKED_KINDS]
    agreeing = next((control for control in buttons + boxes if _accepts(control.label)), None)
    if not (agreeing or names_terms(title)) or not _is_only_for_terms(form, title):
        return None
    # A form that wraps the page holds its cookie notice too, and terms may speak of cookies.
    near = [agreeing] if agreeing and form.wraps_page else form.controls
    said = [f"{c.label} {c.markup} {c.name}" for c in near]
    said += (
        (line for c in near for line in c.prose[-1:])
        if form.wraps_page
        else [form.text, form.markup]
    )
    if "cookie" in " ".join(said).lower():
        return None
    button = agreeing if agreeing and agreeing.is_button else _going_on(buttons, agreeing)
    if not (face := agreeing or button):
        return None
    if not (button and button.kind in _SENDING_BUTTONS and form.action):
        return Acceptance(face.label, None)
    return Acceptance(face.label, submit(form, _ticks(boxes), button))


def _is_only_for_terms(form: Form, title: str) -> bool:
    """Nothing is filled in. A form that wraps the page may hold the site's search box as well."""
    fields = [
        control
        for control in form.controls
        if control.is_field
        and control.kind not in TICKED_KINDS
        and not (control.readonly or (control.kind == "textarea" and len(control.value) > 100))
    ]
    if fields and form.wraps_page and names_terms(f"{title} {path_of(form.page_url)}"):
        return len(fields) == 1 and fields[0].kind in ("text", "search")
    return not fields


def _going_on(buttons: list[Control], box: Control | None) -> Control | None:
    willing = [b for b in buttons if b.kind in _SENDING_BUTTONS and not _refuses(b.label)]
    named = [b for b in willing if words.pattern("going_on").match(b.label.lower())]
    return named[0] if named else willing[0] if box and len(willing) == 1 else None


def _ticks(boxes: list[Control]) -> dict[str, list[str]]:
    """The boxes that accept, and no other: one that starts ticked may ask for a newsletter."""
    ticks: dict[str, list[str]] = {}
    for box in boxes:
        if box.name and not box.disabled:
            is_wanted = _accepts(box.label) or (names_terms(box.label) and not _refuses(box.label))
            ticks.setdefault(box.name, []).extend([box.value] * is_wanted)
    return ticks


def _by_link(page: Page) -> Acceptance | None:
    if len(page.links) + page.known_links >= _FEW_LINKS and not names_terms(page.title):
        return None
    typed = (
        [c for c in form.controls if c.is_field and c.kind not in TICKED_KINDS]
        for form in page.forms
    )
    if any(len(fields) > 1 for fields in typed):
        return None
    for link in page.links:
        is_banner = "cookie" in f"{link.anchor} {link.context} {link.url}".lower()
        if len(link.anchor) < _LONGEST_FACE and _accepts(link.anchor) and not is_banner:
            return Acceptance(link.anchor, Request(link.url, referer=page.url))
    return None


def _accepts(face: str) -> bool:
    """A "not" counts before the verb or just after it, and not in what is being accepted."""
    found = _accepting().match(face.lower())
    return found is not None and not _refuses(found[0])


def _refuses(face: str) -> bool:
    return bool(words.find("not_accepting", face.lower()))


def names_terms(text: str) -> bool:
    return bool(words.find("terms", text.lower()))


@cache
def _accepting() -> re.Pattern[str]:
    before, verb = words.any_of("before_accepting"), words.any_of("accepting")
    return re.compile(rf"\W*(?:{before}\W*){{0,6}}{verb}\b(?: \w+)?")


@cache
def _first_signs() -> list[re.Pattern[bytes]]:
    """The mere words are found several times as fast as the words in their place."""
    face = rf"(?:>|value=|alt=)\s*[^<>=\s][^<>=]{{0,80}}?{words.any_of('accepting')}"
    verb, title = words.any_of("accepting"), f"<title[^<]*{words.any_of('terms')}"
    signs = (f"{verb}|{title}", rf"{face}|>\s*{verb}|{title}")
    return [re2.compile(f"(?i){sign}".encode()) for sign in signs]
