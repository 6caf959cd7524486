"""Registers on which teaching could lose data, and a way to follow a crawl of one."""

import csv
import io
from html import escape

from tests.support.register import HEADERS, Register, permits

NUMBER = HEADERS["number"]


class Notices(Register):
    """A line holds two facts, and a note that most records lack. No column is unique."""

    def _cells(self, record, at, asked):
        line = escape(f"{record['holder']} of {record['county']}")
        if self.has_links:
            line = f'<a href="/permit?no={record["number"]}">{line}</a>'
        return {
            "Holder": line,
            "Trade": record["trade"],
            "Issued": record["issued"],
            "Note": "appealed" if record["number"].endswith("1") else "",
        }


class Crawled:
    def __init__(self, daemon, new_site, register=None, **options):
        self.register = register or Notices(permits(45))
        self.daemon, self.site = daemon, new_site(self.register.routes)
        self.name = daemon.finished(daemon.start(self.site.url(), **options))["name"]
        self.first = self.records
        self.form = self.first[0]["form"] if self.first else None

    @property
    def records(self):
        return self.daemon.all(f"{self.name}/records")

    @property
    def rows(self):
        return [record["fields"] for record in self.records]

    def send(self, method, path, body=None):
        return self.daemon.send(method, f"{self.name}/{path}", body)

    def teach(self, examples, step="teach", page=None, **more):
        """`examples` are by the place of their record in the table as it was at first."""
        records = [self.first[at] for at in examples]
        body = {"examples": [*examples.values()], "records": [r["id"] for r in records], **more}
        return self.send("POST", f"pages/{page or records[0]['page']}/{step}", body)

    def undo_all(self):
        for lesson in self.send("GET", f"forms/{self.form}/lessons").json["items"]:
            assert (
                self.send("DELETE", f"forms/{self.form}/lessons/{lesson['number']}").status == 200
            )

    def refresh(self):
        self.send("POST", "refresh")
        return self.daemon.finished(self.name)["status"]

    def download(self, query=""):
        return csv_rows(self.send("GET", f"export/records?{query}").body)


def csv_rows(body):
    return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))


class Prose(Register):
    """It answers with one sentence."""

    def _listing(self, rows):
        return f"<p>See {' and '.join(f'<u>{row[NUMBER]}</u>' for row in rows)} at the office.</p>"
