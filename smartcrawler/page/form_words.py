"""Words in the names and captions of controls."""

import re

_WORD_BREAK = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

SEARCHING = re.compile(
    r"search|srch|\b(find|look ?up|filters?|filtr\w+|filtern|browse|locate|inquiry)\b"
    r"|such(e|en)\b|\bfinden|cherche|\btrouver|\bb[uú]s(ca|que)|pesquis|procurar|\bconsultar"
    r"|\b(ri)?cerca|\btrova\b|\bzoek|szuk|hled|hľad|\bs[öø]k|\bsøg|\b(hae|haku|etsi|ara|arama)\b"
    r"|\bkeres|\bc[aă]ut[aă]|\bcari\b|tìm|поиск|найти|искать|пошук|знайти|шукати|търс|претра"
    r"|αναζ[ηή]τ|بحث|جستجو|חיפוש|חפש|खोज|ค้นหา|検索|搜索|搜尋|查询|查詢|检索|檢索|查找|검색|조회"
)
"""Matches, in the output of `words_of`, a word for searching."""


def words_of(text: str) -> str:
    """Lower-case words with one space between: `ctl00$txtLastName` gives `ctl txt last name`."""
    return " ".join(_WORD_BREAK.sub(" ", text).lower().split())
