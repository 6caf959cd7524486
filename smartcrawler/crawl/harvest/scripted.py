"""When a source's call has to be learnt before it can be harvested, and storing what was learnt."""

from datetime import date

from smartcrawler.crawl.apis.learning import Learner, Learnt
from smartcrawler.crawl.harvest.duplicates import DuplicateError
from smartcrawler.crawl.harvest.wishes import file_of
from smartcrawler.crawl.harvest.world import TurnWorld
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.harvest.harvester import exchanged
from smartcrawler.harvest.state import State
from smartcrawler.page.document import Document
from smartcrawler.page.holders import has_holder
from smartcrawler.records.content import texts_of
from smartcrawler.sources.json_api.description import Api
from smartcrawler.sources.json_api.learning.unaided import has_data
from smartcrawler.sources.making import PANEL
from smartcrawler.sources.source_file import parsed
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.forms import FormKind, FormStatus, forms_of_site, update_form

_RECORDS_COMPARED = 1000
_BLANK_QUERIES = 4
"""After so many without a row, a form on a page with scripts is tried in the browser."""


class ApiLearning:
    def __init__(self, turn: Turn, world: TurnWorld) -> None:
        self._turn = turn
        self._world = world
        self._form = world.form
        self.outcome: Learnt | None = None
        """It is tried once in a turn."""

    @property
    def is_needed(self) -> bool:
        """There is no other way to ask."""
        form = self._form
        file = file_of(form, self._turn.context.instructions)
        can_drive = bool(form.panel) and not self._turn.context.browser.lacking
        if file.kind == "form":
            is_driven = can_drive and State.from_json(form.harvest).session.get("in_browser")
            return not (form.action or is_driven)
        return file.kind == "api" and (file.api is None or (file.api.in_browser and not can_drive))

    @property
    def may_be_stale(self) -> bool:
        """A call that was learnt in an earlier run may have changed with the site."""
        form = self._form
        is_users = bool(form.source_file and parsed(form.source_file).api)
        return self.outcome is None and "api" in (form.source or {}) and not is_users

    async def is_suggested(self, queries: int, *, is_over: bool) -> bool:
        """By the answers of an HTML form."""
        world, response = self._world, self._world.latest
        if self.outcome or response is None:
            return False
        if self._form.records:
            return world.was_cut_short and not self._turn.context.browser.lacking
        if queries <= _BLANK_QUERIES and await world.compute(lambda: has_data(response)):
            return True
        is_blank = response.ok and response.is_html and (is_over or queries > _BLANK_QUERIES)
        if not is_blank:
            return False
        # A site that has served one table as HTML needs a plainer sign that it draws another.
        forms = await forms_of_site(self._turn.context.database, self._form.site_id)
        is_served = any(other.records and not other.source for other in forms)
        return has_holder(Document.from_response(response).html, is_given=not is_served)

    async def learn(self, state: State) -> bool:
        """Whether the source has a new description now. Raises `DuplicateError`."""
        form, world, batch = self._form, self._world, Batch()
        file = file_of(form, self._turn.context.instructions)
        panel = PANEL.validate_python(form.panel) if form.panel else None
        is_html_form = panel is not None and bool(panel.action or file.kind == "form")
        learner = Learner(self._turn, form, lambda asking: exchanged(world, asking), date.today())
        records = await world.records(_RECORDS_COMPARED) if file.kind == "form" else []
        known = {text for record in records for text in texts_of(record.fields)}
        with world.counting():
            learnt = self.outcome = await learner.learn(panel if is_html_form else None, known)
        if learnt.api is None or (learnt.api == file.api and not self.is_needed):
            return False
        await self._refuse_a_known_call(learnt.api)
        update_form(
            batch,
            form,
            source={"page": form.page, "kind": "api", "api": learnt.api.stored()},
            action=learnt.api.url.partition("?")[0],
            method=learnt.api.method,
            kind=FormKind.DATABASE,
            status=FormStatus.WAITING,
            harvest=State(round=state.round, queries=state.queries).to_json(),
            panel=PANEL.dump_python(learnt.panel, mode="json") if learnt.panel else form.panel,
        )
        await world.commit_batch(batch)
        log.info("%s: its records come from %s %s", self._turn.site.name, form.method, form.action)
        return True

    async def _refuse_a_known_call(self, api: Api) -> None:
        """A search in a site's header makes the same call on every page."""
        for other in await forms_of_site(self._turn.context.database, self._form.site_id):
            known = (other.source or {}).get("api")
            is_other = other.id != self._form.id and not self._form.source_file
            if (
                known
                and is_other
                and _what_it_asks(Api.model_validate(known)) == _what_it_asks(api)
            ):
                raise DuplicateError(other)


def _what_it_asks(api: Api) -> tuple[object, ...]:
    return api.url, api.body, api.rows, {one.name for one in api.inputs}
