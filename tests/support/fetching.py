"""Fetchers and visitors for tests, confined to loopback."""

from smartcrawler.domain import Request
from smartcrawler.settings import Settings
from smartcrawler.urls import Scope

LOOPBACK = Scope(["127.0.0.0/8", "*.test"])


def settings(**changes):
    return Settings(**{"delay": 0, "allow_net": ["127.0.0.0/24"], "timeout": 60} | changes)


class BudgetSpentError(Exception):
    pass


class Budget:
    def __init__(self, limit=10_000):
        self.limit = limit
        self.spent = 0

    def __call__(self):
        if self.spent >= self.limit:
            raise BudgetSpentError
        self.spent += 1


class MemoryBook:
    def __init__(self):
        self.hosts = {}
        self.robots = {}

    async def load_host(self, host):
        return self.hosts.get(host)

    def save_host(self, state):
        self.hosts[state.host] = state

    async def load_robots(self, origin):
        return self.robots.get(origin)

    async def save_robots(self, file):
        self.robots[file.origin] = file


def visit(fetcher, allows=LOOPBACK.allows, spend=None, cookies=None, seed="", **changes):
    chosen = settings(**changes)
    return fetcher.visitor(chosen, allows, spend or Budget(), cookies, seed_domain=seed)


async def get(visitor, url, **options):
    return await visitor.fetch(Request(url), **options)
