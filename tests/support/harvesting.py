"""Harvesting a test site through the real crawl, and reading what was stored."""

import asyncio
from dataclasses import dataclass

from smartcrawler import open_crawl
from smartcrawler.crawl.instructions import Instructions
from smartcrawler.crawl.start import run_crawl
from smartcrawler.settings import Settings


@dataclass
class Harvest:
    records: list
    forms: list
    sites: list
    changes: list

    @property
    def form(self):
        return next(form for form in self.forms if form["searchable"])

    def column(self, name="permit_no"):
        return [record["fields"].get(name) for record in self.records]


def loopback(folder, **settings):
    quick = {"delay": 0, "retries": 0, "max_depth": 0, "max_requests_per_site": 1000}
    return Settings(dir=folder, scope="127.0.0.0/8", allow_net="127.0.0.0/8", **quick | settings)


def stored(folder):
    crawl = open_crawl(folder)
    has_changes = any(crawl.status()[kind] for kind in ("new", "changed", "gone"))
    changes = list(crawl.records(changes=True)) if has_changes else []
    return Harvest(list(crawl.records()), crawl.forms(), crawl.sites(), changes)


async def harvest(url, folder, instructions=None, **settings):
    await run_crawl(loopback(folder, **settings), [url], (), None, instructions or Instructions())
    return await asyncio.to_thread(stored, folder)
