"""The backend for one machine: a SQLite file, with a connection to write and another to read.

aiosqlite gives each connection a thread. Rows are converted on the event loop, a few at a time.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy import URL, Executable, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, OperationalError

from smartcrawler.errors import StorageError, WriteError
from smartcrawler.store.backends.prepared import prepared
from smartcrawler.store.batch import Batch, merged
from smartcrawler.store.database import AnyRow
from smartcrawler.store.migrate import bring_up_to_date

_ROWS_AT_A_TIME = 500
# We begin transactions ourselves: Python's sqlite3 would leave schema changes outside.
CONNECT_OPTIONS: dict[str, Any] = {"timeout": 60, "isolation_level": None}
# Ids are hashes, so each record changes a page of its own in three trees. Those pages are kept at
# hand (8 MB), and are copied from the log to the file once for many commits (64 MB).
_FOR_WRITING = "PRAGMA synchronous=NORMAL; PRAGMA cache_size=-8000; PRAGMA wal_autocheckpoint=16000"


class Sqlite:
    def __init__(
        self, file: Path, reading: aiosqlite.Connection, writing: aiosqlite.Connection
    ) -> None:
        self._file = file
        self._reading = reading
        self._writing = writing

    async def rows(self, query: Executable, parameters: Mapping[str, Any]) -> Sequence[AnyRow]:
        ready, rows = prepared(query, tuple(parameters)), list[AnyRow]()
        with self._read_errors():
            found = list(await self._reading.execute_fetchall(*ready.bound(parameters)))
        while found:
            if rows:
                await asyncio.sleep(0)
            rows += map(ready.row, found[:_ROWS_AT_A_TIME])
            del found[:_ROWS_AT_A_TIME]
        return rows

    async def stream(self, query: Executable) -> AsyncIterator[AnyRow]:
        ready = prepared(query, ())
        # Its own connection, because an open cursor holds all others to its view of the past.
        with self._read_errors():
            async with _connect(self._file) as own, own.execute(*ready.bound({})) as cursor:
                while found := await cursor.fetchmany(_ROWS_AT_A_TIME):
                    for row in found:
                        yield ready.row(row)

    async def transact(self, batches: Sequence[Batch]) -> None:
        writing = self._writing
        try:
            await writing.execute_fetchall("BEGIN IMMEDIATE")
            for statement, rows in merged(batches):
                ready = prepared(statement, tuple(rows[0]))
                for start in range(0, len(rows), _ROWS_AT_A_TIME):
                    some = rows[start : start + _ROWS_AT_A_TIME]
                    await writing.executemany(ready.sql, ready.values_of_all(some))
            await writing.commit()
        except Exception as error:
            with suppress(sqlite3.Error):
                await writing.rollback()
            if isinstance(error, sqlite3.Error):
                raise WriteError(self._file, error) from error
            raise

    @contextmanager
    def _read_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"cannot read {self._file}: {error}") from error


@asynccontextmanager
async def open_sqlite(file: Path) -> AsyncIterator[Sqlite]:
    await asyncio.to_thread(_migrate, file)
    async with _connect(file) as writing, _connect(file) as reading:
        await writing.executescript(_FOR_WRITING)
        yield Sqlite(file, reading, writing)


def _connect(file: Path) -> aiosqlite.Connection:
    return aiosqlite.connect(file, **CONNECT_OPTIONS)


def _migrate(file: Path) -> None:
    url = URL.create("sqlite", database=str(file))
    try:
        with create_engine(url, connect_args=CONNECT_OPTIONS, poolclass=NullPool).begin() as line:
            line.exec_driver_sql("PRAGMA journal_mode=WAL")  # readers go on while a crawl writes
            line.exec_driver_sql("BEGIN")
            bring_up_to_date(line)
    except OperationalError as error:
        raise WriteError(file, error.orig) from error
    except DBAPIError as error:
        raise StorageError(f"cannot open {file}: {error.orig}") from error
