"""What makes one site differ from another, and how often each habit is met."""

from dataclasses import dataclass, fields
from math import exp, log


@dataclass
class Habits:
    """The defaults are a site with no difficulty."""

    size: int = 120
    language: str = "en"
    layout: str = "table"  # table, list, cards
    links: str = "stable"  # none, stable, changing
    equal_rows: bool = False  # there is no reference either
    blanks: bool = False  # some records have no value for the first menu
    busy_day: bool = False  # one day holds more than the cap
    recent: str = ""  # a list shown whatever the query: sidebar, same_layout
    single_hit_opens: bool = False  # one match leads straight to its own page

    method: str = "GET"
    naming: str = "plain"  # plain, opaque, webforms, faces
    clear_button: bool = False
    form_on_results: bool = True
    token: str = ""  # lasting, expiring, single_use
    menus: tuple = ("kind",)  # of kind, town, year
    name: str = "prefix"  # "", prefix, contains, exact
    min_letters: int = 1
    strict_accents: bool = False
    wildcard: str = ""
    dates: str = ""  # native, text, bare_text, boxes, menus
    end_excluded: bool = False
    max_days: int = 0
    required: str = ""  # by the server: name, menu, dates, any
    required_in_browser_only: bool = False
    # ticked, unticked, preselected, either_status, last_year, prefilled_dates
    default_filter: str = ""
    explains_refusals: bool = True

    cap: int = 0
    cap_kind: str = ""  # stated, silent, refusal
    totals: str = "true"  # true, rounded, shown, more_than, none
    total_on_first_page_only: bool = False
    says_empty: bool = True
    # none, numbers, next, offset, cursor, session, buttons, script, postback, dead
    pager: str = "numbers"
    framework: str = ""  # of a postback: telerik, faces, primefaces
    page_size: int = 20
    size_menu: str = ""  # honoured, cut
    past_end: str = "empty"  # empty, last, first
    order: str = "date"  # date, name, entry, unstable
    sort_control: str = ""  # menu, headers

    terms: str = ""  # buttons, tick, link
    waits: str = ""  # after each search, by a refresh: meta, header

    # flaky, maintenance, broken_page, outage, failing_page, failing_part, failing_record
    fault: str = ""

    @property
    def labels(self):
        """The habits that differ from the defaults, as words to group failures by."""
        changed = [f.name for f in fields(self) if getattr(self, f.name) != f.default]
        return [self._label(n) for n in changed if n not in ("size", "cap", "page_size")]

    def _label(self, name):
        value = getattr(self, name)
        if isinstance(value, bool):
            return name if value else f"not {name}"
        return f"{name}={'+'.join(value) if isinstance(value, tuple) else value}"

    def __iter__(self):
        return iter(self.labels)

    def __str__(self):
        numbers = f"size={self.size} cap={self.cap} page_size={self.page_size}"
        return " ".join([numbers, *self.labels])


def draw(rng):
    habits = Habits()
    for step in (_inputs, _demands, _transport, _amounts, _looks, _fault, _surroundings):
        step(habits, rng)
    return habits


def _pick(rng, **weights):
    chosen = rng.choices(list(weights), list(weights.values()))[0]
    return "" if chosen == "no" else chosen


def _between(rng, low, high):
    """Small values are as likely as large ones, by ratio."""
    return exp(rng.uniform(log(low), log(high)))


def _inputs(h, rng):
    h.name = _pick(rng, no=20, prefix=45, contains=27, exact=8)
    h.dates = _pick(rng, no=48, native=14, text=17, bare_text=5, boxes=8, menus=8)
    offered = ["kind", "town"] if h.dates else ["kind", "town", "year"]
    least = 0 if h.dates or h.name in ("prefix", "contains") else 1
    h.menus = tuple(rng.sample(offered, max(least, rng.choice([0, 1, 1, 1, 2, 2]))))
    h.blanks = bool(h.menus) and h.menus[0] != "year" and rng.random() < 0.12
    h.strict_accents = bool(h.name) and rng.random() < 0.35
    h.end_excluded = bool(h.dates) and rng.random() < 0.06


def _demands(h, rng):
    sweepable = h.name in ("prefix", "contains")
    h.required = _pick(
        rng, no=70, any=8, name=10 * sweepable, menu=9 * bool(h.menus), dates=14 * bool(h.dates)
    )
    if h.required == "name":
        h.min_letters = 2 if h.name == "prefix" and rng.random() < 0.25 else 1
        h.wildcard = rng.choice("*%") if h.min_letters == 1 and rng.random() < 0.2 else ""
    elif h.name and (h.menus or h.dates):
        h.min_letters = rng.choice([1, 1, 1, 1, 2, 3])
    if h.required == "dates" and rng.random() < 0.35:
        h.max_days = rng.choice([31, 90, 365, 366])
    h.required_in_browser_only = bool(h.name) and not h.required and rng.random() < 0.08
    h.explains_refusals = rng.random() < 0.88
    h.default_filter = _pick(
        rng,
        no=78,
        ticked=5,
        unticked=3,
        preselected=5,
        either_status=2 * (h.required != "name"),
        last_year=8 * (bool(h.dates) and not h.required),
        prefilled_dates=6 * bool(h.dates),
    )


def _transport(h, rng):
    h.method = _pick(rng, GET=58, POST=42)
    if h.method == "GET":
        h.pager = _pick(rng, none=14, numbers=42, next=17, offset=17, cursor=6, script=2, dead=2)
    else:
        h.pager = _pick(
            rng, none=20, numbers=10, session=16, buttons=18, script=10, postback=24, dead=2
        )
        h.token = _pick(rng, no=45, lasting=33, expiring=15, single_use=7)
    h.naming = "webforms" if h.pager == "postback" else _pick(rng, plain=75, opaque=25)
    h.form_on_results = h.pager == "postback" or rng.random() < 0.7
    h.clear_button = rng.random() < 0.12
    h.past_end = _pick(rng, empty=60, last=28, first=12)


def _amounts(h, rng):
    h.page_size = rng.choice([10, 10, 10, 12, 15, 20, 20, 20, 25, 25, 30, 50])
    h.size = round(h.page_size * _between(rng, 1.5, 16))
    if rng.random() < 0.45:
        _cap(h, rng)
    elif rng.random() < 0.02:
        h.size *= 5
    if rng.random() < 0.06:
        h.size = max(50, h.size // 50 * 50)
    h.totals = _pick(
        rng, true=55, none=22, rounded=6, shown=22 * bool(h.cap), more_than=7 * bool(h.cap)
    )
    if h.totals == "more_than" and h.cap_kind == "silent":
        h.cap_kind = "stated"
    h.total_on_first_page_only = h.totals != "none" and rng.random() < 0.08
    if h.pager not in ("none", "dead"):
        h.size_menu = _pick(rng, no=80, honoured=13, cut=7)


def _cap(h, rng):
    usual = rng.choices([10, 20, 25, 50, 100, 200, 250, 500], [6, 14, 16, 32, 24, 5, 2, 1])[0]
    odd = round(min(_between(rng, 7, 500), _between(rng, 20, 1500)))
    h.cap = usual if rng.random() < 0.55 else odd
    h.cap_kind = _pick(rng, stated=40, silent=40, refusal=20)
    h.size = max(15, round(h.cap * _between(rng, 0.7, 6 if h.cap <= 100 else 2.5)))
    if h.cap > 8 * h.page_size:
        h.page_size = 50
    if rng.random() < 0.02:
        h.size = h.cap
    h.busy_day = bool(h.dates) and h.size > 2 * h.cap and rng.random() < 0.12


def _looks(h, rng):
    h.language = _pick(rng, en=30, us=25, de=13, fr=11, es=9, nl=6, pl=6)
    h.layout = _pick(rng, table=64, list=18, cards=18)
    h.equal_rows = rng.random() < 0.05
    h.links = "none" if h.equal_rows else _pick(rng, none=35, stable=58, changing=7)
    h.recent = _pick(rng, no=92, sidebar=5, same_layout=3)
    h.single_hit_opens = h.links == "stable" and rng.random() < 0.03
    h.says_empty = rng.random() < 0.9
    paged = h.pager not in ("none", "cursor", "dead")
    h.order = _pick(rng, date=40, name=30, entry=25, unstable=6 * (paged and not h.equal_rows))
    headers = h.layout == "table" and h.method == "GET"
    h.sort_control = _pick(rng, no=76, menu=15, headers=14 * headers)


def _fault(h, rng):
    paged = h.pager not in ("none", "dead")
    h.fault = _pick(
        rng,
        no=76,
        flaky=6,
        maintenance=5,
        broken_page=4,
        outage=4,
        failing_page=2 * paged,
        failing_part=3 * bool(h.menus),
        failing_record=1 * paged,
    )


def _surroundings(h, rng):
    h.terms = _pick(rng, no=90, buttons=5, tick=3, link=2)
    h.waits = _pick(rng, no=95, meta=4, header=1)
    if h.pager == "postback":
        tables = h.layout == "table"
        h.framework = _pick(rng, no=40, telerik=25, faces=15, primefaces=30 * tables)
        h.naming = "faces" if "faces" in h.framework else h.naming
    if h.framework == "primefaces":
        h.total_on_first_page_only = h.totals != "none"  # a turn redraws the rows alone
