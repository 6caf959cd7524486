"""Endless link spaces: calendars, pages that echo their own address, paths that grow for ever."""

import re
from collections import Counter

from smartcrawler.urls import path_of

_LONGEST_URL = 2000
_MOST_SEGMENTS = 15
_MOST_PARAMETERS = 15
# Pages with nothing on them that are fetched before a family of addresses is given up.
_BARREN_DATES = 3
_BARREN_VARIANTS = 40

_NUMBER = re.compile(r"\d+")
_DATE = re.compile(
    r"(?<!\d)(?:19|2[01])\d\d(?:[-/_.](?:0?[1-9]|1[0-2])(?!\d)|(?:0[1-9]|1[0-2])[0-3]\d(?!\d))"
    r"|[?&](?:year|month|week|day|date)=\d",
    re.I,
)
_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|js|json|xml|rss|atom|ics|txt|csv|tsv|pdf"
    r"|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|apk|deb|rpm|iso"
    r"|mp[34]|m4[av]|wav|ogg|avi|mov|wmv|webm|woff2?|ttf|db|sqlite3?|blob|bin|parquet)$",
    re.I,
)
_WIDGET = re.compile(
    r"[/.](?:embed|player|video|maps?|plugins|widgets?|ads?|adserver|ns\.html)\b", re.I
)


def is_widget(url: str) -> bool:
    """A frame's address shows that it holds a video, a map, an advert or the like."""
    return bool(_WIDGET.search(url)) and not re.search("search|lookup|find", url, re.I)


def is_dead_end(url: str) -> bool:
    """The address alone shows that it is a file, or one of an endless series."""
    path, query = path_of(url), url.partition("?")[2]
    if len(url) > _LONGEST_URL or _NOT_A_PAGE.search(path):
        return True
    segments = [segment for segment in path.split("/") if segment]
    if len(segments) > _MOST_SEGMENTS or len(segments) - len(set(segments)) > 2:
        return True
    pairs = query.split("&")
    if len(pairs) > _MOST_PARAMETERS or len(pairs) - len(set(pairs)) > 1:
        return True
    return query.count("?") + query.upper().count("%3F") + query.upper().count("%253F") > 1


def shape_of(url: str) -> str:
    """Addresses that differ only in their numbers come from one template."""
    return _NUMBER.sub("0", url[url.index("/", 8) :])


class Traps:
    """Gives up on a family of addresses once enough of its members have brought nothing."""

    def __init__(self) -> None:
        self._barren: Counter[tuple[str, int]] = Counter()

    def visited(self, url: str, *, fruitful: bool) -> None:
        if not fruitful:
            self._barren.update(_families(url))

    def caught(self, url: str) -> bool:
        return any(self._barren[family] >= family[1] for family in _families(url))


def _families(url: str) -> list[tuple[str, int]]:
    """Each family's name, with the barren pages that it is allowed."""
    families = [(path_of(url), _BARREN_VARIANTS)] if "?" in url else []
    if _DATE.search(url, url.index("/", 8)):
        families.append((shape_of(url), _BARREN_DATES))
    return families
