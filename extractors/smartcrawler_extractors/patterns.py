"""Regular expressions over the tape, and the delimiters of the usual kinds of slot.

The link and name in the second column of each row of `table#hits`:

    row = Selector((Step("tr"), Step("tbody"), Step("table", ("#hits",))))
    cell = Step("td", (":2",))
    fields = (
        single_state(State("name"), content(Selector((cell,)))),
        single_state(State("url"), attribute(Selector((Step("a"), cell)), "href")),
    )
    rows = single_state(State("record", fields, record=True), content(row), repeated=True)
    Wrapper((rows,), fields=("name", "url"), link_fields=("url",))

Nested transducers see only their slot: `^` and `$` are its ends. For a page with one record,
the record's delimiters are `EVERYTHING`.
"""

import re
from dataclasses import dataclass
from html import escape

from smartcrawler_extractors.transducer import DEPTH, Delimiters
from smartcrawler_extractors.tree import Step

ATTRIBUTES = "(?:<@[^>]+>[^<]*<@>)*"
MARKUP = "(?:<@[^>]+>[^<]*<@>|<[^@][^>]*>)"
GAP = f"(?: |{MARKUP})*"  # Anything that a reader does not see.
# Steps over whole tags and entities, so that the text which ends a value is never found in one.
ANY_TEXT = rf"(?:[^<&]|&\w+;|{MARKUP})*?"
OWN_END = f"</{DEPTH} |$"  # The end of the element in which the slot began.
EVERYTHING = Delimiters("", "$")
TEXT_START = r"(?:^|[\d@]>|</[^>]*>)"
IN_TEXT = f"{TEXT_START}[^<]*?"  # What follows this is text, and not part of a tag or attribute.
LINE_BREAK = (
    r"<(?:/\d+ )?(?:br|hr|p|div|li|ul|ol|dl|dt|dd|td|th|tr|table|h[1-6]|section|article|header"
    r"|footer|blockquote|pre|center|form)(?: [^>]*)?>"
)
# Far quicker to compile than the Unicode class of letters.
LETTER = r"[A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]"
ANY_HEADER = "^"  # As a feature: the cell has a header, so it is not in the top row.

_FEATURE_ORDER = ".#~@:^"
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")


@dataclass(frozen=True)
class Selector:
    """An element's step, then its parent's, and so on for at most `tape.ANCESTORS` ancestors.

    `within` is a step further up, at any distance within that reach. `depth` is exact.
    """

    steps: tuple[Step, ...]
    within: Step | None = None
    depth: int | None = None


def quote(source: str) -> str:
    """A pattern for exactly this stretch of tape."""
    return _SPECIAL.sub(r"\\\g<0>", source)


def literal(text: str) -> str:
    """A pattern for text as a reader sees it, whatever markup stands between its words."""
    words = re.findall(r"\w+|\S", text)
    return GAP.join(quote(escape(word, quote=False)) for word in words)


def start_tag(selector: Selector) -> str:
    pattern = "<" + "[^/>]*/".join(map(_step, selector.steps))
    if selector.within:
        pattern += "[^>]*/" + _step(selector.within)
    return pattern + ("[^>]*>" if selector.depth is None else rf"[^>]*\|{selector.depth}>")


def end_tag(name: str) -> str:
    return rf"</\d+ {name}>"


def content(selector: Selector) -> Delimiters:
    """All that is inside an element."""
    return Delimiters(start_tag(selector), OWN_END)


def attribute(selector: Selector | None, name: str) -> Delimiters:
    """An attribute of an element or, with no selector, of the element whose content is read."""
    return Delimiters(f"{start_tag(selector) if selector else '^'}{ATTRIBUTES}<@{name}>", "<@>")


def siblings(first: Selector) -> Delimiters:
    """An element and what follows it, up to the next such element or the end of their parent."""
    tag = start_tag(first)
    return Delimiters("", f"{tag}|{OWN_END}", starts=tag, ends=".")


def _step(step: Step) -> str:
    features = sorted(step.features, key=lambda one: (_FEATURE_ORDER.index(one[0]), one))
    name = step.name or "[^/@ >]+"
    return f"{name} " + "".join(f"[^/>]*{_feature(feature)} " for feature in features)


def _feature(feature: str) -> str:
    if feature == ANY_HEADER:
        return r"\^[^ ]+"
    # Punctuation around a header, such as the arrow of a sorted column, comes and goes.
    return rf"\^_*{feature[1:].strip('_')}_*" if feature[0] == "^" else quote(feature)
