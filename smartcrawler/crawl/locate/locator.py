"""Site locating: fetch a site's home page, judge it, and queue the site or stop it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.explore import Explorer
from smartcrawler.crawl.form_finding import FormFinder
from smartcrawler.crawl.learn.adaptive import Adapter
from smartcrawler.crawl.learn.learnt import Learnt
from smartcrawler.crawl.locate.embeddings import Meaning
from smartcrawler.crawl.locate.outlinks import OutlinkCollector
from smartcrawler.crawl.page_fetching import PAGE_FAILURES, fetch_page
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.explore.databases import captions_of, databases_on, link_to_a_search
from smartcrawler.explore.form_classifier import FormClassifier
from smartcrawler.explore.link_frontier import AT_ONCE, Outcome, SiteLink
from smartcrawler.fetch.errors import AddressRefusedError, OutOfScopeError, RobotsForbiddenError
from smartcrawler.learn.aboutness import Digest
from smartcrawler.learn.words import terms
from smartcrawler.locate.site_ranker import exploring_priority, site_clues
from smartcrawler.page.parse import Page
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.candidates import FoundBy, Lead
from smartcrawler.store.tables.links import links_of_site, put_links
from smartcrawler.store.tables.seeds import add_seeds
from smartcrawler.store.tables.sites import NEAR_MISS, Queue, Site, Stop, update_site
from smartcrawler.urls import link_key, origin_of, site_of

_SEEDS_PER_BATCH = 2000
_MOST_ENTRIES_TRIED = 3
_MOST_FRAMES_READ = 3
_BARE_PAGE = 200
"""A page with fewer characters of text is judged with its frames and the link that led to it."""


@dataclass(slots=True)
class _Front:
    """A site's first page, with the frames that hold its text."""

    pages: list[tuple[SiteLink, Page]]
    digest: Digest = field(default_factory=lambda: Digest(0.0, {}))
    relevance: float = 0.0
    moved_to: str | None = None
    is_by_meaning: bool = False
    database_at: str = ""


class Locator:
    def __init__(self, context: Context, adapter: Adapter, meaning: Meaning | None) -> None:
        self._context = context
        self._meaning = meaning
        self.adapter = adapter

    @classmethod
    async def load(cls, context: Context, start_from: Learnt | None = None) -> Self:
        settings, keywords, meaning = context.settings, context.crawl.keywords, None
        if settings.embeddings and keywords:
            log.info("loading %s", settings.embeddings_model)
            meaning = await asyncio.to_thread(Meaning, settings.embeddings_model, keywords)
        return cls(context, await Adapter.load(context, start_from), meaning)

    async def add_seeds(self, urls: Sequence[str]) -> None:
        for start in range(0, len(urls), _SEEDS_PER_BATCH):
            batch = Batch()
            leads = [Lead(url, FoundBy.SEED) for url in urls[start : start + _SEEDS_PER_BATCH]]
            add_seeds(batch, self._context.crawl.id, leads)
            await self._context.database.commit(batch)
            for lead in leads:
                self.adapter.site_ranker.settle(site_of(lead.url))

    async def locate(self, turn: Turn, finder: FormFinder) -> None:
        site, batch = turn.site, Batch()
        turn.doing("reading the home page")
        links = await links_of_site(self._context.database, site.id) if site.seed else []
        try:
            front = await self._best_front(turn, links)
            if self._is_close(turn.site, front):
                await self._look_at_its_database(turn, front)
        except PAGE_FAILURES as error:
            if site.seed:
                log.warning("%s: %s", site.name, error)
            turn.stop(batch, _stop_for(error), str(error))
        else:
            if front.moved_to:
                self._follow_move(turn, front.pages[0][0], front.moved_to, links, batch)
            elif self._give_verdict(turn, front, batch):
                await self._enter(Explorer(turn, self.adapter, finder, links), turn, front, batch)
        await turn.commit(batch)

    async def _best_front(self, turn: Turn, links: list[SiteLink]) -> _Front:
        """A large site's home page may say nothing of the topic that one part of it serves.

        So if the link to a site was on the topic, the page that it named has a say as well.
        """
        site = turn.site
        entries = [link for link in links if link.parent_key is None]
        entries.sort(key=lambda entry: (entry.outcome == Outcome.SKIPPED, entry.url != site.url))
        urls = dict.fromkeys([f"{origin_of(site.url)}/", site.url])
        entries = entries or [SiteLink(link_key(url), url, score=AT_ONCE) for url in urls]
        clues = site_clues(site.url, site.anchor, site.context)
        was_promised = self.adapter.topic.match([term for part in clues for term in part]) > 0
        fronts, failures = [], []
        for entry in entries[:_MOST_ENTRIES_TRIED]:
            try:
                fronts.append(await self._read_front(turn, entry))
            except PAGE_FAILURES as error:
                failures.append(error)
                continue
            if (
                site.seed
                or fronts[-1].relevance >= 0.5
                or not (was_promised or fronts[-1].moved_to)
            ):
                break
        if not fronts:
            raise failures[0]
        return max(reversed(fronts), key=lambda front: front.relevance)

    async def _read_front(self, turn: Turn, entry: SiteLink) -> _Front:
        site, topic = turn.site, self.adapter.topic
        page = await fetch_page(turn, entry.url)
        front = _Front([(entry, page)], moved_to=_moved_to(page, site.name))
        if front.moved_to:
            return front
        if topic:
            heading = page.title
            if len(page.text) < _BARE_PAGE:
                await self._read_frames(turn, front)
                heading += "".join(f" {frame.title}" for _, frame in front.pages[1:])
            text = " ".join(part.text for _, part in front.pages)
            if len(text) < _BARE_PAGE and page.needs_script:
                heading += f" {site.anchor} {site.context}"
            front.digest = Digest.of(topic, heading, text)
            if front.digest.strength:  # a link's words count once the site bears them out
                front.digest = front.digest.also_named(topic, site.anchor)
        front.relevance = self.adapter.judge(site, front.digest)
        if self._meaning and front.relevance < 0.5 and not self.adapter.is_corrected(site):
            second = await asyncio.to_thread(self._meaning.relevance, heading, text)
            if second >= 0.5:
                front.relevance, front.is_by_meaning = second, True
        return front

    def _is_close(self, site: Site, front: _Front) -> bool:
        """It would be turned down, though it or the link to it names the topic."""
        if front.relevance >= 0.5 or front.moved_to or self.adapter.is_corrected(site):
            return False
        return bool(front.digest.strength or self.adapter.topic.match(terms(site.anchor)))

    async def _look_at_its_database(self, turn: Turn, front: _Front) -> None:
        """A form's captions say what it holds. One request may be spent to reach it."""
        topic, (entry, page) = self.adapter.topic, front.pages[0]
        classifier = FormClassifier.shipped(turn.settings.classifier)
        found = [panel for _, part in front.pages for panel in databases_on(part, classifier)]
        digest = front.digest
        may_follow = not (found or page.nofollow or turn.site.seed) and turn.settings.max_depth
        if may_follow and (link := link_to_a_search(page, topic)):
            try:
                inner = await fetch_page(turn, link.url, page.url)
            except PAGE_FAILURES as error:
                log.debug("%s: %s", turn.site.name, error)
                return
            step = SiteLink(link_key(link.url), link.url, 1, link.anchor, parent_key=entry.key)
            front.pages.append((step, inner))
            if found := databases_on(inner, classifier):
                digest = digest.also_named(topic, f"{link.anchor} {inner.title}")
        if found:
            front.database_at = found[0].form.page_url
            front.digest = digest.also_named(topic, " ".join(map(captions_of, found)))
            front.relevance = self.adapter.judge(turn.site, front.digest)

    async def _read_frames(self, turn: Turn, front: _Front) -> None:
        entry, page = front.pages[0]
        frames = [
            SiteLink(link_key(link.url), link.url, score=AT_ONCE, parent_key=entry.key)
            for link in page.links
            if link.kind != "link" and site_of(link.url) == turn.site.name and link.url != page.url
        ]
        for frame in frames[:_MOST_FRAMES_READ]:
            try:
                front.pages.append((frame, await fetch_page(turn, frame.url, page.url)))
            except PAGE_FAILURES as error:
                log.debug("%s: %s", turn.site.name, error)

    def _follow_move(
        self, turn: Turn, entry: SiteLink, target: str, links: list[SiteLink], batch: Batch
    ) -> None:
        OutlinkCollector(turn, self.adapter).take_redirect(entry, target, batch)
        entry.outcome = Outcome.SKIPPED
        put_links(batch, turn.site.id, [entry])
        # A link shortener may be the host of several seeds.
        if all(link.outcome for link in links):
            turn.stop(batch, Stop.MOVED, f"moved to {target}")

    def _give_verdict(self, turn: Turn, front: _Front, batch: Batch) -> bool:
        """Whether the site is to be explored. A seed always is, for it may be a directory."""
        site, topic, (entry, page) = turn.site, self.adapter.topic, front.pages[0]
        relevant = front.relevance >= 0.5
        update_site(
            batch,
            site,
            title=page.title,
            relevant=relevant,
            relevance=front.relevance,
            keywords=topic.keywords_in(front.digest.counts),
            queue=Queue.LOW,
            priority=exploring_priority(front.relevance),
            pages=site.pages + len(front.pages),
        )
        self._context.progress.sites += 1
        self.adapter.site_ranker.settle(site.name)
        if topic:
            is_example = not (front.is_by_meaning or _is_directory(page, site.name))
            self.adapter.learn_home_page(batch, site, front.digest, is_example=is_example)
        if relevant or site.seed:
            said = "relevant" if relevant else "off the topic, and explored since you gave it"
            log.info("%s: %s", site.name, said)
            return True
        if not page.nofollow and self.adapter.lists_deep_sites(link.url for link in page.links):
            OutlinkCollector(turn, self.adapter).take(page, page.links, batch)
        self.adapter.learn_site(site, deep=False)
        reason = f"{entry.url} is off the topic"
        if front.database_at:
            said = ", ".join(topic.keywords_in(front.digest.counts))
            hint = f"it mentions {said}" if said else f"it is linked as “{site.anchor[:100]}”"
            reason = f"{NEAR_MISS}{hint}, and has a database at {front.database_at}"
        turn.stop(batch, Stop.OFF_TOPIC, reason)
        return False

    async def _enter(self, explorer: Explorer, turn: Turn, front: _Front, batch: Batch) -> None:
        site, (entry, page) = turn.site, front.pages[0]
        explorer.add([link for link, _ in front.pages], batch)
        if link_key(site.url) != entry.key:
            pointed_to = SiteLink(
                link_key(site.url), site.url, 1, score=AT_ONCE, parent_key=entry.key
            )
            explorer.add([pointed_to], batch)
        for link, part in front.pages:
            await explorer.take(link, part, batch)
        await explorer.add_sitemaps(page.url, entry, batch)


def _moved_to(page: Page, name: str) -> str | None:
    """By a redirect, or by a page that does nothing but refresh to another site."""
    if site_of(page.url) != name:
        return page.url
    refresh = next((link.url for link in page.links if link.kind == "refresh"), None)
    is_move = refresh and site_of(refresh) != name and len(page.text) < _BARE_PAGE
    return refresh if is_move else None


def _is_directory(page: Page, name: str) -> bool:
    """Its words are those of the sites that it lists, so it is no example of a site."""
    outward = sum(site_of(link.url) != name for link in page.links)
    return outward >= 3 and 2 * outward > len(page.links)


def _stop_for(error: Exception) -> Stop:
    if isinstance(error, RobotsForbiddenError):
        return Stop.ROBOTS
    if isinstance(error, OutOfScopeError | AddressRefusedError):
        return Stop.NOT_ALLOWED
    return Stop.UNREACHABLE
