"""The SQL database: one writer that commits many outcomes at a time, and any number of readers."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from sqlalchemy import URL, Executable, Row, event
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from smartcrawler.errors import StorageError, WriteError
from smartcrawler.store.batch import Batch, merged
from smartcrawler.store.migrate import bring_up_to_date

AnyRow = Row[*tuple[Any, ...]]


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._waiting: list[tuple[Batch, asyncio.Future[None] | None]] = []
        self._writing: asyncio.Task[None] | None = None
        self._failure: Exception | None = None

    async def rows(self, query: Executable, **parameters: Any) -> Sequence[AnyRow]:
        async with self._engine.connect() as connection:
            return (await connection.execute(query, parameters)).all()

    async def row(self, query: Executable, **parameters: Any) -> AnyRow | None:
        return next(iter(await self.rows(query, **parameters)), None)

    async def scalar(self, query: Executable, **parameters: Any) -> Any:
        row = await self.row(query, **parameters)
        return row[0] if row else None

    async def stream(self, query: Executable) -> AsyncIterator[AnyRow]:
        """Rows in constant memory."""
        async with self._engine.connect() as connection:
            result = await connection.stream(query)
            async for rows in result.partitions(1000):
                for row in rows:
                    yield row

    async def commit(self, batch: Batch) -> None:
        """Returns once the batch is stored. Cancelling the caller does not take it back."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((batch, stored))
        self._start_writing()
        await stored

    def commit_soon(self, batch: Batch) -> None:
        """A transaction starts for it, and nobody waits."""
        self.commit_later(batch)
        self._start_writing()

    def commit_later(self, batch: Batch) -> None:
        """The batch joins the next transaction."""
        self._waiting.append((batch, None))

    def _start_writing(self) -> None:
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write())

    async def _write(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            # After a failure, memory is ahead of the database, so nothing more may be written.
            if self._failure is None:
                try:
                    await self._transact([batch for batch, _ in group])
                except Exception as error:
                    self._failure = error
            for _, stored in group:
                if stored is None or stored.done():
                    continue
                if self._failure:
                    stored.set_exception(self._failure)
                else:
                    stored.set_result(None)

    async def _transact(self, batches: list[Batch]) -> None:
        try:
            async with self._engine.begin() as connection:
                for statement, rows in merged(batches):
                    await connection.execute(statement, rows)
        except DBAPIError as error:
            raise WriteError(self._engine.url.database, error.orig) from error

    async def flush(self) -> None:
        if self._writing:
            await self._writing
        if self._waiting and self._failure is None:
            await self.commit(Batch())


@asynccontextmanager
async def open_database(url: URL) -> AsyncIterator[Database]:
    engine = create_async_engine(
        url,
        json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        connect_args={"timeout": 60, "isolation_level": None},
        pool_timeout=None,
    )
    event.listen(engine.sync_engine, "connect", _configure_sqlite)
    # Left to itself, Python's sqlite3 runs schema changes outside the transaction.
    event.listen(engine.sync_engine, "begin", lambda c: c.exec_driver_sql("BEGIN"))
    try:
        try:
            async with engine.begin() as connection:
                await connection.run_sync(bring_up_to_date)
        except OperationalError as error:
            raise WriteError(url.database, error.orig) from error
        except DBAPIError as error:
            raise StorageError(f"cannot open {url.database}: {error.orig}") from error
        database = Database(engine)
        try:
            yield database
        finally:
            await database.flush()
    finally:
        await engine.dispose()


def _configure_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")  # readers go on while a crawl writes
    cursor.execute("PRAGMA synchronous=NORMAL")
    cursor.close()
