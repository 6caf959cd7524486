"""Structured logs: one JSON object a line, which names the crawl that it is about."""

import logging
import sys
import time
from collections import deque
from contextvars import ContextVar
from datetime import UTC, datetime

from smartcrawler.crawl.progress import log
from smartcrawler.domain import Json
from smartcrawler.report.text import json_line

_RECENT_LINES = 30
_LONGEST_RECENT_LINE = 500


class Journal:
    """A crawl's latest lines, for the console."""

    def __init__(self, crawl: str) -> None:
        self.crawl = crawl
        self.lines: deque[Json] = deque(maxlen=_RECENT_LINES)


journal: ContextVar[Journal | None] = ContextVar("journal", default=None)


def start_logging(level: int) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(True)
    log.addHandler(_ToJournal(logging.INFO))
    log.setLevel(level)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if about := journal.get():
            line["crawl"] = about.crawl
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json_line(line)


class _ToJournal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if about := journal.get():
            message = record.getMessage()[:_LONGEST_RECENT_LINE]
            level = record.levelname.lower()
            about.lines.append({"at": time.time(), "level": level, "message": message})
