"""A site that holds a crawl in the middle of its harvest."""

import asyncio
import threading

from tests.support.register import Register


class Stalling(Register):
    """Its second page of results hangs until `release` is set."""

    def __post_init__(self):
        super().__post_init__()
        self.reached, self.release = threading.Event(), threading.Event()

    async def find(self, request):
        while request.query.get("page") == "2" and not self.release.is_set():
            self.reached.set()
            await asyncio.sleep(0.02)
        return await super().find(request)
