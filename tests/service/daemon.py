"""The real `smartcrawler serve` in a process of its own, and a client for it."""

import http.client
import json
import os
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from prometheus_client.parser import text_string_to_metric_families

from tests.support.command import PROGRAM

PATIENCE = 90


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        assert self.status < 300, self.body
        return json.loads(self.body) if self.body else None

    @property
    def error(self):
        error = json.loads(self.body)["error"]
        assert error["status"] == self.status
        return self.status, error["message"]


def eventually(look):
    """The first true thing that `look` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)
    return seen


class Daemon:
    def __init__(self, process, log, folder):
        self.process, self._log, self.dir = process, log, folder
        said = process.stdout.readline()
        assert said, self._log_text()
        self.url = said.split()[-1]
        self.address = urlsplit(self.url).netloc

    def _log_text(self):
        return os.pread(self._log.fileno(), 100_000_000, 0).decode()

    @property
    def log(self):
        return [json.loads(line) for line in self._log_text().splitlines()]

    def ask(self, method, path, body=None, headers=(), **query):
        path += f"?{urlencode({k: v for k, v in query.items() if v is not None})}" * bool(query)
        data = json.dumps(body) if isinstance(body, dict | list) else body
        with closing(http.client.HTTPConnection(self.address, timeout=PATIENCE)) as connection:
            sent = {"content-type": "application/json", **dict(headers)}
            connection.request(method, path, data, sent)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path, **query):
        return self.ask("GET", f"/api/crawls/{path}", **query).json

    def send(self, method, path, body=None):
        return self.ask(method, f"/api/crawls/{path}", body)

    def all(self, path, **query):
        page = self.get(path, **query)
        items = page["items"]
        while page["next"]:
            page = self.get(path, cursor=page["next"], **query)
            items += page["items"]
        return items

    def metrics(self):
        """Each value by its name and the values of its labels."""
        families = text_string_to_metric_families(self.ask("GET", "/metrics").body.decode())
        return {
            " ".join((s.name, *s.labels.values())): s.value for f in families for s in f.samples
        }

    def start(self, *seeds, topic="", name=None, **options):
        new = {"name": name, "topic": topic, "seeds": seeds, "options": options}
        return self.ask("POST", "/api/crawls", new).json["name"]

    def finished(self, name):
        def look():
            crawl = self.get(name)
            assert crawl["state"] != "failed", crawl["error"]
            return crawl["state"] == "finished" and crawl

        return eventually(look)


@contextmanager
def serving(folder, scope, *arguments, environment=()):
    """`scope` holds the addresses of the test's own servers, and nothing else can be reached."""
    bounds = [f"--scope={urlsplit(url).netloc}" for url in scope] or ["--scope=nothing.invalid"]
    flags = ["--dir", folder, "--port=0", "--delay=0", "--allow-net=127.0.0.1", *bounds, *arguments]
    variables = {k: v for k, v in os.environ.items() if not k.startswith("SMARTCRAWLER_")}
    with (
        tempfile.TemporaryFile("a+") as log,
        subprocess.Popen(
            [*PROGRAM, "serve", *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=variables | dict(environment),
        ) as process,
    ):
        try:
            yield Daemon(process, log, folder)
        finally:
            process.kill()
