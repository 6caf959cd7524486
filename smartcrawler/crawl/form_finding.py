"""Judging the forms on a site's pages, each form once."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

from smartcrawler.crawl.apis.finding import ApiFinder, Sighting
from smartcrawler.crawl.large_pages import in_thread
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.explore.form_classifier import FormClassifier, database_likeness
from smartcrawler.explore.relevant_forms import is_relevant
from smartcrawler.fetch.errors import (
    AddressRefusedError,
    HostRefusesError,
    OutOfScopeError,
    TransportError,
)
from smartcrawler.learn.topic import Topic
from smartcrawler.page.document import Document
from smartcrawler.page.forms.form import Panel
from smartcrawler.page.forms.panels import panels
from smartcrawler.page.forms.safety import doubt, veto
from smartcrawler.page.forms.submission import submit
from smartcrawler.page.obstacles import has_captcha
from smartcrawler.page.parse import Page
from smartcrawler.page.tree import PageError
from smartcrawler.sources.html_form.list_source import is_paged_list
from smartcrawler.sources.html_form.signature import signature, signature_away, variant
from smartcrawler.sources.json_api.learning.controls import panel_of
from smartcrawler.sources.making import PANEL
from smartcrawler.sources.source_file import SourceFile
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.approvals import IN_DOUBT
from smartcrawler.store.tables.forms import (
    FormKind,
    FormStatus,
    StoredForm,
    add_form,
    forms_of_site,
    remove_form,
    update_form,
)
from smartcrawler.store.tables.sites import update_site
from smartcrawler.urls import fingerprint

MAX_FORMS_PER_SITE = 200


class FormFinder:
    def __init__(self, turn: Turn, forms: list[StoredForm], *, is_marked: bool = False) -> None:
        self._turn = turn
        self._is_marked = is_marked
        self.forms = forms
        self._known = {form.id: form for form in forms}
        self._apis = ApiFinder(turn)
        self._variants: dict[int, dict[str, str]] = {}
        self._signatures: dict[int, str] = {}

    @classmethod
    async def load(cls, turn: Turn, *, is_marked: bool = False) -> Self:
        """`is_marked` says that the verdict on the site is the user's own."""
        is_new = turn.site.relevant is None
        forms = [] if is_new else await forms_of_site(turn.context.database, turn.site.id)
        return cls(turn, forms, is_marked=is_marked)

    async def note(self, page: Page, batch: Batch) -> list[Panel]:
        """Add the page's new forms to the batch, and return the safe searches on the topic."""
        searches = []
        for panel in (panel for form in page.forms for panel in panels(form)):
            form_id = self._id_of(panel)
            if form_id in self._known or len(self._known) >= MAX_FORMS_PER_SITE:
                continue
            if await self._add(form_id, panel, page, batch):
                searches.append(panel)
        if searches and not self._turn.site.deep:
            update_site(batch, self._turn.site, deep=True)
        return searches

    def _id_of(self, panel: Panel) -> int:
        """A search that differs from a known one in a hidden value, or in a number in its path,
        is a form of its own."""
        first = self._known.get(plain := fingerprint(self._turn.site.id, signature(panel)))
        if first is None and (first := self._same_box(panel)):
            plain = first.id
        if first is None or first.panel is None:
            return plain
        if plain not in self._variants:
            self._variants[plain] = variant(PANEL.validate_python(first.panel))
        known, own = self._variants[plain], variant(panel)
        # Other pages add what they were asked to the form that they repeat.
        is_comparable = own.keys() == known.keys() or panel.form.page_url == first.page
        return fingerprint(plain, sorted(own.items())) if is_comparable and own != known else plain

    def _same_box(self, panel: Panel) -> StoredForm | None:
        """A template's search box has another signature on the page that it sends to."""
        for known in self.forms:
            if known.panel and (known.action, known.method) == (panel.action, panel.method):
                if known.id not in self._signatures:
                    self._signatures[known.id] = signature_away(PANEL.validate_python(known.panel))
                if self._signatures[known.id] == signature_away(panel):
                    return known
        return None

    async def note_sources(self, page: Page, batch: Batch, *, is_given: bool) -> int:
        """Add its databases that no form stands for, and return how many they are."""
        before, named = len(self.forms), self._apis.named(page, is_given=is_given)
        is_itself = any(api.url.partition("?")[0] == page.url.partition("?")[0] for api in named)
        for api in named:
            if is_given or self._is_on_topic(panel_of(page.url, []), page):
                sighting = Sighting("it names an API of a known kind")
                self.add_source(SourceFile(page=page.url, kind="api", api=api), batch, "", sighting)
        here = [form for form in self.forms[:before] if form.page == page.url and form.kind]
        if is_itself or any(form.kind == FormKind.DATABASE or not form.action for form in here):
            return len(self.forms) - before
        is_list = is_given and await self._note_list(page, batch)
        if not (is_list or (named and self._turn.context.browser.lacking)):
            await self._note_scripts(page, batch, is_given=is_given)
        return len(self.forms) - before

    async def _note_list(self, page: Page, batch: Batch) -> bool:
        """A list with a pager and no search is a source, if the user gave its address."""
        document = Document(page.html, page.url, page.charset)
        try:
            read = partial(document.read_by, is_paged_list)
            is_list = await in_thread(read, is_large=document.is_large)
        except PageError:
            return False
        if is_list:
            self.add_source(SourceFile(page=page.url, kind="list"), batch)
        return is_list

    async def _note_scripts(self, page: Page, batch: Batch, *, is_given: bool) -> None:
        """The call that its scripts make is learnt when it is harvested."""
        sighting = await self._apis.look_at(page, is_given=is_given)
        if sighting and (
            is_given or self._is_on_topic(sighting.panel or panel_of(page.url, []), page)
        ):
            self.add_source(SourceFile(page=page.url, kind="api"), batch, "", sighting)

    def add_source(
        self, file: SourceFile, batch: Batch, text: str = "", sighting: Sighting | None = None
    ) -> None:
        """One that is no HTML form. `text` is that of the user's file."""
        site = self._turn.site
        named = file.api if sighting else None
        form_id = fingerprint(site.id, file.kind, named.url if named else file.page)
        if form_id in self._known or len(self._known) >= MAX_FORMS_PER_SITE:
            return
        stored = StoredForm(
            form_id,
            site.id,
            file.page,
            file.page,
            "GET",
            FormKind.DATABASE,
            1.0,
            None,
            FormStatus.WAITING,
        )
        stored.source, stored.source_file = {"page": file.page, "kind": file.kind}, text
        if named:
            stored.source["api"] = named.stored()
        if file.api:
            stored.action, stored.method = file.api.url.partition("?")[0], file.api.method
        if sighting and sighting.panel:
            stored.panel = PANEL.dump_python(sighting.panel, mode="json")
        log.info(
            "%s: a %s at %s", site.name, "list" if file.kind == "list" else "database", file.page
        )
        self._turn.context.progress.forms += 1
        update_site(batch, site, deep=True)
        given = "a list with no form" if file.kind == "list" else "an API"
        reasons = [sighting.reason if sighting else f"{given}, at an address that you gave"]
        self._store(
            stored, batch, searchable=True, safe=True, relevant=True, score=1.0, reasons=reasons
        )

    async def add_given(self, panel: Panel, text: str, batch: Batch) -> None:
        """The user's source file says that it is a search, whatever we had made of it."""
        form_id = self._id_of(panel)
        if known := self._known.pop(form_id, None):
            if known.panel and known.status != FormStatus.SKIPPED:
                self._known[form_id] = known
                status = FormStatus.WAITING if known.status == FormStatus.DONE else known.status
                return update_form(batch, known, source_file=text, status=status)
            self.forms.remove(known)
            remove_form(batch, form_id)
        await self._add(form_id, panel, None, batch, text)
        return None

    async def _add(
        self, form_id: int, panel: Panel, page: Page | None, batch: Batch, source_file: str = ""
    ) -> bool:
        turn, form = self._turn, panel.form
        verdict = FormClassifier.shipped(turn.settings.classifier).judge(panel)
        is_search = verdict.searchable or bool(source_file)
        danger = veto(panel, approved=is_search)  # a doubt is for the user to settle
        accepted = is_search and not danger
        status, reason = FormStatus.SKIPPED, danger or "not a search"
        relevant = accepted and (page is None or self._is_on_topic(panel, page))
        if accepted and not relevant:
            reason = "off the topic"
        if relevant:
            status, reason = await self._first_status(panel)
            turn.context.progress.forms += 1
            log.info("%s: search form at %s%s", turn.site.name, form.page_url, _aside(reason))
        likeness = database_likeness(panel) if accepted else 0.0
        kind = FormKind.DATABASE if likeness >= 0.5 else FormKind.SITE_SEARCH
        stored = StoredForm(
            id=form_id,
            site_id=turn.site.id,
            page=form.page_url,
            action=form.action,
            method=form.method,
            kind=kind if accepted else "",
            likeness=likeness,
            panel=PANEL.dump_python(panel, mode="json") if accepted else None,
            status=status,
            status_reason=reason,
            source_file=source_file,
        )
        self._store(
            stored,
            batch,
            fields=list(
                dict.fromkeys(c.label or c.name for c in panel.controls if _is_filled_in(c.kind))
            ),
            searchable=accepted,
            safe=not veto(panel),
            relevant=relevant,
            score=verdict.score,
            reasons=list(verdict.reasons),
        )
        return relevant

    def _store(self, form: StoredForm, batch: Batch, **verdict: Any) -> None:
        context = self._turn.context
        if verdict["relevant"]:
            context.holds.note(form)
        add_form(batch, form, found_at=time.time(), found_after=context.budget.spent, **verdict)
        self._known[form.id] = form
        self.forms.append(form)

    def _is_on_topic(self, panel: Panel, page: Page) -> bool:
        site, topic = self._turn.site, Topic(self._turn.context.crawl.keywords)
        # A site that is relevant without any keyword words its topic in some other way.
        if site.relevant and (self._is_marked or not site.keywords):
            return True
        return is_relevant(topic, panel, page, on_relevant_site=bool(site.relevant))

    async def _first_status(self, panel: Panel) -> tuple[FormStatus, str]:
        """What can be told without submitting, so that a dry run tells it too."""
        if has_captcha(panel.form):
            return FormStatus.NEEDS_YOU, f"a CAPTCHA at {panel.form.page_url}"
        if reason := doubt(panel):
            return FormStatus.NEEDS_YOU, needs_approval(reason)
        if not panel.form.action:
            lacking = self._turn.context.browser.lacking
            return (
                (FormStatus.NEEDS_RENDER, needs_a_browser(lacking))
                if lacking
                else (FormStatus.WAITING, "")
            )
        target = submit(panel.form, {}, panel.button).url
        if not self._turn.context.scope.allows(target):
            return FormStatus.OUT_OF_SCOPE, f"{panel.form.action} is outside --scope"
        try:
            if not await self._turn.visitor.may_fetch(target):
                return FormStatus.FORBIDDEN, "forbidden by robots.txt"
        except (AddressRefusedError, OutOfScopeError) as error:
            return FormStatus.OUT_OF_SCOPE, str(error)
        except (TransportError, HostRefusesError) as error:  # its target may be another host
            return FormStatus.FAILED, str(error)
        return FormStatus.WAITING, ""


def needs_approval(reason: str) -> str:
    return f"{IN_DOUBT}, as it may not be a search: {reason}"


def needs_a_browser(lacking: str) -> str:
    return f"its records come by JavaScript, and need a browser; {lacking}"


def stopped_for_good(panel: Panel, values: Mapping[str, str], confirmation: str) -> str:
    captions = {field.name: field.label or field.name for field in panel.controls}
    filled = ", ".join(f"{captions.get(name, name)} = “{value}”" for name, value in values.items())
    return (
        f"it is no search, and will not be sent again. We sent {panel.method} {panel.action} "
        f"with {filled or 'nothing filled in'}, and the site answered “{confirmation}”. "
        "You may want to tell its owner"
    )


def _is_filled_in(kind: str) -> bool:
    return kind not in ("hidden", "submit", "image", "reset", "button")


def _aside(reason: str) -> str:
    return f" ({reason})" if reason else ""
