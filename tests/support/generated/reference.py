"""The fewest requests: the cheapest of a few plain harvests by someone who knows the habits.

They know the cap, the formats, the years that the register spans and the letters its names have,
but no record. They fetch the form, lift its filters, take the largest page size and ask the
widest queries that it accepts. A list that fits is read to its end. One that does not is divided
by a menu, by halving the dates or by one more letter; it costs one request if its first page says
that it is cut, and all its pages if not. Every order of the inputs is tried, and so is moving the
end date down a list sorted by date. The harvest that finds most, and then asks least, counts.

A list in unstable order is read twice, and a single-use token that the results do not renew costs
a request for each search, as does a page that asks to wait. Nothing is spent on faults that
pass, or on checking the result.
"""

from dataclasses import dataclass, field
from itertools import permutations

from tests.support.generated.dates import DAY, Dates
from tests.support.generated.oracle import readable

GIVE_UP = 3000
"""Requests after which a harvest divides no further."""


@dataclass
class Harvest:
    requests: int = 1
    found: set = field(default_factory=set)


def best_harvest(site):
    inputs, best = site.form.inputs, None
    can_slide = site.habits.dates and "date" in site.form.orders
    for slides in (True, False) if can_slide else (False,):
        for by in permutations(range(site.form.criteria)):
            whole = best and len(best.found) == len(site.records)
            run = _Run(site, slides, best.requests if whole else GIVE_UP)
            for query in site.widest_queries():
                run.ask(query, [*by, *range(len(by), len(inputs))])
            got = run.harvest
            if not best or (len(got.found), -got.requests) > (len(best.found), -best.requests):
                best = got
            if not run.divided:
                return best
    return best


class _Run:
    def __init__(self, site, slides, limit):
        self.site, self.slides, self.limit = site, slides, limit
        self.harvest, self.divided = Harvest(1 + bool(site.habits.terms)), False
        self.order = "date" if slides else site.form.orders[0]
        habits = site.habits
        self.extra = (habits.token == "single_use" and not habits.form_on_results) + bool(
            habits.waits
        )
        self.says_cut = (
            habits.cap_kind in ("stated", "refusal")
            or habits.totals in ("true", "rounded")
            or habits.pager == "dead"
        )

    def ask(self, query, by):
        while query and self.harvest.requests <= self.limit:
            if not self.site.form.accepts(query):
                return self._divide(self._parts(query, by), by)
            query = self._read(query, by)
        return None

    def _read(self, query, by):
        """Returns the query that carries on where this one's list ends, if there is one."""
        site = self.site
        pages = readable(site, query, self.order, site.form.largest_size)
        short = sum(map(len, pages)) < len(site.matches(query, self.order))
        rest = self._slid(query, pages) if short and self.slides else None
        parts = self._parts(query, by) if short and not rest else []
        if parts and self.says_cut:
            pages = pages[:1]
        twice = self.order == "unstable" and len(pages) > 1
        self.harvest.requests += max(1, len(pages) * (1 + twice)) + self.extra
        self.harvest.found.update(*pages)
        self.divided |= short
        self._divide(parts, by)
        return rest

    def _slid(self, query, pages):
        at = next(at for at, each in enumerate(self.site.form.inputs) if isinstance(each, Dates))
        start, end = query[at]
        if not pages or self.site.faults.page or pages[-1][-1].day + DAY > end:
            return None
        return (*query[:at], (start, pages[-1][-1].day), *query[at + 1 :])

    def _parts(self, query, by):
        for at in by:
            if parts := self.site.form.inputs[at].parts(query[at]):
                return [(*query[:at], part, *query[at + 1 :]) for part in parts]
        return []

    def _divide(self, parts, by):
        self.divided |= bool(parts)
        for part in parts:
            self.ask(part, by)
