import socket
from ipaddress import ip_address

import pytest

from smartcrawler.fetch import Fetcher, guard
from tests.support.fetching import settings


@pytest.fixture
async def fetcher():
    async with Fetcher(settings()) as opened:
        yield opened


class Names(dict):
    """Stands in for DNS, so that no test asks a real name server."""

    def __init__(self):
        self.asked = []

    async def look_up(self, name):
        self.asked.append(name)
        if name not in self:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [ip_address(text) for text in self[name].split()]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    table = Names()
    monkeypatch.setattr(guard, "look_up", table.look_up)
    return table
