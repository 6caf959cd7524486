"""The worker loop: lease the best sites, give each a turn, until there is none or no budget."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from smartcrawler.crawl.context import Context
from smartcrawler.crawl.coordinator import Alone, Coordinator
from smartcrawler.crawl.harvest.refreshing import reopen_harvests
from smartcrawler.crawl.locate.locator import Locator
from smartcrawler.crawl.locate.reverse_search import ReverseSearcher
from smartcrawler.crawl.turn import Turn
from smartcrawler.crawl.visit import visit
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.crawls import update_crawl
from smartcrawler.store.tables.jobs import totals_of
from smartcrawler.store.tables.sites import (
    Queue,
    Site,
    next_ready_at,
    reopen_left_out,
    reopen_sites,
)
from smartcrawler.store.tables.terms import accept_terms_of, reopen_behind_terms
from smartcrawler.store.tables.walls import reopen_behind_logins

LOOK_FOR_WORK_EVERY = 0.25
MOST_SITES = 1000
"""In hand at once, however many of them are pausing. A higher `concurrency` raises it."""
_NEW_TURNS_PAUSE_WITHIN = 0.02
LONGEST_WAIT = 900.0
"""If every site that is left asks us to stay away for longer, the run ends and can be resumed."""


async def prepare(context: Context) -> None:
    """Before a run's first turn, put back to work whatever its settings may now let through."""
    database, crawl_id, batch = context.database, context.crawl.id, Batch()
    await reopen_harvests(context)
    if not context.settings.seeds_only:
        await reopen_left_out(database, crawl_id, context.scope.allows)
    has_cookies = bool(context.settings.cookies)
    await accept_terms_of(database, crawl_id, context.instructions.accept_terms)
    await reopen_behind_terms(database, crawl_id, has_cookies=has_cookies)
    if has_cookies:
        reopen_behind_logins(batch, crawl_id)
    reopen_sites(batch, context.crawl.id, harvest=context.settings.submits)
    update_crawl(batch, context.crawl.id, stop_reason="")
    await database.commit(batch)
    totals = await totals_of(database, crawl_id)
    context.progress.earlier = totals._replace(requests=context.budget.spent)
    await context.holds.review(database, crawl_id, context.scope)  # last, so that none slips by


class Worker:
    def __init__(
        self, context: Context, locator: Locator, coordinator: Coordinator | None = None
    ) -> None:
        self._context = context
        self._locator = locator
        self._coordinator = coordinator or Alone(context)
        self._searcher = ReverseSearcher(context, locator.adapter, self._coordinator)
        self._turns: set[asyncio.Task[None]] = set()
        self._ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()

    async def run(self, seeds: Sequence[str]) -> str:
        """A whole run, for a worker that is alone."""
        context = self._context
        await prepare(context)
        await self._locator.add_seeds(seeds)
        reason = "interrupted"
        try:
            reason = await self.work()
        finally:
            batch = Batch()
            update_crawl(batch, context.crawl.id, stop_reason=reason)
            context.database.commit_later(batch)
        return reason

    async def work(self) -> str:
        """Returns why it ended. Cancelling it loses only the requests in flight."""
        try:
            return await self._loop()
        finally:
            await self._wind_up()

    async def _loop(self) -> str:
        while True:
            in_hand = len(self._turns)
            await self._fill_slots()
            if self._turns:
                self._searcher.keep_stocked()
                has_grown = len(self._turns) > in_hand
                await self._reap(_NEW_TURNS_PAUSE_WITHIN if has_grown else LOOK_FOR_WORK_EVERY)
            elif reason := await self._look_for_work():
                return reason

    async def _reap(self, seconds: float) -> None:
        """Wait for a turn to end. `asyncio.wait` would go through all of them each time."""
        ended = []
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                ended.append(await self._ended.get())
        ended += [self._ended.get_nowait() for _ in range(self._ended.qsize())]
        self._turns.difference_update(ended)
        await asyncio.gather(*ended)

    async def _look_for_work(self) -> str | None:
        """With no site in hand: wait for more, or say why there will be none."""
        context = self._context
        if not await self._coordinator.may_conclude():
            await asyncio.sleep(LOOK_FOR_WORK_EVERY)
            return None
        if context.budget.exhausted:
            return context.budget.reason
        if await context.holds.review(context.database, context.crawl.id):
            return None
        if await self._searcher.restock():
            return None
        await self._locator.adapter.settle()
        ready_at = await next_ready_at(context.database, context.crawl.id, self._coordinator.name)
        if ready_at is None:
            return "; ".join(("no site left to visit", *self._searcher.given_up))
        if ready_at - time.time() > LONGEST_WAIT:
            return f"the sites that are left asked us to wait until {time.ctime(ready_at)}"
        await asyncio.sleep(min(ready_at - time.time(), self._coordinator.longest_sleep))
        return None

    async def _wind_up(self) -> None:
        for turn in self._turns:
            turn.cancel()
        await asyncio.gather(*self._turns, return_exceptions=True)
        await self._context.browser.close()
        await self._searcher.close()
        await self._locator.adapter.close()

    async def _fill_slots(self) -> None:
        """A site that waits out its delay lends its slot to another.

        Under `max_pages` the order of the candidates decides what the budget buys, so lent slots
        go only to seeds and to sites that are known to be relevant.
        """
        context, slots = self._context, self._context.settings.concurrency
        with_lent = max(slots, min(slots + len(context.concurrency.pausing), MOST_SITES))
        for_any = with_lent if context.budget.limit is None else slots
        share = self._coordinator.share
        for most, lowest in ((for_any, Queue.CANDIDATE), (with_lent, Queue.LOW)):
            if (free := min(most, share) - len(self._turns)) <= 0 or context.budget.exhausted:
                continue
            leased = await self._coordinator.lease(free, lowest)
            if leased and leased[-1].queue == Queue.CANDIDATE:
                context.going_rate = leased[-1].priority
            for site in leased:
                self._turns.add(turn := asyncio.create_task(self._take_turn(site)))
                turn.add_done_callback(self._ended.put_nowait)
            context.crowded = len(self._turns) >= for_any
            if len(leased) < free:
                break
        context.busy = len(self._turns) >= slots
        context.overloaded = len(self._turns) > share

    async def _take_turn(self, site: Site) -> None:
        of_domain = await self._coordinator.budget_of_domain(site.domain)
        turn = Turn(self._context, site, self._coordinator, of_domain)
        try:
            await visit(turn, self._locator)
        except asyncio.CancelledError:
            with suppress(Exception):
                await turn.commit(Batch())  # the request that was cut short still counts
            raise
        finally:
            self._context.progress.doing.pop(site.name, None)
