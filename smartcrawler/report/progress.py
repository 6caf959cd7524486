"""A running crawl's totals, in one line."""

import time

from smartcrawler.crawl.progress import Progress
from smartcrawler.report.text import counted

_NOUNS = {"requests": "request", "sites": "site", "forms": "search form", "records": "record"}


def totals_text(progress: Progress, started: float) -> str:
    seconds = int(time.monotonic() - started)
    counts = (
        counted(getattr(progress.earlier, name) + getattr(progress, name), noun)
        for name, noun in _NOUNS.items()
    )
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}  {', '.join(counts)}"
