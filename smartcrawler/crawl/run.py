"""The worker loop: lease the best sites, give each a turn, until there is none or no budget."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from smartcrawler.crawl.budget import Budget
from smartcrawler.crawl.context import Context
from smartcrawler.crawl.locating import Locator
from smartcrawler.crawl.refreshing import reopen_harvests
from smartcrawler.crawl.reverse_searching import ReverseSearcher
from smartcrawler.crawl.turn import Turn
from smartcrawler.crawl.visit import visit
from smartcrawler.store.batch import Batch
from smartcrawler.store.crawls import update_crawl
from smartcrawler.store.sites import (
    Site,
    lease_sites,
    next_ready_at,
    reopen_sites,
    requests_to_domain,
)

SITES_PER_DOMAIN = 10
"""By default, all the subdomains of one domain share the budget of this many sites."""
LOOK_FOR_WORK_EVERY = 0.25
LONGEST_WAIT = 900.0
"""If every site that is left asks us to stay away for longer, the run ends and can be resumed."""


class Worker:
    def __init__(self, context: Context, locator: Locator) -> None:
        self._context = context
        self._locator = locator
        self._searcher = ReverseSearcher(context, locator.adapter)
        self._name = secrets.token_hex(8)
        self._turns: set[asyncio.Task[None]] = set()
        self._domain_budgets: WeakValueDictionary[str, Budget] = WeakValueDictionary()

    async def run(self, seeds: Sequence[str]) -> str:
        """Returns why it ended. Cancelling it loses only the requests in flight."""
        context, batch = self._context, Batch()
        await reopen_harvests(context)
        reopen_sites(batch, context.crawl.id, harvest=context.settings.submits)
        update_crawl(batch, context.crawl.id, stop_reason="")
        await context.database.commit(batch)
        await self._locator.add_seeds(seeds)
        await self._searcher.load()
        reason = "interrupted"
        try:
            reason = await self._loop()
        finally:
            for turn in self._turns:
                turn.cancel()
            await asyncio.gather(*self._turns, return_exceptions=True)
            await context.browser.close()
            await self._searcher.close()
            await self._locator.adapter.close()
            batch = Batch()
            update_crawl(batch, context.crawl.id, stop_reason=reason)
            context.database.commit_later(batch)
        return reason

    async def _loop(self) -> str:
        context = self._context
        while True:
            await self._fill_slots()
            if self._turns:
                self._searcher.keep_stocked()
                done, self._turns = await asyncio.wait(
                    self._turns, timeout=LOOK_FOR_WORK_EVERY, return_when=asyncio.FIRST_COMPLETED
                )
                await asyncio.gather(*done)
            elif context.budget.exhausted:
                return context.budget.reason
            elif not await self._searcher.restock():
                await self._locator.adapter.settle()
                ready_at = await next_ready_at(context.database, context.crawl.id, self._name)
                if ready_at is None:
                    return "; ".join(("no site left to visit", *self._searcher.given_up))
                if ready_at - time.time() > LONGEST_WAIT:
                    return f"the sites that are left asked us to wait until {time.ctime(ready_at)}"
                await asyncio.sleep(ready_at - time.time())

    async def _fill_slots(self) -> None:
        context = self._context
        free = context.settings.concurrency - len(self._turns)
        if free and not context.budget.exhausted:
            leased = await lease_sites(context.database, context.crawl.id, self._name, free)
            context.crowded = len(leased) == free
            self._turns |= {asyncio.create_task(self._take_turn(site)) for site in leased}

    async def _take_turn(self, site: Site) -> None:
        turn = Turn(self._context, site, await self._domain_budget(site.domain))
        try:
            await visit(turn, self._locator)
        except asyncio.CancelledError:
            with suppress(Exception):
                await turn.commit(Batch())  # the request that was cut short still counts
            raise
        finally:
            self._context.progress.doing.pop(site.name, None)

    async def _domain_budget(self, domain: str) -> Budget:
        """Sites of one domain that are leased together draw on the same object."""
        context, settings = self._context, self._context.settings
        if budget := self._domain_budgets.get(domain):
            return budget
        spent = await requests_to_domain(context.database, context.crawl.id, domain)
        limit = settings.max_requests_per_domain
        limit = limit or SITES_PER_DOMAIN * settings.max_requests_per_site
        return self._domain_budgets.setdefault(
            domain, Budget("--max-requests-per-domain", limit, spent)
        )
