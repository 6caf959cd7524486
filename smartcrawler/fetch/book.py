"""Where knowledge of hosts outlives the process."""

from typing import Protocol

from smartcrawler.domain import HostState, RobotsFile


class HostBook(Protocol):
    """Saves are not awaited: a request does not wait for the disk."""

    async def load_host(self, host: str) -> HostState | None: ...

    def save_host(self, state: HostState, /) -> None: ...

    async def load_robots(self, origin: str) -> RobotsFile | None: ...

    def save_robots(self, file: RobotsFile, /) -> None: ...
