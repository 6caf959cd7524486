"""What a search finds: text that has its words, however they are accented or punctuated."""

import re
import unicodedata

from smartcrawler.domain import Fields
from smartcrawler.errors import InputError

_TERM = re.compile(r'"([^"]*)"|(\S+)')
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans(
    # Unicode does not take these letters for accented ones.
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("\u2018\u2019\u02bb\u02bc\xb4\xad", "")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
)
_GROUPED = re.compile(r"\d{1,3}(?:[,. ]\d{2,3}(?=[,. ]\d{3}))*[,. ]\d{3}(?:[,.]\d+)?")
_GROUPING = re.compile(r"[,. ](?=\d{3}(?!\d)|\d\d,\d)")


def folded(text: str) -> str:
    """In lower case, with no accent and no apostrophe."""
    text = text.replace("'", "").replace("`", "").replace("\0", "")
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("\xb4", "").casefold()))
    return bare.translate(_PLAIN)


def searchable(text: str) -> str:
    """Folded, and followed by its long numbers as a user types them: 14325.20 for 14,325.20."""
    text = folded(text)
    return "\n".join([text, *(_GROUPING.sub("", number) for number in _GROUPED.findall(text))])


def search_terms(search: str | None) -> list[str]:
    if search is None:
        return []
    found = (" ".join((phrase or word).split()) for phrase, word in _TERM.findall(folded(search)))
    if terms := list(filter(None, found)):
        return terms
    raise InputError("search: give at least one word")


def text_of(fields: Fields) -> str:
    return searchable("\n".join(value for values in fields.values() for value in values))


def has_all(terms: list[str], fields: Fields) -> bool:
    text = text_of(fields)
    return all(term in text for term in terms)
