"""The real harvester at work on a generated site, with no sockets and its store in memory."""

import json
import random
from copy import copy
from dataclasses import dataclass, field

from smartcrawler.domain import Location, Request
from smartcrawler.fetch.session.refresh import refresh_of
from smartcrawler.harvest.evidence import Verdict
from smartcrawler.harvest.harvester import Harvester, Task
from smartcrawler.harvest.machine import Stop
from smartcrawler.harvest.query import UNANSWERED, Purpose, query_id
from smartcrawler.harvest.state import State
from smartcrawler.harvest.wanted import Wanted
from smartcrawler.page.document import Document
from smartcrawler.page.forms.panels import panels
from smartcrawler.page.forms.safety import veto
from smartcrawler.page.obstacles import read_wall
from smartcrawler.records.single_hits import OWN_PAGE
from smartcrawler.records.table import Owner, Table
from smartcrawler.sources.html_form.form_source import FormSource
from smartcrawler.sources.source import Outcome

SITE, FORM = 1, 2
BUDGET = 5000
"""The default of --max-requests-per-site."""


class OverBudgetError(Exception):
    pass


@dataclass
class Memory:
    """It keeps copies, as a database would, so that nothing survives a stop by accident."""

    site: object
    budget: int = BUDGET
    responses: list = field(default_factory=list)
    stored_pages: dict = field(default_factory=dict)
    stored_records: dict = field(default_factory=dict)
    stored_wrappers: list = field(default_factory=list)
    sightings: list = field(default_factory=list)
    showings: dict = field(default_factory=dict)
    runs: dict = field(default_factory=dict)
    learnt: dict | None = None
    count: int = 0
    state: State | None = None
    verdict: Verdict = field(default_factory=lambda: Verdict("unknown", "Not harvested"))

    async def compute(self, work):
        return work()

    async def fetch(self, wanted, *, is_file):
        if self.site.requests >= self.budget:
            raise OverBudgetError
        return await self.get(wanted)

    async def get(self, request):
        """As a crawl's turn does for a user who has accepted the site's terms."""
        response = await self._followed(request)
        has_terms = getattr(self.site.habits, "terms", "")  # an API has none
        if has_terms and (wall := read_wall(Document.from_response(response))):
            await self._followed(wall[0].request)
            response = await self._followed(request)
        return response

    async def _followed(self, request):
        response = self.site.answer(request)
        while refresh := await refresh_of(response):
            response = self.site.answer(Request(refresh.url))
        return response

    async def archive(self, request, response):
        self.responses.append(response)
        return Location("", len(self.responses) - 1, 0)

    def read_archived(self, location):
        return self.responses[location.archive_offset]

    async def pages(self):
        return [copy(page) for page in self.stored_pages.values()]

    async def wrappers(self):
        return list(self.stored_wrappers)

    async def values_of_queries(self):
        return {key: tuple(run.query.values.values()) for key, run in self.runs.items()}

    async def last_position(self):
        return max((record.position for record in self.stored_records.values()), default=0)

    async def has_single_hits(self):
        return any(record.wrapper_version == OWN_PAGE for record in self.stored_records.values())

    async def records(self, most=None):
        return [copy(record) for record in self.stored_records.values()][:most]

    async def records_by_id(self, ids):
        return {key: copy(self.stored_records[key]) for key in ids if key in self.stored_records}

    async def queries_that_showed(self, ids, round_):
        return {key: set(self.showings.get(key, ())) for key in ids}

    async def latest_rows(self, round_, most):
        return [
            (
                self.runs[s.query_id].answer.number,
                s.record_id,
                self.stored_records[s.record_id].fields,
            )
            for s in self.sightings[-most:]
        ]

    async def count_seen(self, round_):
        return len(self.showings)

    async def samples(self):
        done = (run for run in self.runs.values() if run.answer.ending not in UNANSWERED)
        return [(0, r.answer.new, r.query) for r in done if r.query.purpose is Purpose.SAMPLE]

    async def vet(self, rows, total):
        pass

    async def is_settled(self, round_):
        return False

    async def write(self, writes):
        if writes.vanished is not None:
            self.sightings, self.showings = [], {}
            for key in writes.vanished:
                del self.stored_records[key]
        self.stored_pages |= {page.sequence: copy(page) for page in writes.pages}
        self.stored_records |= {record.id: copy(record) for record in writes.records}
        self.stored_wrappers = list(writes.wrappers) or self.stored_wrappers
        self.sightings += writes.sightings
        for sighting in writes.sightings:
            self.showings.setdefault(sighting.record_id, set()).add(sighting.query_id)
        self.learnt = writes.learnt or self.learnt
        self.count = self.count if writes.record_count is None else writes.record_count

    async def commit(self, writes, runs, state, said):
        await self.write(writes)
        self.runs |= {query_id(FORM, 0, run.answer.number): run for run in runs}
        self.state, self.verdict = state, said

    @property
    def rows(self):
        return [record.fields for record in self.stored_records.values()]


def simulate(site, *, stops=0.0, seed=0, wanted=Wanted(), budget=BUDGET):  # noqa: B008
    """Harvests as a user would: once, and once more if it reports failures.

    After each page it is stopped, with the chance `stops`, and resumed from what it has stored.
    """
    memory = Memory(site, budget)
    work = _harvest(memory, Task(site.today, wanted), stops, random.Random(seed))
    try:
        work.send(None)
    except (StopIteration, OverBudgetError):
        return memory
    raise AssertionError("nothing in memory has to be waited for")


async def _harvest(memory, task, stops, luck):
    forms = ()
    while not forms:  # behind its terms, a site may be down just then
        forms = Document.from_response(await memory.get(Request(memory.site.url))).forms
    safe = [panel for form in forms for panel in panels(form) if not veto(panel, approved=True)]
    panel = max(safe, key=lambda panel: len(panel.controls))
    for _ in range(2):
        harvester = await _resumed(memory, panel, task)
        if (await harvester.open()).outcome is not Outcome.EMPTY:
            memory.site.new_visit()
            continue
        while not isinstance(command := await harvester.step(), Stop):
            if luck.random() < stops:
                memory.site.new_visit()
                harvester = await _resumed(memory, harvester.source.panel, task)
        if command.why == "finished" and not harvester.state.is_worth_another_run:
            return
        memory.site.new_visit()


async def _resumed(memory, panel, task):
    state = State.from_json(
        json.loads(json.dumps(memory.state.to_json())) if memory.state else None
    )
    owner = Owner(SITE, FORM, panel.action, 0, lambda message: None)
    table = await Table.load(memory, owner, memory.learnt, memory.count)
    return Harvester(memory, FormSource(panel, task.today, state.session), table, state, task)
