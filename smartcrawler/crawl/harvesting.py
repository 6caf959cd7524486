"""Querying a site's forms."""

from smartcrawler.crawl.turn import Turn
from smartcrawler.store.forms import StoredForm
from smartcrawler.store.sites import Stop


class Harvester:
    has_database = False
    has_work = False

    def __init__(self, turn: Turn, forms: list[StoredForm]) -> None: ...

    async def step(self) -> None: ...

    def conclusion(self, explore_reason: str) -> tuple[Stop, str]:
        return Stop.DONE, explore_reason
