"""The threads that wait while worker processes read large pages.

They are not those that serve everything else, so no small page queues behind a large one.
"""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_MOST_WORKERS = 4
_THREADS = ThreadPoolExecutor(min(max(2, os.cpu_count() or 2), _MOST_WORKERS), "large pages")


async def in_thread(work: Callable[[], T], *, is_large: bool) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS if is_large else None, work)
