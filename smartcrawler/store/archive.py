"""The WARC archive of result pages, from which records can be extracted again offline."""

import asyncio
import gzip
import os
import secrets
import threading
import time
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from http.client import responses
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Protocol

from sqlalchemy import func, select

from smartcrawler.domain import Location, Request, Response
from smartcrawler.errors import StorageError, WriteError
from smartcrawler.store.database import Database
from smartcrawler.store.schema import result_pages
from smartcrawler.version import __version__

FILE_BYTES = 1_000_000_000
_GZIP = 16 + zlib.MAX_WBITS
_LEVEL = 4
"""warcio's own level, 9, takes several times as long for files a tenth smaller."""

# The body is stored decoded, so the first three would be untrue. A session is not ours to share.
_UNARCHIVED_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "set-cookie"}


class AnyArchive(Protocol):
    """In files, or in PostgreSQL."""

    async def add(self, request: Request, response: Response) -> Location: ...

    def read(self, location: Location) -> Response: ...

    async def remove(self, name: str) -> None: ...


class Archive:
    """Each run appends to a file of its own. A page is on the disk before it is committed."""

    def __init__(self, crawl_directory: Path) -> None:
        self._folder = crawl_directory / "archive"
        self._file: Path | None = None
        self._lock = threading.Lock()

    async def add(self, request: Request, response: Response) -> Location:
        try:
            return await asyncio.to_thread(self._append, request, response)
        except OSError as error:
            raise WriteError(self._folder, error.strerror) from error

    def _append(self, request: Request, response: Response) -> Location:
        exchange = warc_of(request, response)
        with self._lock:
            path, self._file = self._file, None  # nothing may follow half a record
            if path is None or path.stat().st_size > FILE_BYTES:
                path = self._new_file()
            with path.open("ab") as file:
                offset = file.tell()
                file.write(exchange)
            self._file = path
        _sync(path)  # outside the lock, so that pages which come together share the wait
        return Location(path.name, offset, offset + len(exchange))

    def _new_file(self) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        (path := self._folder / new_name()).touch()
        _sync(self._folder)
        _sync(self._folder.parent)
        return path

    def read(self, location: Location) -> Response:
        """This blocks: call it in a thread."""
        path = self._folder / location.archive
        try:
            with path.open("rb") as file:
                file.seek(location.archive_offset)
                return read_response(file)
        except (OSError, StopIteration) as error:
            raise StorageError(f"the archived page in {path} is missing") from error

    async def drop_torn_tail(self, database: Database) -> None:
        """A kill can leave half a record at the end of a file, which WARC tools reject."""
        name = result_pages.c.archive
        rows = await database.rows(
            select(name, func.max(result_pages.c.archive_end)).group_by(name)
        )
        committed = {row[0]: row[1] for row in rows}
        for path in self._folder.glob("*.warc.gz"):
            # A file that this database does not know may be another's, so its whole records stay.
            end = committed.get(path.name) or await asyncio.to_thread(_end_of_whole_records, path)
            if not end:
                path.unlink()
            elif end < path.stat().st_size:
                os.truncate(path, end)

    async def remove(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def new_name() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}.warc.gz"


def read_response(warc: BinaryIO) -> Response:
    from warcio.archiveiterator import ArchiveIterator

    record = next(ArchiveIterator(warc))
    return Response(
        url=record.rec_headers["WARC-Target-URI"],
        status=int(record.http_headers.get_statuscode()),
        headers={name.lower(): value for name, value in record.http_headers.headers},
        body=record.content_stream().read(),
        fetched_at=datetime.fromisoformat(record.rec_headers["WARC-Date"]).timestamp(),
    )


def _end_of_whole_records(path: Path) -> int:
    end, member = 0, zlib.decompressobj(_GZIP)
    with path.open("rb") as file, suppress(zlib.error):
        while chunk := file.read(16_384):
            member.decompress(chunk)
            if member.eof:
                end = file.seek(-len(member.unused_data), os.SEEK_CUR)
                member = zlib.decompressobj(_GZIP)
    return end


def warc_of(request: Request, response: Response) -> bytes:
    """The response, then the request that led to it, each as a gzip member."""
    from warcio.statusandheaders import StatusAndHeaders  # only a harvest pays for the import
    from warcio.warcwriter import BufferWARCWriter

    writer = BufferWARCWriter(gzip=False)
    date = datetime.fromtimestamp(response.fetched_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    headers = [pair for pair in response.headers.items() if pair[0] not in _UNARCHIVED_HEADERS]
    answer = writer.create_warc_record(
        response.url,
        "response",
        payload=BytesIO(response.body),
        length=len(response.body),
        warc_headers_dict={"WARC-Date": date}
        | ({"WARC-Truncated": "length"} if response.truncated else {}),
        http_headers=StatusAndHeaders(
            f"{response.status} {responses.get(response.status, 'Unknown')}",
            [*headers, ("content-length", str(len(response.body)))],
            protocol="HTTP/1.1",
        ),
    )
    _, _, host, target = request.url.split("/", 3)
    sent = [("host", host), ("user-agent", f"SmartCrawler/{__version__}")]
    question = writer.create_warc_record(
        request.url,
        "request",
        payload=BytesIO(request.body),
        length=len(request.body),
        warc_headers_dict={
            "WARC-Date": date,
            "WARC-Concurrent-To": answer.rec_headers["WARC-Record-ID"],
        },
        http_headers=StatusAndHeaders(
            f"{request.method} /{target} HTTP/1.1",
            sent + ([("content-type", request.content_type)] if request.body else []),
            is_http_request=True,
        ),
    )
    writer.write_record(answer)
    first = writer.out.tell()
    writer.write_record(question)
    both = writer.get_contents()
    return gzip.compress(both[:first], _LEVEL) + gzip.compress(both[first:], _LEVEL)
