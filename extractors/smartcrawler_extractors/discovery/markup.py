"""What authors commonly mean by their tags, classes and link texts."""

import re
from functools import lru_cache

from smartcrawler_extractors.discovery.nodes import Node

EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "mark", "sub", "sup", "wbr", "code", "tt"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})

_STATES = frozenset(
    {"odd", "even", "alt", "alternate", "alternating", "first", "last", "active", "selected"}
    | {"current", "hover", "visited", "open", "closed", "dark", "light", "sorted"}
    | {"clearfix", "clear", "is", "has", "null", "empty", "featured", "stripe", "striped"}
)
_HIGHLIGHTS = re.compile(r"highl|hilit|^\.hl$|match$|keyword$|found$|search.?(word|term|hit)", re.I)
_RECORD_WORDS = re.compile(r"result|record|item|hit|entry|card|product|listing|row|post", re.I)
_FURNITURE_TAGS = frozenset({"nav", "header", "footer", "aside", "menu", "dialog"})
_FURNITURE_WORDS = frozenset(
    {"nav", "navbar", "navigation", "menu", "menubar", "submenu", "megamenu", "dropdown", "tabs"}
    | {"footer", "header", "masthead", "sidebar", "aside", "breadcrumb", "breadcrumbs", "toc"}
    | {"pager", "pagination", "paging", "paginator", "pagenav", "facet", "facets", "filter"}
    | {"filters", "refine", "ad", "ads", "advert", "adverts", "sponsored", "promo", "banner"}
    | {"related", "share", "social", "cookie", "modal", "carousel", "slider", "calendar", "tips"}
    | {"contentinfo", "complementary", "toolbar", "suggestions", "popular", "help", "tooltip"}
    | {"popup", "popover", "hovercard", "lightbox", "tagcloud", "commercial", "advertisement"}
)
_CHANGES = re.compile(
    r"\W*(?:(?:edit|delete|remove|update|modify|copy|add|add to \w+|save|share|print|reply|"
    r"buy|buy now|compare|report|bookmark)\b\W*)+",
    re.I,
)
_OPENS = re.compile(
    r"\W*(?:(?:view|show|open|see|read|more|full|select|click|here|go|details?|info|record)\b\W*)+",
    re.I,
)


@lru_cache(maxsize=8192)
def words_of(feature: str) -> tuple[str, ...]:
    """`.searchResult-item` gives search, result and item."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", feature.rpartition("=")[2])
    return tuple(re.findall(r"[^\W\d_]+", parted.lower()))


@lru_cache(maxsize=8192)
def _lasts(feature: str) -> bool:
    if feature[0] not in ".#~@" or feature.startswith(("@rel=", "@name=")):
        return False
    if feature[0] != "@" and re.search(r"\d$|\d{3}" if feature[0] == "." else r"\d", feature):
        return False
    words = words_of(feature)
    return bool(words) and _STATES.isdisjoint(words)


def lasting_features(node: Node) -> list[str]:
    """The features that say what an element is, and not which one it is or what state it is in."""
    return [feature for feature in node.features if _lasts(feature)]


def names_a_record(feature: str) -> bool:
    return bool(_RECORD_WORDS.search(feature))


def is_title(node: Node) -> bool:
    return any("title" in words_of(feature) for feature in lasting_features(node))


def is_highlight(node: Node) -> bool:
    return node.name == "mark" or (
        node.flows and not node.is_link and any(map(_HIGHLIGHTS.search, node.features))
    )


def is_furniture(node: Node) -> bool:
    """Whether it says that it is a menu, a pager, a facet, an advert or the like."""
    return node.name in _FURNITURE_TAGS or any(
        feature[0] in ".#@" and not _FURNITURE_WORDS.isdisjoint(words_of(feature))
        for feature in node.features
    )


def changes_a_record(link_text: str) -> bool:
    return len(link_text) < 60 and bool(_CHANGES.fullmatch(link_text))


def opens_a_record(link_text: str) -> bool:
    return len(link_text) < 60 and bool(_OPENS.fullmatch(link_text))
