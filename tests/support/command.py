"""Running the `smartcrawler` command, and a demo web for it to crawl."""

import asyncio
import io
import json
import sys
from contextlib import AsyncExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from threading import Thread
from unittest.mock import patch

from smartcrawler.cli import main

PROGRAM = [sys.executable, "-m", "smartcrawler"]
LOOPBACK = ["--scope", "127.0.0.1", "--allow-net", "127.0.0.1", "--delay", "0"]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def smartcrawler(*arguments):
    """In this process, through the real entry point."""
    out, err = io.StringIO(), io.StringIO()
    argv = ["smartcrawler", *map(str, arguments)]
    with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "argv", argv):
        try:
            main.run()
        except SystemExit as ending:
            return Outcome(ending.code, out.getvalue(), err.getvalue())


@contextmanager
def in_background(server):
    """Keeps an async context manager open on a thread, since the command runs its own loop."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    thread = Thread(target=loop.run_forever)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(stack.enter_async_context(server), loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(stack.aclose(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
