"""What a site shows whatever was asked for, and what a page says about the search itself."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from smartcrawler_extractors.discovery.nodes import TEXT, Block, Node, spread

_NOTHING_FOUND = re.compile(
    r"\b(?:no|zero|(?<![\d,.])0|not (?:find|match|return) any) (?:\w+ ){0,2}?"
    r"(?:results?|match(?:es)?|records?|hits|documents?|items found|entries|rows|products found)\b"
    r"|\bnothing (?:was )?(?:found|matche[sd])|\bno \w+ (?:were |was )?(?:found|match)"
    r"|keine (?:treffer|ergebnisse)|aucun résultat|sin resultados|no se (?:han )?encontr"
    r"|nessun risultato|nenhum resultado|geen resultaten|ничего не найдено",
    re.I,
)
_MAX_MESSAGE = 200


class Template:
    """`compared` says whether there is a page without records to tell new texts by."""

    def __init__(self, pages: Sequence[Node], without: Sequence[Node]) -> None:
        self.pages = len(pages)
        self.compared = bool(without)
        distinct = {frozenset(_texts(page.walk())) for page in pages}
        self._texts = {text for page in without for text in _texts(page.walk())}
        self._messages = [_messages(page, self._texts) for page in pages]
        if len(distinct) > 1:
            self._texts |= frozenset.intersection(*distinct)

    def is_new(self, text: str) -> bool:
        return text not in self._texts and not _is_count(text)

    def novelty(self, records: Sequence[Block]) -> float:
        """The share of the records that hold some text from outside the template."""
        return fmean(any(map(self.is_new, _texts(one.walk()))) for one in spread(records, 24))

    def denies(self, records: Sequence[Block]) -> bool:
        """Whether every page says that nothing was found, and not in these records' own words."""
        if not all(self._messages):
            return False
        own = {node for record in records for node in record.walk()} if len(records) > 4 else set()
        return not any(own.issuperset(messages) for messages in self._messages)


def _messages(page: Node, known: set[str]) -> list[Node]:
    return [
        node
        for node in page.walk()
        if node.name == TEXT
        and node.size < _MAX_MESSAGE
        and _NOTHING_FOUND.search(node.words)
        and node.words.strip() not in known
        and not any(one.hidden for one in node.lineage())
    ]


def echoes_the_query(text: str, record: Block) -> bool:
    """Whether a text holds what is typed in a field of the record's page, or is in a menu there."""
    words = _plain(text)
    for node in record.parent.page.walk():
        if node.name == "select" and words in _plain(node.tape.text(node.inner)):
            return True
        if node.name == "input" and not node.hidden and (value := node.attributes.get("value")):
            typed = _plain(node.tape.text(value))
            if len(typed.strip()) > 2 and (typed in words or words in typed):
                return True
    return False


def _plain(text: str) -> str:
    """With a space at each end, so that `in` compares whole words."""
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


def _texts(nodes: Iterable[Node]) -> Iterable[str]:
    return (node.words.strip() for node in nodes if node.name == TEXT and node.size)


def _is_count(text: str) -> bool:
    """A facet keeps its words from query to query, and changes its numbers."""
    return bool(re.fullmatch(r"[(\[] ?[\d,.]{1,7} ?[)\]]", text))
