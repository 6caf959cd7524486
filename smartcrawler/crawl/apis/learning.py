"""Learning how a database that answers in JSON is asked: without a browser if that will do."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Set
from dataclasses import dataclass
from datetime import date

from smartcrawler.crawl.apis.scripted_page import ScriptedPage
from smartcrawler.crawl.apis.teacher import Teacher
from smartcrawler.crawl.form_finding import needs_a_browser, needs_approval
from smartcrawler.crawl.turn import Turn
from smartcrawler.domain import Request
from smartcrawler.fetch.errors import (
    AddressRefusedError,
    OutOfScopeError,
    RenderError,
    RobotsForbiddenError,
)
from smartcrawler.page.forms.form import Panel
from smartcrawler.page.forms.safety.script_requests import UNEXPLAINED
from smartcrawler.sources.json_api.description import Api
from smartcrawler.sources.json_api.learning import unaided
from smartcrawler.sources.json_api.learning.describing import Lesson, descriptions
from smartcrawler.sources.json_api.learning.trials import Asking, Trial, first_that_works
from smartcrawler.sources.presets import presets_for
from smartcrawler.sources.source import NoResponseError, Outcome
from smartcrawler.store.tables.forms import FormStatus, StoredForm
from smartcrawler.urls import path_of

_FEWEST_SHARED = 5
_NOT_DATA = (".js", ".mjs", ".css", ".map", ".svg", ".wasm")

Run = Callable[[Asking[Trial | None]], Awaitable[Trial | None]]


@dataclass(frozen=True, slots=True)
class Learnt:
    api: Api | None = None
    panel: Panel | None = None
    """The page's controls, if the browser is to work them."""
    status: FormStatus = FormStatus.SKIPPED
    reason: str = "its scripts show no list of records"
    target: str = ""


class Learner:
    def __init__(self, turn: Turn, form: StoredForm, run: Run, today: date) -> None:
        self._turn = turn
        self._form = form
        self._run = run
        self._today = today

    async def learn(self, panel: Panel | None, known: Set[str]) -> Learnt:
        """`panel` is the HTML form that gave no rows, or only those with the `known` values."""
        turn, url = self._turn, self._form.page
        turn.doing("learning how it is asked")
        lacking = turn.context.browser.lacking
        try:
            plain = await self._run(
                unaided.of_form(panel, self._today)
                if panel
                else unaided.of_page(url, self._today, trusts_embedded=bool(lacking))
            )
        except NoResponseError as error:
            is_forbidden = error.outcome is Outcome.FORBIDDEN
            status = FormStatus.FORBIDDEN if is_forbidden else FormStatus.FAILED
            return Learnt(status=status, reason=str(error))
        plain = None if known else plain
        if plain and (plain.is_whole or lacking):
            return Learnt(plain.api)
        if lacking:
            return Learnt(status=FormStatus.NEEDS_RENDER, reason=needs_a_browser(lacking))
        try:
            learnt = await self._taught(panel, known)
        except RenderError as error:
            learnt = Learnt(status=FormStatus.FAILED, reason=str(error))
        return Learnt(plain.api) if plain and not learnt.api else learnt

    async def _taught(self, panel: Panel | None, known: Set[str]) -> Learnt:
        turn, form = self._turn, self._form
        turn.visitor.pages += 1  # so a resting host is waited for: a lesson cannot be resumed
        try:
            async with turn.context.browser.tab(turn.visitor, Request(form.page)) as tab:
                page = ScriptedPage(tab, form.page, is_approved=form.approved)
                page.is_trusted |= panel is not None
                await page.load(panel.form.index if panel else None)
                lesson = await Teacher(page, self._today).lesson()
                is_drawn = not (lesson or panel) and await page.has_drawn_rows()
        finally:
            await turn.context.browser.release(turn.visitor)
        if panel and not (lesson and _stands_for_the_form(lesson, known)):
            return Learnt() if known else _hindrance(page)
        trial = await self._tried(lesson) if lesson and not lesson.needs_page else None
        if trial and trial.is_whole:
            return Learnt(trial.api)
        called = [one for one in page.answers if one.is_called and one.response.ok]
        preset = await self._first(api for one in called for api in presets_for(one))
        if best := preset or trial:
            return Learnt(best.api)
        if lesson:
            *_, api = await asyncio.to_thread(list, descriptions(lesson, {}))
            return Learnt(_driven(api), page.panel)
        if is_drawn:
            return Learnt(Api(url=form.page, format="html", in_browser=True), page.panel)
        return _hindrance(page)

    async def _tried(self, lesson: Lesson) -> Trial | None:
        url = self._form.page
        cookies = {cookie.name: cookie.value for cookie in self._turn.visitor.jar.for_url(url)}
        apis = descriptions(lesson, cookies)
        return await self._run(first_that_works(url, apis, lesson.typed, self._today))

    async def _first(self, apis: Iterable[Api]) -> Trial | None:
        return await self._run(first_that_works(self._form.page, apis, {}, self._today))


def _stands_for_the_form(lesson: Lesson, known: Set[str]) -> bool:
    """Beside a form, a page may load some other list, such as its latest news."""
    if not known:
        is_the_table = lesson.follows_a_search and lesson.pages[0].fills_its_page
        return bool(lesson.inputs or lesson.paging or is_the_table)
    text = " ".join(page.answer.text for page in lesson.pages)
    is_same = sum(value in text for value in known if len(value) > 3) >= _FEWEST_SHARED
    return lesson.paging is not None and (is_same or not lesson.is_first_page)


def _driven(api: Api) -> Api:
    """Only what tells its call from others is kept, and so no token."""
    kept = api.model_dump(include={"method", "format", "rows", "columns", "total", "paging"})
    return Api(url=api.url.partition("?")[0], in_browser=True, **kept)


def _hindrance(page: ScriptedPage) -> Learnt:
    """Why a page showed no data, if it asked for some."""
    for request, error in reversed(page.failures):
        if path_of(request.url).endswith(_NOT_DATA):
            continue
        target = request.url.partition("?")[0]
        if isinstance(error, RobotsForbiddenError):
            reason = f"its records come from {target}, which is forbidden by robots.txt"
            return Learnt(status=FormStatus.FORBIDDEN, reason=reason, target=target)
        if isinstance(error, OutOfScopeError):
            reason = f"it calls {target}, which is outside --scope"
            return Learnt(status=FormStatus.OUT_OF_SCOPE, reason=reason, target=target)
        status = FormStatus.OUT_OF_SCOPE if isinstance(error, AddressRefusedError) else None
        return Learnt(status=status or FormStatus.FAILED, reason=str(error), target=target)
    for request, reason in page.withheld:
        if reason == UNEXPLAINED:
            said = f"its script calls {request.url.partition('?')[0]}; {reason}"
            return Learnt(status=FormStatus.NEEDS_YOU, reason=needs_approval(said))
    for answer in (one for one in page.answers if one.is_called):
        said = f"{answer.call.url.partition('?')[0]} answered with status {answer.response.status}"
        if answer.response.status in (401, 403):
            return Learnt(status=FormStatus.NEEDS_YOU, reason=f"it may want a login: {said}")
        if answer.response.status >= 500:
            return Learnt(status=FormStatus.FAILED, reason=said)
    return Learnt()
