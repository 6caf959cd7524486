"""The ways to another page of a list: how each is drawn, and how its request is read."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from html import escape
from urllib.parse import urlencode

GRID = "ctl00$Main$Grid"


class ExpiredError(Exception):
    """The site no longer knows the token, session or cursor of a request."""


def hidden(fields):
    return "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )


def sealed(value):
    return urlsafe_b64encode(json.dumps(value).encode()).decode()


def unsealed(text):
    try:
        return json.loads(urlsafe_b64decode(text))
    except ValueError:
        raise ExpiredError from None


def _is_state(name):
    return name.startswith(("__", "javax.faces."))


class Pager:
    path = "/register"

    def __init__(self, habits, words, form, action, rng):
        self.kind, self.method, self.words = habits.pager, habits.method, words
        self.form, self.action = form, action
        self.page = form.names["offset" if self.kind == "offset" else "page"]
        self.first = 0 if self.kind in ("numbers", "next") and rng.random() < 0.12 else 1
        self.shows_last, self.keeps_dead_next = rng.random() < 0.4, rng.random() < 0.4
        self.session = None
        """The last search, which a "session" site keeps for its one visitor."""

    def read(self, method, sent):
        """The fields of the search that a request is about, and the page that it asks for."""
        if self.kind == "cursor" and "after" in sent:
            return tuple(unsealed(sent["after"]))
        asked = sent.get(self.page, "")
        search = {k: v for k, v in sent.items() if k != self.page and not _is_state(k)}
        search.pop(self.form.names["token"], None)
        if self.kind == "session":
            if method == "POST":
                self.session = search
            if (search := self.session) is None:
                raise ExpiredError
        if not asked.isdecimal() or self.kind in ("none", "dead", "cursor", "postback"):
            return search, 1
        if self.kind == "offset":
            return search, 1 + int(asked) / self.form.page_size(search)
        return search, max(1, int(asked) + 1 - self.first)

    def listing(self, rows, start, size, listed):
        return rows

    def answer(self, sent, html):
        return html

    def html(self, search, page, pages, token):
        if pages < 2:
            return ""
        if self.kind == "dead":  # its handler is in a script that nothing here can run
            button = f'<button type="button" class="js-more">{escape(self.words.next)}</button>'
            return f'<div class="pager">{button}</div><script src="/static/app.js"></script>'
        link = self._linker(search)
        parts = [link(page - 1, self.words.previous)] if page > 1 else []
        if self.kind not in ("next", "cursor"):
            near = range(max(1, page - 2), min(pages, page + 3) + 1)
            parts += [f"<b>{n}</b>" if n == page else link(n, n) for n in near]
            if self.shows_last and pages not in near:
                parts += ["…", link(pages, pages)]
        if page < pages:
            parts.append(link(page + 1, escape(self.words.next)))
        elif self.keeps_dead_next:
            parts.append(f'<a class="disabled">{escape(self.words.next)}</a>')
        return self._wrapped(f'<div class="pager">{" ".join(parts)}</div>', search | token, page)

    def _linker(self, search):
        if self.kind == "buttons":
            return lambda n, text: f'<button name="{self.page}" value="{n}">{text}</button>'
        address = self._addresser(search)
        return lambda n, text: f'<a href="{address(n)}">{text}</a>'

    def _addresser(self, search):
        if self.kind == "postback":
            return lambda n: f"javascript:__doPostBack(&#39;{GRID}&#39;,&#39;Page${n}&#39;)"
        if self.kind == "script":
            return lambda n: f"javascript:goPage({n})"
        if self.kind == "cursor":
            return lambda n: f"{self.action}?{urlencode({'after': sealed([search, n])})}"
        kept = "" if self.kind == "session" else escape(urlencode(search) + "&")
        step, first = (self.form.page_size(search), 0) if self.kind == "offset" else (1, self.first)
        return lambda n: f"{self.action}?{kept}{self.page}={(n - 1) * step + first}"

    def _wrapped(self, links, fields, page):
        start = f'<form name="paging" method="{self.method.lower()}" action="{self.action}">'
        if self.kind == "buttons":
            return f"{start}{hidden(fields)}{links}</form>"
        if self.kind == "script":
            return (
                f"{start}{hidden(fields | {self.page: str(page)})}</form>{links}<script>"
                f"function goPage(n) {{ document.paging.{self.page}.value = n; "
                "document.paging.submit(); }</script>"
            )
        return links
