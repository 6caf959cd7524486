"""Getting past a site's terms, if its user has accepted that very text, and telling them if not.

Every page of a turn passes here, so a stage never sees terms that were accepted, even when a
session lapses in the middle of a harvest.
"""

import time

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.large_pages import in_thread
from smartcrawler.crawl.progress import log
from smartcrawler.domain import Request, Response
from smartcrawler.fetch.errors import OutOfScopeError, RobotsForbiddenError
from smartcrawler.fetch.visitor import Fetch
from smartcrawler.page.document import Document
from smartcrawler.page.obstacles import read_wall
from smartcrawler.page.terms import (
    Acceptance,
    digest_of_terms,
    may_ask_for_acceptance,
)
from smartcrawler.page.tree import PageError
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.sites import Site
from smartcrawler.store.tables.terms import StoredTerms, drop_terms, put_terms, terms_of_site
from smartcrawler.urls import canonical, fingerprint, host_of, path_of, registered_domain

MOST_WAITING = 5
"""Texts of one site. Each is shown to the user."""


class Consent:
    def __init__(self, context: Context, site: Site) -> None:
        self.walls: dict[str, Acceptance] = {}
        """The pages of this turn that were terms which we did not get past."""
        self._context = context
        self._site = site
        self._tried_in_vain: set[int] = set()

    async def get_past(self, request: Request, response: Response, fetch: Fetch) -> Response:
        """The page that was asked for, or else the terms."""
        self.walls.pop(response.url, None)
        if not (wall := await _wall_in(response)):
            return response
        acceptance, text = wall
        stored = await self._noted(response.url, acceptance, text)
        may_press = stored.accepted_at and not self._context.settings.dry_run
        if may_press and stored.id not in self._tried_in_vain:
            behind = await self._press(acceptance, request, response, fetch)
            await self._note_outcome(stored, behind if isinstance(behind, str) else "")
            if isinstance(behind, Response):
                return behind
        self.walls[response.url] = acceptance
        return response

    async def what_waits(self) -> str:
        """Why the user is needed, or nothing."""
        waiting = [one for one in await self._stored() if one.problem or not one.accepted_at]
        return next((one.problem or f"terms to accept at {one.page}" for one in waiting), "")

    async def _stored(self) -> list[StoredTerms]:
        context, name = self._context, self._site.name
        host = host_of(f"http://{name}/")
        return await terms_of_site(context.database, context.crawl.id, name, host)

    async def _noted(self, url: str, acceptance: Acceptance, text: str) -> StoredTerms:
        crawl_id, name, batch = self._context.crawl.id, self._site.name, Batch()
        known, key = await self._stored(), fingerprint(crawl_id, name, digest_of_terms(text))
        if same := next((one for one in known if one.id == key), None):
            return same
        new = StoredTerms(key, crawl_id, name, url, text, acceptance.face, time.time())
        advance = next((one for one in known if not one.page), None)
        waiting = [one for one in known if not one.accepted_at]
        # A link of the site may lead to somebody else's terms, which the user has not seen.
        if advance and registered_domain(url) == self._site.domain:
            new.accepted_at = advance.accepted_at
            drop_terms(batch, advance)
        elif outdated := [one for one in waiting if path_of(one.page) == path_of(url)]:
            drop_terms(batch, outdated[0])
        elif len(waiting) >= MOST_WAITING:
            return new
        put_terms(batch, new)
        await self._context.database.commit(batch)
        log.info(
            "%s: %s terms at %s", name, "accepting the" if new.accepted_at else "there are", url
        )
        return new

    async def _press(
        self, acceptance: Acceptance, wanted: Request, wall: Response, fetch: Fetch
    ) -> Response | str:
        """The page behind the terms, or why there is none."""
        press = acceptance.request
        if press is None:
            return f'"{acceptance.face}" works only with JavaScript'
        if registered_domain(press.url) != registered_domain(wall.url):
            return f'"{acceptance.face}" leads to another site'
        try:
            after = await fetch(press)
        except (OutOfScopeError, RobotsForbiddenError) as error:
            return str(error)
        is_open = wanted.method == "GET" and after.ok and not await _wall_in(after)
        if is_open and after.url != press.url and canonical(after.url) == canonical(wanted.url):
            return after
        if not await _wall_in(again := await fetch(wanted)):
            return again
        # The terms have an address of their own, where they are always shown.
        is_their_page = wall.url == wanted.url and ("?" not in wall.url or after.url == wall.url)
        return after if is_open and is_their_page else "the site shows them again"

    async def _note_outcome(self, stored: StoredTerms, failure: str) -> None:
        if failure:
            self._tried_in_vain.add(stored.id)
            failure = (
                f"you accepted the terms at {stored.page}, but {failure}. "
                "Accept them in your browser, and give its cookies with --cookies"
            )
        if stored.problem != failure:
            stored.problem, batch = failure, Batch()
            put_terms(batch, stored)
            await self._context.database.commit(batch)


async def _wall_in(response: Response) -> tuple[Acceptance, str] | None:
    if not (response.is_html and response.status < 500):
        return None
    document = Document.from_response(response)
    if not may_ask_for_acceptance(document.html):
        return None
    try:
        return await in_thread(lambda: document.read_by(read_wall), is_large=document.is_large)
    except PageError:
        return None
