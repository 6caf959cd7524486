"""Pages a second, parsing included: python -m benchmarks.extraction_speed ../shared

We and scrapely learn from each site's first page and extract from the rest, in turns.
scrapely learns one record a page, so it is given the first. docs/extraction.md says how to
build it.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from scrapely import Scraper
from scrapely.htmlpage import HtmlPage
from scrapely.template import AnnotationError

from benchmarks.extraction import Row, read_sites
from smartcrawler_extractors import learn

Extract = Callable[[str], object]


def train_ours(page: Row) -> Extract:
    return partial(learn([(page["html"], page["records"])]).extract, url=page["url"])


def train_scrapely(page: Row) -> Extract | None:
    """With the fields that it can find: it refuses a whole example for the sake of one."""

    def trained(fields: dict[str, str]) -> Scraper | None:
        with suppress(AnnotationError):
            scraper = Scraper()
            scraper.train_from_htmlpage(HtmlPage(body=page["html"]), fields)
            return scraper
        return None

    fields: dict[str, str] = {}
    scraper = None
    for name, values in page["records"][0].items():
        if better := trained(fields | {name: values[0]}):
            fields[name], scraper = values[0], better
    return scraper and (lambda html: scraper.scrape_page(HtmlPage(body=html)))


def cpu_seconds(extract: Extract, pages: list[Row]) -> float:
    started = time.process_time()
    for page in pages:
        extract(page["html"])
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest one counts")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    count, our_total, their_total = 0, 0.0, 0.0
    print(f"{'ms a page':24} {'ours':>7} {'scrapely':>9}")
    for site, (example, *pages) in read_sites(arguments.shared).items():
        ours, theirs = train_ours(example), train_scrapely(example)
        if theirs is None:
            print(f"{site:24} left out: scrapely learns none of its fields")
            continue
        rounds = [
            (cpu_seconds(ours, pages), cpu_seconds(theirs, pages)) for _ in range(arguments.rounds)
        ]
        our_time, their_time = map(min, zip(*rounds, strict=True))
        print(
            f"{site:24} {1000 * our_time / len(pages):7.1f} {1000 * their_time / len(pages):9.1f}"
        )
        count += len(pages)
        our_total += our_time
        their_total += their_time
    print(
        f"{count} pages: {count / our_total:.1f} a CPU second against {count / their_total:.1f}, "
        f"{their_total / our_total:.2f} times as many"
    )


if __name__ == "__main__":
    main()
