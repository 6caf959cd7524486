"""What a site shows whatever was asked for, and what a page says about the search itself."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from statistics import fmean
from typing import NamedTuple

from smartcrawler_extractors.caching import cached_property
from smartcrawler_extractors.layout.nodes import TEXT, Node, Page, Row, spread
from smartcrawler_extractors.layout.words import NOTHING, speak_of, stated_counts

_MAX_MESSAGE = 200
_MAX_SEARCHED = 20_000
"""Characters at each end of a page, where it says that nothing was found."""
_FACET_COUNT = re.compile(r"[(\[] ?[\d,.]{1,7} ?[)\]]")
_FURNITURE_TAGS = frozenset({"nav", "header", "footer", "aside", "menu"})
_FURNITURE_ROLES = frozenset(
    f"@role={role}" for role in ("navigation", "menu", "banner", "contentinfo", "complementary")
)


class Setting(NamedTuple):
    """What an element stands in. Furniture is made for menus and the like, or is called so."""

    is_furniture: bool = False
    is_called_furniture: bool = False
    is_called_results: bool = False
    is_hidden: bool = False

    @property
    def is_aside(self) -> bool:
        return self.is_furniture or self.is_called_furniture


class Stated(NamedTuple):
    """How many records a page says that it has at most, and how many characters earlier."""

    records: int
    distance: int


class Template:
    """`compared` says whether there are other pages to tell new texts by."""

    def __init__(self, pages: Sequence[Page], without: Sequence[Page]) -> None:
        self.pages, self.without = pages, without
        self._elsewhere = {text for page in without for text in _texts(page)}
        self._texts = set(self._elsewhere)
        if len(pages) > 1 and len(distinct := {_texts(page) for page in pages}) > 1:
            self._texts |= frozenset.intersection(*distinct)
        self.compared = bool(self._texts)
        self._settings: dict[Node, Setting] = {}

    def setting(self, node: Node) -> Setting:
        """An element around the page's main content says nothing of what is within."""
        unknown = list(takewhile(lambda one: one not in self._settings, node.lineage()))
        for one in reversed(unknown):
            around = self._settings[one.parent] if one.parent else Setting()
            self._settings[one] = _setting(one, around)
        return self._settings[node]

    def stated_above(self, node: Node) -> Stated | None:
        if not (counts := self._counts[node.page]):
            return None
        start = self._offsets[node.page][node.start]
        above = [end for end in counts if end <= start]
        return Stated(max(counts.values()), start - max(above)) if above else None

    def is_new(self, text: str) -> bool:
        """A facet keeps its words from query to query, and changes its numbers."""
        return text not in self._texts and not _FACET_COUNT.fullmatch(text)

    def is_elsewhere(self, label: str, value: str) -> bool:
        """Whether a page without records has this labelled value too."""
        pattern = rf"{re.escape(label)}\W*{re.escape(value[:80])}"
        return any(re.search(pattern, page.text) for page in self.without)

    def novelty(self, rows: Sequence[Row]) -> float:
        """The share of the rows that hold some text from outside the template."""
        return fmean([any(self._new_texts(row)) for row in spread(rows, 24)]) if self._texts else 1

    def new_size(self, row: Row) -> int:
        return sum(map(len, self._new_texts(row)))

    def _new_texts(self, row: Row) -> Iterator[str]:
        texts = map(str.strip, row[0].page.chunks[row[0].start : row[-1].end])
        return filter(self.is_new, filter(None, texts))

    def denies(self, rows: Sequence[Row] = ()) -> bool:
        """Whether every page says that nothing was found, and not in these rows' own words."""
        if not all(self._messages):
            return False
        own = rows if len(rows) > 4 else ()
        return not any(
            all(any(node.holds(message) for row in own for node in row) for message in messages)
            for messages in self._messages
        )

    def counts(self, rows: Sequence[Row]) -> bool:
        """Whether most pages of these rows state that they have just so many."""
        pages = Counter(row[0].page for row in rows)
        return sum(n in self._counts[page].values() for page, n in pages.items()) * 2 > len(pages)

    @cached_property
    def uses(self) -> Counter[str]:
        """How many elements have each class."""
        groups = (nodes for page in self.pages for nodes in page.by_path.values())
        return Counter(one for nodes in groups for node in nodes for one in node.tag.features)

    @cached_property
    def typed(self) -> set[str]:
        """The words that stand in the pages' search boxes."""
        boxes = (box for page in self.pages for box in page.named("/input"))
        shown = (box for box in boxes if box.get("type").lower() in ("", "text", "search"))
        return {word for box in shown for word in re.findall(r"\w+", box.get("value").casefold())}

    @cached_property
    def _counts(self) -> dict[Page, dict[int, int]]:
        return {page: stated_counts("".join(page.chunks)) for page in self.pages}

    @cached_property
    def _offsets(self) -> dict[Page, list[int]]:
        return {page: [0, *accumulate(map(len, page.chunks))] for page in self.pages}

    @cached_property
    def _messages(self) -> list[list[Node]]:
        return [self._messages_on(page) for page in self.pages]

    def _messages_on(self, page: Page) -> list[Node]:
        if not NOTHING.search(_ends(page.text)):
            return []
        return [
            node
            for node in page.root.walk()
            if 0 < node.size < _MAX_MESSAGE
            and (node.name == TEXT or all(child.flows for child in node.children))
            and NOTHING.search(node.text)
            and node.text not in self._elsewhere
            and not any(one.tag.hidden for one in node.lineage())
        ][:20]


def _setting(node: Node, around: Setting) -> Setting:
    features, is_hidden = node.features, around.is_hidden or node.tag.hidden
    is_results = speak_of(features, "results")
    is_furniture = node.name in _FURNITURE_TAGS or not _FURNITURE_ROLES.isdisjoint(features)
    if node.name in ("body", "main") or any(map(node.holds, node.page.titles)):
        return Setting(node.name in _FURNITURE_TAGS, False, is_results, is_hidden)
    return Setting(
        around.is_furniture or is_furniture,
        around.is_called_furniture or speak_of(features, "furniture"),
        around.is_called_results or is_results,
        is_hidden,
    )


def _ends(text: str) -> str:
    is_long = len(text) > 2 * _MAX_SEARCHED
    return f"{text[:_MAX_SEARCHED]} {text[-_MAX_SEARCHED:]}" if is_long else text


def _texts(page: Page) -> frozenset[str]:
    return frozenset(map(str.strip, page.chunks))
