"""Extraction with no examples: python benchmarks/discovery.py extraction.jsonl.xz SCORER

SCORER is the data set's own scoring script. Some sites are held aside: `--sites` leaves them out,
so a change made for the listed sites can be checked on sites that it was not made for.
"""

import argparse
import json
import lzma
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

from smartcrawler_extractors import NoRecordsError, Record, discover

HELD_ASIDE = {"army-appeals", "daft", "missouri-appeals", "yandex"}
HELD_ASIDE |= {"hogarmania", "texas-appeals-case", "tibia-spells"}


def records(sample: list[str], pages: list[str]) -> list[list[Record]]:
    try:
        wrapper = discover(sample)
    except NoRecordsError:
        return [[] for _ in pages]
    return [wrapper.extract(page) for page in pages]


METHODS: dict[str, Callable[[list[str]], list[list[Record]]]] = {
    "all pages": lambda pages: records(pages, pages),
    "each page": lambda pages: [records([page], [page])[0] for page in pages],
    "first page": lambda pages: records(pages[:1], pages),
}


def scores(scorer: Path, data: Path, rows: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
        file.flush()
        command = [sys.executable, scorer, "score", data, file.name]
        output = subprocess.check_output([*command, "--train", "0", "--unlabelled", "--sites"])
    return dict(json.loads(output)["by_site"])


def line(name: str, sites: list[dict[str, float]]) -> str:
    f1, record_f1 = (fmean(site[key] for site in sites) for key in ("f1", "record_f1"))
    return f"  {name:<28} F1 {f1:.3f}  record F1 {record_f1:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--kind", choices=["list", "detail"], default="list")
    parser.add_argument("--sites", action="store_true", help="list the tuning sites")
    arguments = parser.parse_args()
    sites = defaultdict(list)
    with lzma.open(arguments.data, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["kind"] == arguments.kind:
                sites[row["site"]].append(row)
    groups = {
        "all": set(sites),
        "tuning": sites.keys() - HELD_ASIDE,
        "held aside": sites.keys() & HELD_ASIDE,
    }
    for method, extract in METHODS.items():
        start = time.process_time()
        rows = [
            {"site": site, "id": page["id"], "records": found}
            for site, pages in sites.items()
            for page, found in zip(pages, extract([one["html"] for one in pages]), strict=True)
        ]
        seconds = (time.process_time() - start) / len(sites)
        print(f"wrapper from {method}: {seconds:.2f} s of CPU a site, extraction included")
        by_site = scores(arguments.scorer, arguments.data, rows)
        for name, members in groups.items():
            print(line(f"{name} ({len(members)} sites)", [by_site[site] for site in members]))
        for site in sorted(groups["tuning"]) if arguments.sites else ():
            print(line(f"  {site}", [by_site[site]]))


if __name__ == "__main__":
    main()
