"""A site: requests in, responses out."""

from datetime import date, timedelta
from functools import cached_property
from html import escape
from http import HTTPStatus
from itertools import product
from random import Random
from urllib.parse import parse_qsl, urlencode, urlsplit

from smartcrawler.domain import Response
from tests.support.generated import oracle, reference, scoring
from tests.support.generated.entrance import TERMS_PATH, WAITING_PATH, Entrance
from tests.support.generated.faults import SERVER_ERROR, Faults
from tests.support.generated.form import Form
from tests.support.generated.frameworks import FRAMEWORKS
from tests.support.generated.inputs import InvalidError
from tests.support.generated.pagers import ExpiredError, Pager, hidden
from tests.support.generated.pages import Pages
from tests.support.generated.records import folded, make_records
from tests.support.generated.words import choose_words

SORT_KEYS = {
    "entry": lambda record: 0,
    "oldest": lambda record: record.day,
    "date": lambda record: -record.day.toordinal(),
    "name": lambda record: folded(record.surname),
    "unstable": lambda record: record.kind,  # and no tie-break, so that pages overlap
}


class Site:
    """It has one visitor, whose cookies are taken for granted, and it never redirects."""

    def __init__(self, seed, habits):
        rng = self.rng = Random(f"site {seed}")
        self.seed, self.habits, self.requests = seed, habits, 0
        self.today = date(2025, 1, 1) + timedelta(rng.randrange(365))
        years = 2 if habits.max_days == 31 else rng.choice([2, 3, 5, 8, 12])
        first_day = date(self.today.year - years, 1, 1)
        self.words = words = choose_words(habits.language, rng)
        self.records = make_records(habits, words, first_day, self.today, rng)
        pager = FRAMEWORKS[habits.framework] if habits.pager == "postback" else Pager
        self.path = pager.path
        self.url = f"http://site-{seed}.test{self.path}"
        apart = habits.pager != "postback" and rng.random() < 0.5
        self.action = self.path + "/results" * apart
        self.form = Form(habits, words, self.records, first_day, self.today, rng)
        self.pages = Pages(habits, words, self.records, rng)
        self.pager = pager(habits, words, self.form, self.action, rng)
        self.entrance = Entrance(habits, self.pages)
        self.faults = Faults(habits, words, self.form, self.records, rng)
        self._token_life, self._expired_status = rng.randint(6, 30), rng.choice([200, 400, 403])
        self._tokens, self._matches = {}, {}

    def new_visit(self):
        """As when a run is resumed later: the session has lapsed, and an outage is over."""
        self._tokens.clear()
        self.entrance.new_visit()
        self.pager.session = None
        self.faults.time_passes(self.requests + 1)

    def forget_answers(self):
        """After its records were changed."""
        self._matches.clear()
        self.pages._rows.clear()

    def answer(self, request):
        self.requests += 1
        address = urlsplit(request.url)
        text = request.body.decode() if request.method == "POST" else address.query
        sent = dict(parse_qsl(text, keep_blank_values=True))
        status, html = self._route(request.method, address.path, sent)
        kind = "text/xml" if html.startswith("<?xml") else "text/html"
        headers = {"content-type": f"{kind}; charset=utf-8"}
        if self.habits.waits and self.form.go in sent and self.entrance.is_open and status == 200:
            html, refresh = self.entrance.hold(html)
            headers = {"content-type": "text/html; charset=utf-8"} | refresh
        return Response(request.url, status, headers, html.encode(), float(self.requests))

    def _route(self, method, path, sent):
        if path == TERMS_PATH and self.habits.terms:
            self.entrance.hear(sent)
            method, path, sent = "GET", self.path, {}
        if path in (self.path, self.action) or path.startswith(WAITING_PATH):
            if not self.entrance.is_open:
                return 200, self.entrance.terms()
            if path.startswith(WAITING_PATH):
                return 200, self.entrance.release(path) or self._expired()
            if status := self.faults.passing(self.requests):
                return self._failure(status, sent or None)
            try:
                status, html = self._search(method, sent, path)
            except ExpiredError:
                return self._expired_status, self._expired()
            return status, self.pager.answer(sent, html)
        number = path.removeprefix("/entry/")
        if number.isdecimal() and int(number) < len(self.records):
            return 200, self.pages.entry(self.records[int(number)])
        if path.startswith(("/info/", "/entry")) or path == "/":
            return 200, self.pages.page(f'<a href="{self.path}">{self.words.title}</a>')
        return 404, SERVER_ERROR.format("404 Not Found")

    def _expired(self):
        again = f'<a href="{self.path}">{self.words.search}</a>'
        return self.pages.page(self.pages.message(self.words.expired) + again)

    def _search(self, method, sent, path):
        by_link = self.habits.method == "GET" or self.habits.pager in ("numbers", "session")
        asks = method == "POST" or (by_link and (sent or path != self.path))
        if not asks or self.form.clear in sent:
            return 200, self._page(None, self.pages.recent(beside_results=False))
        if method == "POST":
            self._check_token(sent)
        search, page = self.pager.read(method, sent)
        try:
            query = self.form.read(search)
        except InvalidError as error:
            notice = self.pages.message(error) if self.habits.explains_refusals else ""
            return 200, self._page(search, self.pages.recent(beside_results=False), notice)
        return self._results(search, query, page)

    def _results(self, search, query, page):
        habits, pages, order = self.habits, self.pages, self.form.order(search)
        matches = self.matches(query, order)
        if self.refuses(matches):
            notice = pages.message(self.words.too_many.format(cap=habits.cap))
            return 200, self._page(search, pages.recent(beside_results=False), notice)
        if order == "unstable":
            matches = sorted(matches, key=lambda record: (record.kind, self.rng.random()))
        listed = matches[: habits.cap or None]
        size = self.form.page_size(search) if habits.pager != "none" else len(listed) or 1
        count = -(-len(listed) // size)
        if round((page - 1) * size) >= len(listed):
            page = {"empty": page, "last": count or 1, "first": 1}[habits.past_end]
        start, page = round((page - 1) * size), int(page)  # an offset need not begin a page
        rows = listed[start : start + size]
        if self.faults.lasting(query, page, rows):
            return self._failure(500 if self.faults.admits_failure else 200, search)
        if not rows:
            content = pages.nothing_found() + pages.recent(beside_results=False)
            return 200, self._page(search, content, with_form=habits.form_on_results)
        if len(matches) == 1 and habits.single_hit_opens:
            return 200, pages.entry(rows[0])
        content = pages.total(len(matches), start + 1, start + len(rows), count)
        if len(matches) > len(listed) and habits.cap_kind == "stated":
            content += pages.message(self.words.capped.format(cap=habits.cap))
        token = self._new_token()
        table = pages.rows(rows, self._sort_links(search))
        content += self.pager.listing(table, start, size, len(listed))
        content += self.pager.html(search, page, count, token) + pages.recent(beside_results=True)
        html = self._page(search, content, with_form=habits.form_on_results, token=token, page=page)
        middle = escape(rows[len(rows) // 2].cells["holder"])
        return 200, self.faults.break_off(self.requests, html, middle)

    def _sort_links(self, search):
        if self.habits.sort_control != "headers":
            return None
        by_day = "oldest" if self.form.order(search) == "date" else "date"
        return {
            column: escape(f"{self.action}?{urlencode(search | {self.form.sort: order})}")
            for column, order in (("holder", "name"), ("day", by_day))
        }

    def _page(self, search, content, notice="", with_form=True, token=None, page=1):
        if not with_form:
            return self.pages.page(f'{content}<p><a href="{self.path}">{self.words.search}</a></p>')
        controls = hidden(token or self._new_token()) + notice + self.form.controls(search)
        start = f'<form method="{self.habits.method.lower()}" action="{self.action}"'
        if self.habits.pager != "postback":
            return self.pages.page(f"{start}>{controls}</form>{content}")
        state = self.pager.state(search, page)
        return self.pages.page(
            f'{start} id="{self.pager.form_id}">{state}{controls}{content}</form>'
        )

    def _failure(self, status, search):
        if status != 200:
            return status, SERVER_ERROR.format(f"{status} {HTTPStatus(status).phrase}")
        if self.faults.look == "bare":
            return 200, SERVER_ERROR.format(self.faults.notice)
        notice = self.pages.message(self.faults.notice)
        in_page = self.faults.look == "in_page" or search is None
        return 200, self.pages.page(notice) if in_page else self._page(search, notice)

    def _new_token(self):
        if not self.habits.token:
            return {}
        value = f"{self.rng.getrandbits(96):024x}"
        self._tokens[value] = self.requests
        return {self.form.names["token"]: value}

    def _check_token(self, sent):
        kind, value = self.habits.token, sent.get(self.form.names["token"])
        if not kind:
            return
        issued = self._tokens.pop(value, None) if kind == "single_use" else self._tokens.get(value)
        if issued is None or (kind == "expiring" and self.requests - issued > self._token_life):
            raise ExpiredError

    def matches(self, query, order="entry"):
        """All that a query matches. Its beginnings are kept too, since queries share them."""
        if (found := self._matches.get((order, query))) is None:
            if not query:
                found = sorted(self.records, key=SORT_KEYS[order])
            else:
                found = self.matches(query[:-1], order)
                if query[-1] is not None:
                    found = self.form.inputs[len(query) - 1].keep(query[-1], found)
            self._matches[order, query] = found
        return found

    def refuses(self, matches):
        return self.habits.cap_kind == "refusal" and len(matches) > self.habits.cap

    def widest_queries(self):
        return product(*(each.widest() for each in self.form.inputs))

    def score(self, rows):
        return scoring.score(self.records, rows)

    def could_show_gap(self, rows):
        return oracle.could_show_gap(self, self.score(rows).missing_records)

    @cached_property
    def can_be_whole(self):
        return oracle.can_be_whole(self)

    @cached_property
    def states_true_total(self):
        return oracle.states_true_total(self)

    @cached_property
    def fewest_requests(self):
        return reference.best_harvest(self).requests
