"""Serves the lookup with Mono's FastCGI server behind nginx."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.webforms.licensees import Licensee, generate_licensees
from tests.support.webforms.optimum import CAP

HERE = Path(__file__).parent
START_SECONDS = 90
UNSAFE_ACTIONS = {"login", "newsletter"}

needs_webforms = pytest.mark.skipif(
    not all(map(shutil.which, ["fastcgi-mono-server4", "mcs", "nginx"])),
    reason="needs Debian's mono-fastcgi-server4, mono-mcs and nginx on the PATH",
)


@dataclass(frozen=True)
class LoggedRequest:
    """`action` is the handler that ran, such as "search sm||| page 2" or "counties Ohio"."""

    method: str
    path: str
    status: int
    action: str

    @property
    def unsafe(self):
        return self.action in UNSAFE_ACTIONS


@dataclass(frozen=True)
class WebFormsSite:
    """The two lookups do not link to each other, so that each can be crawled alone."""

    url: str  # a last name is required
    county_url: str  # a state and one of its counties are required
    records: list[Licensee]
    log_file: Path

    def requests(self):
        entries = map(json.loads, self.log_file.read_text(errors="replace").splitlines())
        return [
            LoggedRequest(e["method"], e["path"], int(e["status"]), unquote(e["action"]))
            for e in entries
        ]


@contextmanager
def serve_webforms(folder, records=5000, cap=CAP):
    folder = Path(folder).resolve()
    licensees = generate_licensees(records)
    site = shutil.copytree(HERE / "site", folder / "site", dirs_exist_ok=True)
    data = site / "App_Data"
    data.mkdir(exist_ok=True)
    (data / "licensees.tsv").write_text("".join("\t".join(one) + "\n" for one in licensees))
    (data / "cap.txt").write_text(str(cap))

    http_port, mono_port = _free_ports()
    config = (HERE / "nginx.conf").read_text()
    for name, value in {"HTTP_PORT": http_port, "MONO_PORT": mono_port, "SITE": site}.items():
        config = config.replace(f"@{name}@", str(value))
    (folder / "nginx.conf").write_text(config)

    mono = [f"/applications=/:{site}", f"/socket=tcp:127.0.0.1:{mono_port}"]
    with (
        _running(folder, mono_port, "fastcgi-mono-server4", *mono),
        _running(folder, http_port, "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"),
    ):
        _compile_pages(http_port)
        log_file = folder / "requests.jsonl"
        log_file.write_text("")
        origin = f"http://127.0.0.1:{http_port}"
        yield WebFormsSite(f"{origin}/Lookup.aspx", f"{origin}/ByCounty.aspx", licensees, log_file)


def _free_ports():
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def _running(folder, port, program, *arguments):
    output = folder / f"{program}.log"
    with output.open("wb") as file:
        process = subprocess.Popen(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            # Mono writes compiled pages and its keys under these.
            env={"PATH": os.environ["PATH"], "HOME": folder, "TMPDIR": folder},
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{program} did not start:\n{output.read_text()}")
            time.sleep(0.05)
        yield
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _compile_pages(port):
    """Mono compiles a page at its first request, which a crawler would take for a slow site."""
    for path in ("/Lookup.aspx", "/ByCounty.aspx", "/Details.aspx"):
        connection = HTTPConnection("127.0.0.1", port, timeout=START_SECONDS)
        connection.request("GET", path, headers={"Connection": "close"})
        with connection.getresponse() as response:
            body = response.read().decode()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}:\n{body}")
    # nginx logs a request just after it answers, and the caller is about to empty the log.
    time.sleep(0.1)
