"""A register of permits behind a search form, whose habits a test chooses.

async with serve(Register(cap=50, cap_is_stated=False).routes) as site: ...
"""

import csv
import io
import itertools
import random
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from html import escape
from urllib.parse import urlencode

from aiohttp import web

LATEST = date(2025, 6, 30)
COUNTIES = ("Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Hazel", "Larch")
TRADES = ("plumbing", "roofing", "wiring", "paving", "fencing", "glazing", "heating", "masonry")
HEADERS = {"number": "Permit No", "holder": "Holder", "county": "County", "trade": "Trade"}
HEADERS["issued"] = "Issued"
_SYLLABLES = [a + b for a in "bdfghklmnprstv" for b in ("a", "e", "i", "o", "u", "an", "er")]
_CONTROLS = {
    "q": '<label>Keywords <input type="text" name="q"></label>',
    "last_name": '<label>Last name <input type="text" name="last_name"></label>',
    "dates": '<label>Issued from <input name="date_from"></label>'
    '<label>Issued to <input name="date_to"></label>',
    "colour": '<label>Office <select name="office"><option value="">All</option>'
    + "".join(f"<option>Office {letter}</option>" for letter in "ABCDEFGHIJKLMNOP")
    + "</select></label>",
}


def permits(count, seed=0, until=LATEST):
    draw = random.Random(seed)
    names = ["".join(draw.choices(_SYLLABLES, k=3)).title() for _ in range(count // 3 + 1)]
    weights = [1 / (rank + 8) for rank in range(len(names))]
    return [
        {
            "number": f"P-{7000 + 7 * at}",
            "holder": draw.choices(names, weights)[0],
            "county": draw.choice(COUNTIES),
            "trade": draw.choice(TRADES),
            "issued": (until - timedelta(days=draw.randrange(900))).isoformat(),
        }
        for at in range(count)
    ]


@dataclass
class Register:
    records: list = field(default_factory=lambda: permits(120))
    controls: tuple = ("q",)
    """Of `q`, `last_name`, `dates`, `county`, `one county`, and `colour`, which has no effect."""
    method: str = "GET"
    accepts_empty: bool = True
    accepts_or: bool = False
    shortest_name: int = 1
    longest_span: int | None = None
    page_size: int = 20
    cap: int | None = None
    cap_is_stated: bool = True
    states_total: bool = True
    has_links: bool = False
    has_rank: bool = False
    columns: tuple = tuple(HEADERS)
    as_cards: bool = False
    export: int | None = None
    """How many rows its CSV link gives at most."""
    offers_larger_page: bool = False
    token_uses: int | None = None
    says_expired: bool = True
    one_hit: str = "list"
    """Or the record's own page, by `redirect` or `in place`."""
    extra_routes: dict = field(default_factory=dict)

    def __post_init__(self):
        self._tokens = {}
        self._serial = itertools.count(10**15)

    @property
    def routes(self):
        own = {"/": lambda _: self._page(""), "/find": self.find, "/find.csv": self.as_csv}
        return own | {"/permit": self.permit} | self.extra_routes

    def matches(self, asked):
        """None if the query is refused."""
        given = {name: asked.get(name, "").strip().lower() for name in ("q", "last_name", "county")}
        span = self._span(asked)
        if span is None or not (self.accepts_empty or any(given.values()) or span):
            return None
        if "last_name" in self.controls and len(given["last_name"]) < self.shortest_name:
            return None
        terms = given["q"].split(" or ") if self.accepts_or else [given["q"]]
        return [
            record
            for record in self.records
            if not given["q"] or {value.lower() for value in record.values()} & set(terms)
            if record["holder"].lower().startswith(given["last_name"])
            if given["county"] in ("", record["county"].lower())
            if not span or span[0] <= date.fromisoformat(record["issued"]) <= span[1]
        ]

    def _span(self, asked):
        if not (asked.get("date_from") or asked.get("date_to")):
            return ()
        try:
            ends = [
                datetime.strptime(asked[n], "%m/%d/%Y").date() for n in ("date_from", "date_to")
            ]
        except ValueError:
            return None
        return None if self.longest_span and (ends[1] - ends[0]).days > self.longest_span else ends

    def form(self):
        options = "".join(f"<option>{county}</option>" for county in COUNTIES)
        menu = '<label>County <select name="county">{}</select></label>'
        controls = _CONTROLS | {
            "county": menu.format(f'<option value="">All counties</option>{options}'),
            "one county": menu.format(options),
        }
        token = ""
        if self.token_uses:
            self._tokens[value := f"t{next(self._serial)}"] = self.token_uses
            token = f'<input type="hidden" name="csrf" value="{value}">'
        fields = "".join(controls[name] for name in self.controls)
        return (
            f'<form action="/find" method="{self.method}" role="search">{token}{fields}'
            "<button>Search permits</button></form>"
        )

    def _page(self, content, form=True):
        return (
            "<!doctype html><title>Permit search</title><h1>Search the register of permits</h1>"
            f"<p>Permits for roofing and other building work.</p>{self.form() if form else ''}"
            f"<main>{content}</main>"
        )

    async def find(self, request):
        asked = dict(await request.post() if request.method == "POST" else request.query)
        if self.token_uses:
            token = asked.get("csrf", "")
            self._tokens[token] = self._tokens.get(token, 0) - 1
            if self._tokens[token] < 0:
                return self._page("<p>Your session has expired.</p>" * self.says_expired)
        found = self.matches(asked)
        if found is None:
            hint = f"Enter at least {self.shortest_name} letters." if self.shortest_name > 1 else ""
            return self._page(f"<p>{hint or 'That search is not valid.'}</p>")
        if not found:
            return self._page("<p>No results found.</p>")
        if len(found) == 1 and self.one_hit == "redirect":
            raise web.HTTPFound(f"/permit?no={found[0]['number']}")
        if len(found) == 1 and self.one_hit == "in place":
            return self._own_page(found[0])
        return self._page(self._results(asked, found))

    def _own_page(self, record):
        labels = HEADERS | {"number": "Number", "issued": "Date issued"}
        facts = {labels[name]: value for name, value in record.items()} | {"Status": "Active"}
        pairs = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in facts.items())
        visits = [{"Visit": f"Visit {n} to {record['holder']}", "Fee": f"${n}0"} for n in range(30)]
        history = self._listing(visits) * (record["county"] == "Yew")
        return self._page(f"<dl>{pairs}</dl>{history}", form=False)

    def _results(self, asked, found):
        shown, size = found[: self.cap], int(asked.get("per_page", self.page_size))
        start = (int(asked.get("page", 1)) - 1) * size
        is_cut = len(shown) < len(found) and self.cap_is_stated
        said = f"Only the first {self.cap} results are shown." if is_cut else ""
        said = said or (f"{len(shown)} results found" if self.states_total else "")
        links = []
        if start + size < len(shown):
            links.append(self._next(asked | {"page": start // size + 2}))
        if self.offers_larger_page:
            larger = urlencode(asked | {"page": 1, "per_page": 100})
            links.append(f'Per page: <a href="/find?{larger}">100</a>')
        if self.export:
            links.append(f'<a href="/find.csv?{urlencode(asked)}">Download CSV</a>')
        rows = [
            self._cells(r, at, asked) for at, r in enumerate(shown[start : start + size], start)
        ]
        return f"<p>{said}</p>{self._listing(rows)}<nav>{' '.join(links)}</nav>"

    def _next(self, asked):
        if self.method == "GET":
            return f'<a href="/find?{escape(urlencode(asked))}">Next</a>'
        hidden = "".join(
            f'<input type="hidden" name="{n}" value="{escape(str(v))}">' for n, v in asked.items()
        )
        return f'<form action="/find" method="post">{hidden}<button>Next</button></form>'

    def _cells(self, record, at, asked):
        cells = {"#": str(at + 1)} if self.has_rank else {}
        cells |= {HEADERS[name]: escape(record[name]) for name in self.columns}
        if self.has_links:
            query = escape(urlencode({"no": record["number"], "hit": at, "hl": asked.get("q", "")}))
            cells["Holder"] = f'<a href="/permit?{query}">{cells["Holder"]}</a>'
        return cells

    def _listing(self, rows):
        if self.as_cards:
            cards = (
                "".join(
                    f'<span class="c{at}">{cell}</span> ' for at, cell in enumerate(row.values())
                )
                for row in rows
            )
            return "".join(f'<div class="card">{card}</div>' for card in cards)
        head = "".join(f"<th>{name}</th>" for name in rows[0])
        body = ("".join(f"<td>{cell}</td>" for cell in row.values()) for row in rows)
        return f"<table><tr>{head}</tr>{''.join(f'<tr>{cells}</tr>' for cells in body)}</table>"

    def as_csv(self, request):
        text = io.StringIO()
        writer = csv.DictWriter(text, [*HEADERS, "fee"], restval="25")
        writer.writeheader()
        writer.writerows(self.matches(request.query)[: self.export])
        return web.Response(text=text.getvalue(), content_type="text/csv")

    def permit(self, request):
        number = request.query["no"]
        if self.one_hit != "list":
            return self._own_page(next(r for r in self.records if r["number"] == number))
        facts = {
            "Permit No": number,
            "Inspector": f"Inspector {number[-2:]}",
            "Fee": f"${number[-3:]}",
            "Plan": f'<a href="/plans/..%2F{number}.pdf">plan {number}</a>',
        }
        pairs = "".join(f"<dt>{name}</dt><dd>{value}</dd>" for name, value in facts.items())
        return self._page(f"<dl>{pairs}</dl>", form=False)
