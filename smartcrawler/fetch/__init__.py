"""The one way out to the network."""

from smartcrawler.fetch.book import HostBook
from smartcrawler.fetch.fetcher import Fetcher
from smartcrawler.fetch.visitor import Visitor

__all__ = ["Fetcher", "HostBook", "Visitor"]
