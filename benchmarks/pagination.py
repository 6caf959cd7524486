"""Next-page accuracy on labelled pages: python benchmarks/pagination.py pagination.jsonl.xz

A third of the registered domains, chosen by hash, are held aside: `--mistakes` leaves them out,
so a change made for the listed pages can be checked on pages that it was not made for.
"""

import argparse
import json
import lzma
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from smartcrawler.page.parse import parse_html
from smartcrawler.urls import fingerprint, registered_domain, typed_url


def address(url: str) -> tuple[object, ...]:
    parts = urlsplit(url)
    query = sorted(parse_qsl(parts.query, keep_blank_values=True))
    return parts.scheme, parts.netloc.lower(), unquote(parts.path) or "/", query


def is_right(found: str | None, accepted: list[str]) -> bool:
    return address(found) in map(address, accepted) if found else not accepted


def is_held_aside(url: str) -> bool:
    return fingerprint(registered_domain(url)) % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="list those on tuning domains")
    arguments = parser.parse_args()
    outcomes: dict[str, list[bool]] = {"all": [], "tuning": [], "held aside": []}
    with lzma.open(arguments.data, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            url = typed_url(row["url"])
            found = parse_html(row["html"], url).next_page
            right = is_right(found, row["next"])
            held_aside = is_held_aside(url)
            outcomes["all"].append(right)
            outcomes["held aside" if held_aside else "tuning"].append(right)
            if arguments.mistakes and not right and not held_aside:
                print(f"{row['id']} {url}\n  found {found}\n  wanted {row['next']}")
    for name, results in outcomes.items():
        print(f"{name}: {sum(results) / len(results):.3f} ({sum(results)} of {len(results)} pages)")


if __name__ == "__main__":
    main()
