"""What happens to a site in one turn: it is located, explored and harvested, in that order.

- `Locator.locate(turn, finder)` fetches the entry page, judges it, and puts the site in a queue
  or stops it. That page's links and forms are stored with the verdict, so it is fetched once.
- `Explorer.step()` fetches and commits one page. It hands every page to `FormFinder.note`, and
  `Explorer.stop_reason` is empty until there is no more to explore.
- `SiteHarvest.step()` makes and commits one request for the most promising form.

A stage deals with the failure of one page. What ends the turn for the whole site (a spent budget,
a host that rests or refuses) passes through the stages and is dealt with here.
"""

import time
from functools import partial

from smartcrawler.crawl.budget import BudgetSpentError
from smartcrawler.crawl.explore import Explorer
from smartcrawler.crawl.form_finding import FormFinder
from smartcrawler.crawl.harvest.given_sources import take_sources
from smartcrawler.crawl.harvest.site_harvest import SiteHarvest
from smartcrawler.crawl.holds import why_held
from smartcrawler.crawl.locate.locator import Locator
from smartcrawler.crawl.locate.reverse_search import read_centre_pages
from smartcrawler.crawl.progress import log
from smartcrawler.crawl.turn import Turn
from smartcrawler.errors import SmartCrawlerError, StorageError
from smartcrawler.fetch.errors import HostRefusesError, HostRestingError
from smartcrawler.store.batch import Batch
from smartcrawler.store.tables.sites import Queue, Stop, update_site

# The first form found is often a site's own search box, with the database a click or two away.
# So exploring gets a head start of this many pages before harvesting takes the budget.
HEAD_START = 40
HEAD_START_WITH_DATABASE = 8
LONGEST_REST = 600.0
"""Of a site that is slow or sends huge pages, while others wait."""


async def visit(turn: Turn, locator: Locator) -> None:
    batch = Batch()
    try:
        await _next_stage(turn, locator, batch)
        if turn.context.busy and turn.visitor.burden:
            rest = min(turn.visitor.burden, LONGEST_REST)
            update_site(batch, turn.site, not_before=time.time() + rest)
    except BudgetSpentError as spent:
        if spent.budget is not turn.context.budget:
            turn.stop(batch, Stop.BUDGET, str(spent))
    except HostRestingError as resting:
        log.info("%s: %s", turn.site.name, resting)
        update_site(batch, turn.site, not_before=resting.until)
    except HostRefusesError as refusal:
        turn.stop(batch, Stop.UNREACHABLE, str(refusal))
    except StorageError:
        raise
    except Exception as error:  # one site's surprise must not end a crawl of thousands
        log.debug("%s failed", turn.site.name, exc_info=True)
        cause = str(error) if isinstance(error, SmartCrawlerError) else f"internal error: {error!r}"
        log.warning("%s: %s", turn.site.name, cause)
        turn.stop(batch, Stop.FAILED, cause)
    await turn.context.browser.release(turn.visitor)
    await turn.commit(batch, lease_owner="")


async def _next_stage(turn: Turn, locator: Locator, closing: Batch) -> None:
    site = turn.site
    finder = partial(FormFinder.load, turn, is_marked=locator.adapter.is_corrected(site))
    if reason := turn.context.why_left_out(site.url, is_seed=site.seed):
        if site.seed:
            log.warning("%s is not crawled: %s", site.name, reason)
        is_only_linked = site.relevant is None and not site.seed
        turn.stop(closing, Stop.LEFT_OUT if is_only_linked else Stop.NOT_ALLOWED, reason)
    elif site.queue == Queue.CENTRE:
        await read_centre_pages(turn, locator.adapter, closing)
    elif turn.context.instructions.sources_of(site.name):
        await _harvest_by_files(turn, await finder(), closing)
    elif site.relevant is None:
        await locator.locate(turn, await finder())
    else:
        await _explore_and_harvest(turn, locator, await finder(), closing)


async def _harvest_by_files(turn: Turn, finder: FormFinder, closing: Batch) -> None:
    await take_sources(turn, finder)
    harvester = SiteHarvest(turn, finder.forms)
    while harvester.has_work:
        if turn.is_over:
            return
        await harvester.step()
    turn.stop(closing, *harvester.conclusion("its source file's form is held back"))


async def _explore_and_harvest(
    turn: Turn, locator: Locator, finder: FormFinder, closing: Batch
) -> None:
    explorer = await Explorer.load(turn, locator.adapter, finder)
    harvester = SiteHarvest(turn, finder.forms)
    while not turn.is_over:
        can_explore = not (explorer.stop_reason or explorer.should_make_way)
        head_start = min(
            HEAD_START_WITH_DATABASE if harvester.has_database else HEAD_START,
            turn.settings.max_requests_per_site // 10,
        )
        if harvester.has_work and not (can_explore and turn.site.pages < head_start):
            await harvester.step()
        elif can_explore:
            await explorer.step()
        elif explorer.should_make_way:
            explorer.make_way(closing)
            return
        else:
            stop, reason = harvester.conclusion(explorer.stop_reason)
            if explorer.met_terms and not turn.site.deep:
                need = await turn.consent.what_waits()
                reason = f"needs you: {need}" if need else reason
            turn.stop(closing, stop, why_held(finder.forms) or reason)
            return
