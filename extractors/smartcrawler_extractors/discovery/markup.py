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
_ITEM_WORDS = frozenset(
    {"result", "searchresult", "record", "item", "hit", "entry", "card", "product", "listing"}
    | {"post", "teaser", "document", "listitem"}
)
_ADVERT_WORDS = frozenset({"ad", "ads", "advert", "adverts", "advertisement", "sponsored"})
_TITLE_WORDS = frozenset({"title", "heading", "headline"})
_LAYOUT_WORDS = frozenset({"with", "without", "has", "no", "beside"})
_FURNITURE_TAGS = frozenset({"nav", "header", "footer", "aside", "menu", "dialog"})
_FURNITURE_WORDS = frozenset(
    {"nav", "navbar", "navigation", "menu", "menubar", "submenu", "megamenu", "dropdown", "tabs"}
    | {"footer", "header", "masthead", "sidebar", "aside", "breadcrumb", "breadcrumbs", "toc"}
    | {"pager", "pagination", "paging", "paginator", "pagenav", "facet", "facets", "filter"}
    | {"filters", "refine", "ad", "ads", "advert", "adverts", "sponsored", "promo", "banner"}
    | {"related", "share", "social", "cookie", "modal", "carousel", "slider", "calendar", "tips"}
    | {"contentinfo", "complementary", "toolbar", "suggestions", "popular", "help", "tooltip"}
    | {"popup", "popover", "hovercard", "lightbox", "tagcloud", "commercial", "advertisement"}
    | {"toggle", "sortby", "sorting", "searchform", "alert"}
)
_CHANGES = re.compile(
    r"\W*(?:(?:edit|delete|remove|update|modify|copy|add|add to \w+|save|share|print|reply|"
    r"buy|buy now|compare|report|bookmark)\b(?: (?:this|record|row|item|entry)\b)*\W*)+",
    re.I,
)
_CHANGING_ADDRESS = re.compile(
    r"(?<![a-z])(?:edit|delete|remove|update|destroy|add.?to.?\w+|wishlist|cart)(?![a-z-])", re.I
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


def names_an_item(feature: str) -> bool:
    """`.search-result` does, and `.search-result-title` and `.search-results` do not."""
    words = words_of(feature)
    return words[-1] in _ITEM_WORDS or (len(words) > 1 and words[-1] == "row")


def holds_a_list(node: Node) -> bool:
    endings = (words_of(feature)[-1] for feature in lasting_features(node))
    return any(word.endswith(("results", "list", "hits", "items", "cards")) for word in endings)


def speaks_of_results(node: Node) -> bool:
    return node.name != "body" and any("result" in one.lower() for one in node.features)


def is_title(node: Node) -> bool:
    words = (word for feature in lasting_features(node) for word in words_of(feature))
    return not _TITLE_WORDS.isdisjoint(words)


def is_highlight(node: Node) -> bool:
    return node.name == "mark" or (
        node.flows and not node.is_link and any(map(_HIGHLIGHTS.search, node.features))
    )


def is_furniture(node: Node) -> bool:
    """Whether it says that it is a menu, a pager, a facet, an advert or the like."""
    if node.name in _FURNITURE_TAGS or "@role=search" in node.features:
        return True
    names = [words_of(feature) for feature in node.features if feature[0] in ".#@"]
    marks = [words for words in names if not _FURNITURE_WORDS.isdisjoint(words)]
    # In a long name such as `.grid-filter-products`, the word counts less than another class.
    content = any(not _ITEM_WORDS.isdisjoint(words) for words in names if words not in marks)
    return any(_LAYOUT_WORDS.isdisjoint(one) and not (content and len(one) > 2) for one in marks)


def is_advert(feature: str) -> bool:
    words = words_of(feature)
    return feature[0] in ".#" and len(words) <= 2 and not _ADVERT_WORDS.isdisjoint(words)


def changes_a_record(link_text: str) -> bool:
    return len(link_text) < 60 and bool(_CHANGES.fullmatch(link_text))


def is_action(link_text: str) -> bool:
    return changes_a_record(link_text) or (
        len(link_text) < 60 and bool(_OPENS.fullmatch(link_text))
    )


def is_changing_address(address: str) -> bool:
    return bool(_CHANGING_ADDRESS.search(address))
