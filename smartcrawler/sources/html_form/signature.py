"""What makes two sightings of a form the same form."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

from smartcrawler.page.forms.form import Panel
from smartcrawler.urls import canonical

_BUTTONS_AND_HIDDEN = frozenset({"hidden", "submit", "image", "reset", "button"})
_NUMBER = re.compile(r"\d+")
_TOKEN = re.compile(r"(?=.*\d)[\w-]{16,}")
_VIEW_PARAMETER = re.compile(r"_?(page|p|start|offset|sort|order|dir|lang|locale|next|ref)\w{0,4}")
_CHOICE = re.compile(r"(?!.*\d{7})[\w .:-]{1,40}")


def signature(panel: Panel) -> str:
    """Tokens, hidden values and the numbering of repeated rows are no part of it.

    A form without an action goes to whichever page it stands on, so a search box in a site's
    template would count once for each page. Its target is left out.
    """
    form = panel.form
    names = {_NUMBER.sub("", c.name) for c in panel.controls if c.kind not in _BUTTONS_AND_HIDDEN}
    path, _, query = canonical(form.action).partition("?") if form.action else ("", "", "")
    # A GET replaces the action's query, but a POST keeps it, and it may choose the database.
    kept = [
        f"{name}={value}"
        for name, value in parse_qsl(query if form.method == "POST" else "")
        if not _TOKEN.fullmatch(value) and not (_VIEW_PARAMETER.fullmatch(name) and len(value) < 5)
    ]
    is_box_of_template = form.action == form.page_url and len(names) == 1
    target = "" if is_box_of_template else f"{_NUMBER.sub('', path)}?{'&'.join(kept)}"
    return f"{form.method} {target} {' '.join(sorted(names))}"


def signature_away(panel: Panel) -> str:
    """What its signature is on any page but the one that it sends to."""
    return signature(replace(panel, form=replace(panel.form, page_url="")))


def lasting_hidden(panel: Panel) -> dict[str, str]:
    """The hidden values that may choose a database: no token, time, address or way to show it."""
    return {
        c.name: c.value
        for c in panel.form.controls
        if c.kind == "hidden" and c.name and not c.name.startswith("_")
        if _CHOICE.fullmatch(c.value) and not _TOKEN.fullmatch(c.value)
        if not _VIEW_PARAMETER.fullmatch(c.name.lower())
    }


def variant(panel: Panel) -> dict[str, str]:
    """What may make two forms of one signature search different databases."""
    path = canonical(panel.action).partition("?")[0].split("/", 3)[-1] if panel.action else ""
    is_own_page = panel.form.action == panel.form.page_url and len(panel.controls) < 3
    numbers = [] if is_own_page else [n for n in _NUMBER.findall(path.split(";")[0]) if len(n) < 7]
    return lasting_hidden(panel) | ({"": " ".join(numbers)} if numbers else {})
