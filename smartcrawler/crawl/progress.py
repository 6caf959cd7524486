"""What a running crawl tells whoever is watching."""

import logging
from dataclasses import dataclass, field

from smartcrawler.store.tables.jobs import Totals

log = logging.getLogger("smartcrawler")
"""One line for each thing that a user would want to hear of."""


@dataclass(slots=True)
class Progress:
    """The counts of this run."""

    requests: int = 0
    sites: int = 0
    forms: int = 0
    records: int = 0
    earlier: Totals = Totals(0, 0, 0, 0)  # noqa: RUF009 (a tuple)
    """What the crawl had when this run began."""
    doing: dict[str, str] = field(default_factory=dict)
    """What each leased site is busy with."""
