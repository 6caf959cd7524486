"""What the routes work with, and the parameters that they share."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, TypeVar, cast
from weakref import WeakKeyDictionary

from fastapi import Depends, Path, Request

from smartcrawler.service.browsing.index import TableIndex
from smartcrawler.service.browsing.tables import Indexes
from smartcrawler.service.engine import Engine
from smartcrawler.service.metrics import Metrics
from smartcrawler.service.options import ID_PATTERN
from smartcrawler.service.runner import Runner
from smartcrawler.service.supervisor import Supervisor
from smartcrawler.service.web.access import Access
from smartcrawler.service.web.cache import StaleCache
from smartcrawler.settings import Settings
from smartcrawler.store.reader import Reader
from smartcrawler.store.snapshot import Snapshot
from smartcrawler.store.tables.jobs import State
from smartcrawler.store.views.status import Ending, ending

T = TypeVar("T")

NAME_PATTERN = r"^[a-z0-9][a-z0-9-]{0,62}$"


@dataclass(slots=True)
class Dependencies:
    settings: Settings
    engine: Engine
    reader: Reader
    access: Access
    metrics: Metrics
    is_stopping: Callable[[], bool]
    indexes: Indexes = field(default_factory=Indexes)
    _recall: StaleCache = field(default_factory=StaleCache)
    _endings: WeakKeyDictionary[Runner, tuple[int, Ending]] = field(
        default_factory=WeakKeyDictionary
    )

    @property
    def supervisor(self) -> Supervisor:
        return self.engine.supervisor

    def snapshot(self, crawl: Runner) -> AbstractContextManager[Snapshot]:
        return self.reader.snapshot(crawl.crawl.name)

    def ending(self, crawl: Runner) -> Ending | None:
        """Each is kept, since the list of all crawls is asked for every few seconds."""
        if crawl.job.state is not State.FINISHED:
            return None
        edition, known = crawl.edition, self._endings.get(crawl)
        if known is None or known[0] != edition:
            with self.snapshot(crawl) as snapshot:
                known = self._endings[crawl] = edition, ending(snapshot)
        return known[1]

    def recalled(self, crawl: Runner, what: Hashable, read: Callable[[Snapshot], T]) -> T:
        """For a read whose cost grows with the crawl. While that runs, it may be a little old."""

        def work() -> T:
            with self.snapshot(crawl) as snapshot:
                return read(snapshot)

        is_running = crawl.job.state is State.RUNNING
        key = (crawl.crawl.id, crawl.crawl.created_at, crawl.edition, is_running, what)
        return self._recall.get(key, work, is_changing=is_running)

    def indexed(self, crawl: Runner, form: str | None, part: int | None = None) -> list[TableIndex]:
        """The tables of a form, or of all, or only one of a form's lists."""
        later = partial(self.snapshot, crawl) if crawl.job.state is State.RUNNING else None
        with self.snapshot(crawl) as snapshot:
            return self.indexes.current(snapshot, form, part, later)


async def _dependencies(request: Request) -> Dependencies:
    return cast(Dependencies, request.app.state.dependencies)


Work = Annotated[Dependencies, Depends(_dependencies)]


async def _named(work: Work, name: Annotated[str, Path(pattern=NAME_PATTERN)]) -> Runner:
    return work.supervisor.runner(name)


Named = Annotated[Runner, Depends(_named)]
Id = Annotated[str, Path(pattern=ID_PATTERN)]
