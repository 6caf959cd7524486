"""Where knowledge of hosts outlives the process."""

from typing import Protocol

from smartcrawler.domain import HostState, RobotsFile


class HostBook(Protocol):
    async def load_host(self, host: str) -> HostState | None: ...

    def save_host(self, state: HostState, /) -> None: ...

    async def load_robots(self, origin: str) -> RobotsFile | None: ...

    async def save_robots(self, file: RobotsFile, /) -> None: ...
