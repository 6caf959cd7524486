"""What all the turns of one crawl share."""

from dataclasses import dataclass, field

from smartcrawler.crawl.budget import Budget
from smartcrawler.crawl.holds import Holds
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.progress import Progress
from smartcrawler.fetch.browser import Browser
from smartcrawler.fetch.concurrency import ConcurrencyLimit
from smartcrawler.fetch.fetcher import Fetcher
from smartcrawler.settings import Settings
from smartcrawler.store.archive import AnyArchive
from smartcrawler.store.database import Database
from smartcrawler.store.tables.crawls import CrawlRow
from smartcrawler.urls import Scope


@dataclass(slots=True)
class Context:
    settings: Settings
    crawl: CrawlRow
    database: Database
    archive: AnyArchive
    fetcher: Fetcher
    progress: Progress
    instructions: Instructions = field(default_factory=Instructions)
    scope: Scope = field(init=False)
    holds: Holds = field(init=False)
    budget: Budget = field(init=False)
    concurrency: ConcurrencyLimit = field(init=False)
    browser: Browser = field(init=False)
    """It starts when a page first needs it, and the worker stops it."""
    crowded: bool = False
    """Every slot is taken, so a site that has had its turn should make way."""
    going_rate: float = 0.0
    """The priority of the candidate that was leased last, which is about that of the next."""
    overloaded: bool = False
    """This worker holds more than its share of the sites, so one should pass to another."""
    busy: bool = False
    """There are sites enough for the slots, lent ones aside, so a burdensome one can rest."""

    def __post_init__(self) -> None:
        self.browser = Browser(self.settings)
        self.concurrency = ConcurrencyLimit(self.settings.concurrency)
        self.scope = Scope(self.settings.scope)
        self.budget = Budget("--max-pages", self.settings.max_pages, self.crawl.requests)
        self.holds = Holds(self.settings, self.instructions)

    def why_left_out(self, url: str, *, is_seed: bool = False) -> str:
        """Empty if the site at this address may be visited."""
        if self.settings.seeds_only and not is_seed:
            return "it is not one of the sites that you gave"
        return "" if self.scope.allows(url) else "it is outside the scope"
