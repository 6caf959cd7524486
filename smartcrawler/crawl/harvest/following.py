"""Beyond the list: each record's own page (`--details`), and the documents that it links to
(`--files`)."""

import asyncio
import time
from collections import deque
from functools import partial
from pathlib import Path

from smartcrawler.crawl.large_pages import in_thread
from smartcrawler.crawl.page_fetching import PAGE_FAILURES
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.domain import Fields, Json, PrivateHeaders, Request, Response
from smartcrawler.errors import WriteError
from smartcrawler.fetch.errors import HostRefusesError
from smartcrawler.page.acting_links import unsafe_link
from smartcrawler.page.document import Document
from smartcrawler.page.obstacles import obstacle
from smartcrawler.page.parse import parse_html
from smartcrawler.records.attachments import document_links, file_name, is_document
from smartcrawler.records.details import detail_fields, detail_wrapper
from smartcrawler.records.history.variation import differences
from smartcrawler.records.stored import PageKind, StoredPage, StoredRecord
from smartcrawler.records.teaching.lessons import LESSONS, Layout, Lesson, taught_names
from smartcrawler.records.wrappers import Origin, Versioned
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.changes import note_change_of_details
from smartcrawler.store.tables.forms import FormStatus, StoredForm, update_form
from smartcrawler.store.tables.pages import next_sequence, put_pages
from smartcrawler.store.tables.records import put_records, records_to_follow
from smartcrawler.store.tables.wrappers import details_of, put_wrapper, wrappers_of
from smartcrawler.urls import fingerprint, site_of
from smartcrawler_extractors import Wrapper

LEARNT_FROM = 5
"""Detail pages. What is the same on all of them is the site's template."""
MOST_FILES_PER_RECORD = 20
_NOT_MODIFIED = 304
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class Follower:
    def __init__(self, turn: Turn, forms: list[StoredForm]) -> None:
        self._turn = turn
        self._forms = forms
        self._finished: set[int] = set()
        self._waiting: deque[StoredRecord] = deque()
        self._reached: dict[int, int] = {}
        self._wrappers: dict[int, Wrapper | None] = {}
        self._changing: set[tuple[int, str]] = set()
        """The fields that differ at each view, such as a counter, each after its form."""

    @property
    def _form(self) -> StoredForm | None:
        ready = (f for f in self._forms if f.records and f.status != FormStatus.NEEDS_YOU)
        return next((form for form in ready if form.id not in self._finished), None)

    @property
    def has_work(self) -> bool:
        settings = self._turn.settings
        return (settings.details or settings.files) and self._form is not None

    def note_new_records(self, form: StoredForm) -> None:
        self._finished.discard(form.id)
        self._waiting.clear()
        self._reached.clear()

    async def step(self) -> None:
        form, settings, database = self._form, self._turn.settings, self._turn.context.database
        assert form is not None
        if not self._waiting:
            round_ = self._turn.context.crawl.round
            after, wanted = self._reached.get(form.id, 0), (settings.details, settings.files)
            self._waiting += await records_to_follow(database, form.id, after, round_, *wanted)
        if not self._waiting:
            self._finished.add(form.id)
            return
        if form.id not in self._wrappers:
            known = await wrappers_of(database, details_of(form.id))
            self._wrappers[form.id] = known[-1].wrapper if known else None
        is_learning = settings.details and self._wrappers[form.id] is None
        count = min(len(self._waiting), LEARNT_FROM if is_learning else 1)
        some, batch = [self._waiting[at] for at in range(count)], Batch()
        if settings.details and not await self._add_details(form, some, batch):
            self._waiting.clear()
        else:
            for record in some:
                if settings.files and record.files is None:
                    record.files = await self._download(record)
                self._reached[form.id] = self._waiting.popleft().position
            put_records(batch, some)
        await self._turn.commit(batch)

    async def _fetch(
        self, url: str, *, as_page: bool, unless: Json | None = None
    ) -> Response | None:
        """`unless` are headers to which the site may answer that nothing has changed."""
        turn, most = self._turn, None if as_page else self._turn.settings.max_file_bytes
        request = Request(url, private_headers=PrivateHeaders(url, unless) if unless else None)
        try:
            response = await turn.visitor.fetch(request, max_bytes=most, html_only=as_page)
        except PAGE_FAILURES as error:
            log.debug("%s: %s", turn.site.name, error)
            return None
        except HostRefusesError:
            if site_of(url) == turn.site.name:
                raise
            return None
        if response.truncated and not as_page:
            log.warning("%s is larger than --max-file-bytes, so it was not kept", url)
        is_unchanged = bool(unless) and response.status == _NOT_MODIFIED
        return response if is_unchanged or (response.ok and not response.truncated) else None

    async def _add_details(self, form: StoredForm, some: list[StoredRecord], batch: Batch) -> bool:
        """Returns False at a wall."""
        self._turn.doing("record pages")
        round_, pages = self._turn.context.crawl.round, dict[int, tuple[Response, Document]]()
        for record in some:
            link, is_due = record.link, record.details is None or record.visit_round < round_
            if is_due and link and not (is_document(link) or unsafe_link(link, "")):
                response = await self._fetch(link, as_page=True, unless=record.visit)
                if response and response.status == _NOT_MODIFIED:
                    record.details_round = round_
                elif response and (page := _decoded(response)):
                    if wall := await in_thread(partial(_wall, page), is_large=page.is_large):
                        reason = f"{wall} before the record at {response.url}"
                        update_form(batch, form, status=FormStatus.NEEDS_YOU, status_reason=reason)
                        return False
                    pages[record.id] = (response, page)
        sample = [(pages[record.id][1], record.fields) for record in some if record.id in pages]
        wrapper = await self._wrapper(form, sample, batch)
        lessons = LESSONS.validate_python(form.lessons or [])
        for record in some:
            if record.id in pages:
                await self._take(record, wrapper, lessons, *pages[record.id], batch)
            record.details, record.visit_round = record.details or {}, round_
        await self._keep(form, [(r.link, pages[r.id][0]) for r in some if r.id in pages], batch)
        return True

    async def _take(
        self,
        record: StoredRecord,
        wrapper: Wrapper | None,
        lessons: list[Lesson],
        response: Response,
        page: Document,
        batch: Batch,
    ) -> None:
        """A difference is a change only if a second view of the page agrees with the first."""
        round_, old = self._turn.context.crawl.round, record.details
        read = partial(detail_fields, wrapper, listed=record.fields, lessons=lessons)
        found = await asyncio.to_thread(read, page)
        if not found:
            return
        ignored = {name for form_id, name in self._changing if form_id == record.form_id}
        # A title is left out where it repeats the list, so it comes and goes with the list.
        ignored |= {"title"} & (found.keys() ^ (old or {}).keys())
        ignored |= {*(wrapper.link_fields if wrapper else ())}
        for name in taught_names(lessons, Layout.OWN_PAGE):  # it may be a link, or only now read
            if name not in (old or {}) or "".join(found.get(name, ())).startswith("http"):
                ignored.add(name)
        if old and differences(old, found, ignored):
            again = await self._fetch(record.link, as_page=True)
            other = again and _decoded(again)
            second = await asyncio.to_thread(read, other) if other else {}
            if second.keys() != found.keys():
                return
            unsteady = {one.field for one in differences(found, second)}
            if 2 * len(unsteady) > len(found) > 1:  # it is not the same page
                return
            self._changing |= {(record.form_id, name) for name in unsteady}
            if differing := differences(old, found, ignored | unsteady):
                note_change_of_details(batch, record, round_, differing, response.fetched_at)
                record.files = None
        asked = {
            ask: response.headers[h] for h, ask in _CONDITIONS.items() if h in response.headers
        }
        record.details, record.details_round = found, round_
        record.visit = {name: text for name, text in asked.items() if text.isprintable()} or None

    async def _keep(
        self, form: StoredForm, answers: list[tuple[str, Response]], batch: Batch
    ) -> None:
        """Each is listed under its record's link, wherever that has led."""
        context = self._turn.context
        first = await next_sequence(context.database, form.id)
        for sequence, (link, response) in enumerate(answers, first):
            location = await context.archive.add(Request(response.url), response)
            place = (sequence, 1, link, response.fetched_at, location)
            put_pages(batch, [StoredPage(form.id, 0, PageKind.DETAILS, *place)])

    async def _wrapper(
        self, form: StoredForm, pages: list[tuple[Document, Fields]], batch: Batch
    ) -> Wrapper | None:
        if self._wrappers[form.id] is None and pages:
            wrapper = self._wrappers[form.id] = await asyncio.to_thread(detail_wrapper, pages)
            if wrapper:
                put_wrapper(
                    batch, details_of(form.id), Versioned(1, Origin.LEARNT, wrapper, time.time())
                )
        return self._wrappers[form.id]

    async def _download(self, record: StoredRecord) -> Json:
        """The path of each file within the crawl's directory, by its address."""
        turn, files = self._turn, {}
        links = document_links(record.fields | (record.details or {}))
        if len(links) > MOST_FILES_PER_RECORD:
            said = "%s: a record links to %d documents, and only the first %d are downloaded"
            log.warning(said, turn.site.name, len(links), MOST_FILES_PER_RECORD)
        for url in links[:MOST_FILES_PER_RECORD]:
            turn.doing("documents")
            path = Path(
                "files", file_name(turn.site.name, ""), file_name(url, f"{fingerprint(url):x}")
            )
            if not (turn.settings.dir / path).exists():
                response = await self._fetch(url, as_page=False)
                if response is None or response.media_type == "text/html":
                    continue
                await asyncio.to_thread(_save, turn.settings.dir / path, response.body)
            files[url] = path.as_posix()
        return files


def _decoded(response: Response) -> Document | None:
    try:
        return Document.from_response(response) if response.is_html else None
    except PAGE_FAILURES:
        return None


def _wall(page: Document) -> str | None:
    try:
        return obstacle(parse_html(page.html, page.url))
    except PAGE_FAILURES:
        return None


def _save(path: Path, body: bytes) -> None:
    """A file that is there is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.part")
        draft.write_bytes(body)
        draft.replace(path)
    except OSError as error:
        raise WriteError(path.parent, error.strerror) from error
