"""Pages a second, parsing included: python -m benchmarks.extraction_speed ../shared

We and scrapely learn from the same rows of each site's first page, and extract from the other
pages in turns. scrapely's release does not build on Python 3.11 as it is. Unpack its source, run
these there, and put that folder, `six` and `w3lib<2` on PYTHONPATH:

    cython -2 scrapely/_htmlpage.pyx scrapely/extraction/_similarity.pyx
    python setup.py build_ext -i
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
from scrapely.template import AnnotationError, TemplateMaker, best_match

from benchmarks.extraction import Row, read_sites
from smartcrawler_extractors import learn

Extract = Callable[[str], list[Row] | None]


def train_scrapely(html: str, records: list[Row]) -> Extract:
    """Value by value, because `Scraper.train` refuses a whole example for the sake of one."""
    maker = TemplateMaker(HtmlPage(body=html))
    for record in records:
        for name, values in record.items():
            for value in values:
                with suppress(AnnotationError):
                    maker.annotate(name, best_match(value))
    scraper = Scraper([maker.get_template()])
    return lambda page: scraper.scrape_page(HtmlPage(body=page))


def cpu_seconds(extract: Extract, pages: list[Row]) -> float:
    started = time.process_time()
    for page in pages:
        extract(page["html"])
    return time.process_time() - started


def count_values(extract: Extract, pages: list[Row]) -> int:
    records = (record for page in pages for record in extract(page["html"]) or ())
    return sum(len(values) for record in records for values in record.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("--rows", type=int, default=10, help="example rows of each list")
    parser.add_argument("--rounds", type=int, default=3, help="the quickest one counts")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    count, our_total, their_total = 0, 0.0, 0.0
    print(f"{'':20} {'ms a page':>18} {'values found':>18}\n{'':21}{'     ours scrapely ' * 2}")
    for site, (example, *pages) in read_sites(arguments.shared).items():
        records = example["records"][: arguments.rows]
        ours = partial(learn([(example["html"], records)]).extract, url=example["url"])
        theirs = train_scrapely(example["html"], records)
        values = "".join(f"{count_values(one, pages):9}" for one in (ours, theirs))
        rounds = [
            (cpu_seconds(ours, pages), cpu_seconds(theirs, pages)) for _ in range(arguments.rounds)
        ]
        our_time, their_time = map(min, zip(*rounds, strict=True))
        each = 1000 / len(pages)
        print(f"{site:20} {our_time * each:9.1f}{their_time * each:9.1f} {values}", flush=True)
        count += len(pages)
        our_total += our_time
        their_total += their_time
    print(
        f"{count} pages: {count / our_total:.1f} a CPU second against {count / their_total:.1f}, "
        f"{their_total / our_total:.2f} times as many"
    )


if __name__ == "__main__":
    main()
