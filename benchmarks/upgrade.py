"""Makes crawls of the demo web with an earlier release, and goes on with them with today's code.

    python -m benchmarks.upgrade OLD_PROGRAM

OLD_PROGRAM is that release's `smartcrawler`, in an environment of its own. One crawl is finished,
and the other is killed half way. The web never changes, so any change that is listed is false.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.release import LOOPBACK, expect, run, running, step

NEW = Path(sys.executable).with_name("smartcrawler")
TOPIC = "water quality, drinking water, pollution, spills"
RECORDS = {"/search": 150, "/lookup": 160, "/violations": 120, "/embed/samples": 100}
"""What the demo's databases hold, by the paths of their forms."""


def rows(program: Path, command: str, folder: Path, *flags: str) -> list[dict[str, Any]]:
    listed = run(program, command, "--dir", folder, "-f", "jsonl", *flags, cwd=folder.parent)
    return [json.loads(line) for line in listed.stdout.splitlines()]


def records(program: Path, folder: Path) -> dict[str, object]:
    return {row["id"]: row["fields"] for row in rows(program, "records", folder)}


def searches(folder: Path) -> list[dict[str, Any]]:
    return rows(NEW, "forms", folder, "--searchable")


def check(old: Path, folder: Path) -> None:
    with step(f"{folder.name}: opens whole, and nothing is called complete"):
        before = records(old, folder)
        expect(before and records(NEW, folder) == before, "the records differ")
        said = Counter(form["completeness"] for form in searches(folder))
        expect("complete" not in said, f"it has no evidence, and says {said}")
        print(f"    {len(before)} records, {dict(said)}")
    for name, flags in {"carries on": (), "refreshes": ("--refresh",)}.items():
        with step(f"{folder.name}: {name}"):
            run(NEW, "crawl", "--dir", folder, *flags, cwd=folder.parent)
            expect(before.items() <= records(NEW, folder).items(), "a record was lost or changed")
            held = Counter[str]()
            for form in searches(folder):
                path = "/" + form["action"].split("/", 3)[3]
                held[path] += form["records"]
                print(
                    f"    {path:15} {form['records']:4} {form['completeness']}: {form['evidence']}"
                )
            expect(RECORDS.items() <= held.items(), f"it has {dict(held)}")
    changes = rows(NEW, "records", folder, "--changes")
    expect(not changes, f"{len(changes)} false changes, such as {changes[:1]}")


def main() -> None:
    old = Path(sys.argv[1]).absolute()
    with (
        TemporaryDirectory(prefix="smartcrawler-upgrade-") as name,
        running(old, "demo", "--serve", 0, cwd=(home := Path(name))) as web,
    ):
        hub = next(line.split()[0] for line in web.stdout if line.lstrip().startswith("http"))
        crawl = (old, "crawl", hub, "--topic", TOPIC, *LOOPBACK, "--dir")
        run(*crawl, "finished", cwd=home)
        with running(*crawl, "killed", "--delay", 0.2, cwd=home) as crawler:
            next(line for line in crawler.stdout if "records from" in line)
            time.sleep(1)
            crawler.kill()
        for folder in ("finished", "killed"):
            check(old, home / folder)


if __name__ == "__main__":
    main()
