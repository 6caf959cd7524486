"""What a result page says of its table: its language, its title, and its columns' headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from smartcrawler.domain import Fields
from smartcrawler.learn.stop_words import STOP_WORDS_OF
from smartcrawler.page.document import Document
from smartcrawler.page.forms.captions import text_of
from smartcrawler_extractors.layout.words import snake_case

_LONGEST_HEADING = 120
_MOST_TEXTS = 5000
_FEWEST_STOP_WORDS = 5
_SORT_MARKS = " :\xa0▲▼△▽↑↓⇅↕▴▾⬆⬇"
_OWN_NAME = re.compile(r"number(?:_\d+)?")
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(slots=True)
class Description:
    language: str = ""
    """A tag such as `de-CH`. Empty if the page does not tell."""
    title: str = ""
    headings: dict[str, str] = field(default_factory=dict)
    """By field, as the page spells them: `Fee ($)` for `fee`. Empty if it has none."""

    def hint(self, name: str) -> str:
        """What is said of a column. `number` is only our own name for one with no heading."""
        return self.headings.get(name) or ("" if _OWN_NAME.fullmatch(name) else name)

    def lacks(self, rows: Sequence[Fields]) -> bool:
        return not self.headings.keys() >= set[str]().union(*rows)

    def learn(self, document: Document, rows: Sequence[Fields]) -> None:
        names = dict.fromkeys((name for row in rows for name in row), "")
        if document.html.lstrip()[:1] in ("[", "{"):  # JSON writes numbers alike in every language
            self.headings = names | self.headings
            return
        tree = document.tree
        values = {value for row in rows for held in row.values() for value in held}
        texts = [text for text in dict.fromkeys(_texts(tree)) if text not in values]
        if not self.headings:
            self.language, self.title = _language(tree, texts), document.title
        cells = [text_of(node, _LONGEST_HEADING) for node in tree.css("th, dt")[:_MOST_TEXTS]]
        short = (text for text in (*cells, *texts) if len(text) < _LONGEST_HEADING)
        spelt = {snake_case(text): text.strip(_SORT_MARKS) for text in reversed(list(short))}
        for name in names:
            self.headings.setdefault(name, spelt.get(name, ""))


def _texts(tree: LexborHTMLParser) -> list[str]:
    found = []
    for node in tree.body.traverse(include_text=True) if tree.body else ():
        is_shown = node.is_text_node and node.parent and node.parent.tag not in ("script", "style")
        if is_shown and (text := " ".join((node.text_content or "").split())):
            found.append(text)
            if len(found) == _MOST_TEXTS:
                break
    return found


def _language(tree: LexborHTMLParser, texts: list[str]) -> str:
    """Many a template says English, whatever is written in it. Then the words are believed."""
    root = tree.root.attributes if tree.root else {}
    meta = tree.css_first('meta[http-equiv="content-language" i]')
    declared = root.get("lang") or root.get("xml:lang") or (meta and meta.attributes.get("content"))
    declared = (declared or "").partition(",")[0].strip()[:35]
    words = set(_WORD.findall(" ".join(texts).casefold()))
    found = Counter({language: len(words & own) for language, own in STOP_WORDS_OF.items()})
    (written, most), (_, second) = found.most_common(2)
    if most < max(_FEWEST_STOP_WORDS, 2 * second):
        return declared
    is_default = declared.lower().startswith("en") and written != "en"
    return written if is_default or not declared else declared
