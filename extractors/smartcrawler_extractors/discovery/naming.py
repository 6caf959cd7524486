"""Names for fields, in lower snake case: from headers and labels, else markup, else the values."""

import re
import unicodedata
from collections.abc import Sequence

from smartcrawler_extractors.discovery.columns import Column
from smartcrawler_extractors.discovery.fields import Kind
from smartcrawler_extractors.discovery.markup import HEADINGS, lasting_features, words_of
from smartcrawler_extractors.discovery.nodes import Node

_MAX_NAME = 60
_TAG_NAMES = {
    "time": "date",
    "address": "address",
    "cite": "source",
    "dt": "title",
} | dict.fromkeys(HEADINGS, "title")
# Words of a class that speak of layout, or of the record as a whole.
_EMPTY_WORDS = frozenset(
    {"col", "column", "row", "cell", "left", "right", "center", "top", "bottom", "inner", "outer"}
    | {"wrap", "wrapper", "container", "content", "body", "box", "block", "inline", "flex", "grid"}
    | {"text", "txt", "value", "field", "fields", "item", "items", "result", "results", "search"}
    | {"card", "list", "group", "link", "small", "big", "large", "tiny", "bold", "normal", "muted"}
    | {"main", "primary", "secondary", "pull", "float", "nowrap", "hidden", "views", "btn", "font"}
    | {"red", "green", "blue", "grey", "gray", "orange", "black", "white", "span", "div", "media"}
    | {"entry", "post", "product", "article", "record", "view", "url", "href", "info", "meta"}
    | {"default", "medium", "regular", "upper", "uppercase", "truncate", "base", "panel", "img"}
    | {"size", "color", "spacing", "section", "data", "searchresult", "stacked", "align", "label"}
)
_FIELD_WORDS = re.compile(
    "title|name|author|date|time|price|descr|summary|snippet|abstract|address|location|phone|mail"
    "|categor|status|year|publish|company|rating|subject|tags|city|country|excerpt|comment|note"
)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*.? "
_VALUE_KINDS = {
    "date": re.compile(
        r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.{0,15}|.{0,12}\b" + _MONTH + r".{0,6}\d{4}.{0,15}"
    ),
    "price": re.compile(r"[$€£¥] ?[\d.,]+|[\d.,]+ ?[$€£¥]"),
    "percent": re.compile(r"[\d.,]+ ?%"),
    "size": re.compile(r"[\d.,]+ ?(?:bytes|[kKMG]i?B)"),
    "number": re.compile(r"[\d.,]+"),
    "email": re.compile(r"[^@ ]+@[^@ ]+"),
    "web_address": re.compile(r"(?:https?:/)?/\S+"),
}


def snake_case(text: str) -> str:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", text))
    text = text.replace("#", " number ").replace("%", " percent ").lower()
    kept = (one if unicodedata.category(one)[0] in "LNM" else " " for one in text)
    return "_".join("".join(kept).split())[:_MAX_NAME].rstrip("_")


def hint_for(elements: Sequence[Node]) -> str:
    """A name from the markup that all the elements share."""
    shared = [
        feature
        for feature in lasting_features(elements[0])
        if all(feature in one.features for one in elements) and not feature.startswith("@role")
    ]
    names = []
    for feature in sorted(shared, key=lambda one: one[0] != "@"):
        words = [w for w in words_of(feature) if w not in _EMPTY_WORDS and len(w) > 2][-2:]
        if feature[0] == "@" or _FIELD_WORDS.search("_".join(words)):
            return "_".join(words)
        # Generated class names mix digits into their letters, or have no vowels.
        if words and not re.search(r"\d", feature) and all(re.search("[aeiouy]", w) for w in words):
            names.append("_".join(words))
    # An element with many classes is being styled by them.
    styled = sum(feature[0] == "." for feature in elements[0].features) > 2
    return _TAG_NAMES.get(elements[0].name) or ("" if styled or not names else names[0])


def is_a_field_name(hint: str) -> bool:
    return bool(_FIELD_WORDS.search(hint))


def name_columns(columns: Sequence[Column]) -> None:
    """What names a record is its `title`, unless the page labels it, and its link is `url`."""
    taken: set[str] = set()
    texts = [one for one in columns if one.field.kind is Kind.TEXT]
    for column in texts:
        if label := snake_case(column.field.label):
            column.name = _unused(label, taken)
    title = _title(columns)
    if title and not title.name:
        title.name = _unused("name" if title.field.hint == "name" else "title", taken)
    # The fullest columns choose first, so that they get the names without a number.
    for column in sorted(texts, key=lambda one: -len(one.values)):
        column.name = column.name or _unused(_own_name(column, taken), taken)
    names = {field: column.name for column in texts for field in column.fields}
    names |= dict.fromkeys(title.fields if title else (), "")
    addresses = [one for one in columns if not one.name]
    for column in sorted(addresses, key=lambda one: one.field.owner not in names):
        kind = "url" if column.field.kind is Kind.LINK else "image"
        owner = names.get(column.field.owner, "") if column.field.owner else ""
        column.name = _unused(f"{owner}_{kind}" if owner else kind, taken)


def _title(columns: Sequence[Column]) -> Column | None:
    texts = [one for one in columns if one.field.kind is Kind.TEXT]
    if labelled := next((one for one in texts if one.name == "title"), None):
        return labelled
    owners = {one.field.owner for one in columns if one.field.kind is Kind.LINK}
    fullest = max((len(one.values) for one in texts), default=0)

    def merit(column: Column) -> int:
        linked = not owners.isdisjoint(column.fields)
        hint = column.field.hint
        other = is_a_field_name(hint) and not re.search("title|^name$", hint)
        words = name_from_values(column.texts) in ("text", "description")
        if column.name or len(column.values) * 2 <= fullest or not (words or column.field.heading):
            return 0
        return 3 * column.field.heading + 2 * linked + (hint in ("title", "name")) - 2 * other

    best = max(texts, key=merit, default=None)
    return best if best and merit(best) > 0 else None


def _own_name(column: Column, taken: set[str]) -> str:
    hint, context = column.field.hint, column.field.context
    name = name_from_values(column.texts)
    if hint and hint != "title" and (name in ("text", "number") or is_a_field_name(hint)):
        return hint
    plain = name == "text" or (name == "description" and is_a_field_name(context))
    return context if plain and context and context not in {*taken, "title"} else name


def name_from_values(values: Sequence[str]) -> str:
    for name, pattern in _VALUE_KINDS.items():
        if sum(bool(pattern.fullmatch(value)) for value in values) > 0.8 * len(values):
            return name
    return "description" if sum(map(len, values)) > 60 * len(values) else "text"


def _unused(name: str, taken: set[str]) -> str:
    """Claim the name, or the name with the first free number."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(free)
    return free
