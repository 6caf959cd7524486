"""Whether a form's first rows show that it is not worth harvesting."""

import re
from collections.abc import Iterable, Sequence

from smartcrawler.domain import Fields

_BINARY = re.compile(r"\W*(binary|blob)\b[^a-z]*([kmg]?i?b|bytes?)?\W*", re.I)


def _texts(row: Fields) -> list[str]:
    return [v for values in row.values() for v in values if not re.match("https?://", v)]


def is_machinery(rows: Sequence[Fields]) -> bool:
    """Front ends to a database also list its indexes, which hold only numbers and binary data."""
    texts = [text for row in rows for text in _texts(row)]
    others = [text for text in texts if not _BINARY.fullmatch(text)]
    has_words = any(text[0].isalpha() or " " in text for text in others)
    return len(texts) - len(others) >= len(rows) and not has_words


def adds_nothing(rows: Sequence[Fields], known: Iterable[Fields]) -> bool:
    """Whether the rows are known records over again, in another layout or with other links."""
    values = {text for record in known for text in _texts(record)}
    words = [text for row in rows for text in _texts(row) if not text.isdecimal()]
    return len(set(words)) >= 10 and values.issuperset(words)
