"""Accuracy of the learners on labelled sites: python benchmarks/extraction.py ../shared

Each learner is given the first pages of a site, and the data set's own scorer judges the rest.
Every third site by name is held aside: changes are made for the others, and checked on these.
"""

import argparse
import json
import lzma
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from statistics import fmean
from typing import Any

from smartcrawler_extractors import LEARNERS, ExampleWarning, ExtractionError, learn

Row = dict[str, Any]
Sites = dict[str, list[Row]]


def read_sites(shared: Path) -> Sites:
    sites: Sites = {}
    with lzma.open(shared / "data" / "extraction.jsonl.xz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            sites.setdefault(row["site"], []).append(row)
    return sites


def held_aside(sites: Sites) -> list[str]:
    return sorted(sites)[1::3]


def predict(sites: Sites, learner: str, train: int, rows: int | None) -> tuple[list[Row], float]:
    """The predictions, and the most CPU seconds that learning one site took."""
    predictions, slowest = [], 0.0
    for site, pages in sites.items():
        cut = min(train, len(pages) - 1)
        examples = [(page["html"], page["records"][:rows]) for page in pages[:cut]]
        started = time.process_time()
        try:
            wrapper = learn(examples, learner)
        except ExtractionError as error:
            print(f"{site}: {error}", file=sys.stderr)
            continue
        slowest = max(slowest, time.process_time() - started)
        predictions += [
            {"site": site, "id": page["id"], "records": wrapper.extract(page["html"])}
            for page in pages[cut:]
        ]
    return predictions, slowest


def score(shared: Path, predictions: list[Row], train: int) -> Row:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in predictions)
        file.flush()
        scorer = [sys.executable, shared / "score" / "extraction.py", "score", shared / "data"]
        return json.loads(
            subprocess.check_output([*scorer, file.name, f"--train={train}", "--sites"])
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and score/")
    parser.add_argument("--learners", nargs="+", choices=LEARNERS, default=LEARNERS)
    parser.add_argument("--pages", nargs="+", type=int, default=[1, 3])
    parser.add_argument("--rows", type=int, help="give only this many rows of each list")
    parser.add_argument("--sites", action="store_true", help="list the F1 of the tuning sites")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ExampleWarning)
    sites = read_sites(arguments.shared)
    aside = held_aside(sites)
    tuning = [site for site in sites if site not in aside]
    print("learner pages precision recall    F1  tuning  aside  slowest site (CPU s)")
    for learner in arguments.learners:
        for train in arguments.pages:
            predictions, slowest = predict(sites, learner, train, arguments.rows)
            total = score(arguments.shared, predictions, train)
            f1 = {site: scores["f1"] for site, scores in total["by_site"].items()}
            print(
                f"{learner:7} {train:5} {total['precision']:9.3f} {total['recall']:6.3f} "
                f"{total['f1']:5.3f} {fmean(f1[one] for one in tuning):7.3f} "
                f"{fmean(f1[one] for one in aside):6.3f} {slowest:8.1f}",
                flush=True,
            )
            for site in tuning if arguments.sites else ():
                print(f"    {f1[site]:.3f} {site}")


if __name__ == "__main__":
    main()
