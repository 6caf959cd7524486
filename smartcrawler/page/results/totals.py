"""The number of hits that a result page states.

A wrong total ends a harvest early, so the wordings are tried from the surest down, and a page
that gives two different numbers in one wording gives none.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from smartcrawler.domain import Request
from smartcrawler.page import words

TotalKind = Literal["exact", "rounded", "at least"]

_PARTS = {
    "n": "{number}",
    "sum": r"(?:exactly |(?:(?P<rough>{roughly})|(?P<over>{over})) ?)?(?P<total>{number})"
    r"(?P<plus> ?\+)?(?! ?(?:%|[-/:]\d|(?:{page}|{measures}|{per_page})\b))",
    "range": r"(?<![-/:])(?P<first>{number}) ?(?:[-–—~～]|{to}) ?(?P<last>{number})",
    "any": r"(?:{hits}|{items})(?:\(\w{1,2}\))?",
    "noun": r"(?!(?:{page}|{measures})\b)[^\W\d]+(?:\(\w{1,2}\))?",
    "counter": r"[条條件筆笔个個項项건]",
    "alone": r"(?! {per_page})",
}
_RANGES = (
    r"<range>\W{0,3}(?:<noun> ){0,2}\(?(?:(?:{of}|/(?! ?0))(?: {in_all})?|{in_all}):? ?<sum>",
    r"<sum> ?件中\D{0,3}<range>",
)
_COUNTS = (
    r"\b(?:{listing}|first|top)(?: <any>)?:? <n> (?:<noun> ){0,2}{of}(?: {in_all})? <sum>",
    r"<sum> (?:<noun> ){1,2}(?:in|on|auf|sur|en|em|op) <n> {page}\b",
    r"<sum> (?:<noun> ){0,4}{found}\b(?! (?:no|on|by|guilty)\b)",
    r"<sum> (?:(?:<noun> )?<any> (?:{in_all}|{matching_query})|(?:{in_all}|matching) <any>"
    r"|<noun> {matching_query} \w+)\b(?!:? ?\d)",
    r"\b{found}:? (?:{in_all} )?<sum> (?:<noun> )?<any>(?!\w)",
    r"(?:^\W*|\b(?:we|search|query|suche|se|se han|foram|stati) |[.:] ){found}:? (?:{in_all} )?"
    r"<sum>(?: <noun>(?!\w)|\W*$)",
    r"\b(?:(?:{in_all}|{count_of}) ?<any>(?: {found})?|<noun> {found}(?= ?[:=])"
    r"|<any> (?:{found}|count|{in_all})|{found} <any>|treffer(?:an)?zahl) ?[:=]? ?<sum>",
    r"(?:(?:^(?:\w+ ){0,2}|[^\w ] ?){in_all}|^there (?:are|were)|^il y a|^es gibt):? "
    r"<sum> <any>(?!\w)<alone>",
    r"(?:共有?|共计|全|找到|총|検索結果|該当件数)\W{0,2}<sum> ?(?:<counter>|[】)）]|$)",
    r"共 ?<n> ?{page}\W*<sum> ?<counter>",
    r"<sum> ?(?:件中|件の(?:検索)?結果|件(?:見つかり|ヒット|該当)|[条个]结果|건의)",
    r"\b{page} <n> ?(?:{of}|/) ?<n>\W+(?:{in_all}:? )?<sum> (?:total )?<noun>(?!\w)<alone>",
    r"<sum> <noun>\W+{page} <n> ?(?:{of}|/) ?<n>",
    r"^\W*<n> <any> {of} <sum>\W*$",
    r"^\W*<n> {of} <sum> <any>\W*$",
    r"^\W*(?:search {hits}\W+|(?:{listing} )?all )?<sum> (?:(?:search|matching|total) )?{hits}"
    r"(?:\(\w{1,2}\))?(?!\w)<alone>(?! (?:{of}|{measures}|(?:\w+ ){0,2}{listing})\b)",
    r"^(?:search )?(?!\w*(?:record|row|entry|document|match|registro|result|hit) ?[:(]){hits}"
    r" ?[:(\[] ?<sum>\W*$",
)
_BARE = (
    r"^\W*(?P<size>[1-9]\d*[05]) {of} <sum>(?: <noun>){0,2}\W*$",
    r"^\W*(?:(?:{in_all}|there are|all):? )?<sum>(?: <noun>){1,2}(?: {in_all})?\W*$",
    r"(?<=\w\s)(?<!\d )(?<!than )<sum> (?:<noun> )?[^\W\d]{3,}(?:s|en|\(s\))\W*$",
    r"^\W*<sum> <noun> \w+ .*",
    r"^(?:{in_all}(?: <any>)?|{count_of}(?: <noun>){1,2}) ?[:=] ?<sum>\W*$",
    r"^(?:<noun> ){1,3}\(<sum>\)$",
)
_PAGE_OF = (
    r"\b{page}:? ?(\d{1,6}) ?(?:{of}|/) ?(<n>)(?! ?[-/]\d| <any>)",
    r"(?<![\d/])(\d{1,6}) ?(?:{of}|/) ?(<n>) ?{page}",
    r"()\d (?:<noun> ){1,2}in (<n>) {page}\b",
)
_DOTS = re.compile(r"(?<=\d) ?(?:\.\.\.?|…) ?(?=\d)")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d]{2}|[^\x00-\x7f]|\d ?/ ?\d+\W*$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_OFFSET = re.compile(r"[?&]\w*(?:offset|start|skip)=(\d{1,9})(?:&|$)", re.I)
_SMALLEST_PAGE, _LARGEST_PAGE = 5, 10_000  # fewer at a time is a carousel
_LONGEST_BARE = 80


@dataclass(frozen=True, slots=True)
class Total:
    count: int
    kind: TotalKind
    shown: tuple[int, int] | None = None

    @property
    def page_size(self) -> int | None:
        return self.shown[1] - self.shown[0] + 1 if self.shown else None

    def ends_before(self, request: Request | None) -> bool:
        """Whether the range shown reaches the total. Some sites misstate their range."""
        if self.shown is None or self.kind != "exact" or self.shown[1] < self.count:
            return False
        offset = _OFFSET.search(request.url) if request else None
        return not (offset and self.count - (self.page_size or 0) < int(offset[1]) < self.count)


def to_int(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def counting_lines(lines: Iterable[str]) -> list[str]:
    """Those with a figure and a word of counting, which spares us the cells of a table."""
    counts = words.pattern("of", "hits", "items", "page", "found", "in_all", "matching_query")
    return [
        _DOTS.sub("-", line)
        for line in filter(_WORD.search, filter(_DIGIT.search, lines))
        if counts.search(line) or " / " in line or not line.isascii() or "zahl" in line
    ]


def stated_total(lines: Sequence[str]) -> Total | None:
    """`lines` are `counting_lines`."""
    for wording in (*_RANGES, *_COUNTS):
        if totals := list(_totals(wording, lines)):
            if len({total.count for total in totals}) > 1:
                return None
            return totals[0] if totals[0].shown else _with_range(totals[0], lines)
    return None


def bare_counts(lines: Iterable[str]) -> Iterator[tuple[str, Total]]:
    """Lines such as "1,050 licences", which are a total only if the list beside them agrees."""
    for line in lines:
        if len(line) <= _LONGEST_BARE and _DIGIT.search(line) and _WORD.search(line):
            found = next(filter(None, (_compiled(wording).search(line) for wording in _BARE)), None)
            if (
                found
                and not words.pattern("per_page", "listing").search(line)
                and (total := _total(found))
            ):
                yield line, total


def looks_like_a_year(line: str, total: Total) -> bool:
    return bool(_YEAR.fullmatch(str(total.count))) and str(total.count) in line


def stated_pages(lines: Sequence[str]) -> tuple[int | None, int] | None:
    """The 3 and the 12 of "Page 3 of 12". Records that count their own pages disagree."""
    found = {
        (int(said[1]) if said[1] else None, to_int(said[2]))
        for line in lines
        if words.find("page", line)
        if (said := next(filter(None, (_compiled(w).search(line) for w in _PAGE_OF)), None))
    }
    return max(found, key=lambda pair: pair[0] or 0) if len({n for _, n in found}) == 1 else None


@cache
def _compiled(wording: str) -> re.Pattern[str]:
    whole = re.sub(r"(?<!\?P)<(\w+)>", lambda part: _PARTS[part[1]], wording)
    return re.compile(words.expanded(whole))


def _totals(wording: str, lines: Sequence[str]) -> Iterator[Total]:
    for line in lines:
        yield from filter(None, map(_total, _compiled(wording).finditer(line)))


def _total(found: re.Match[str]) -> Total | None:
    parts = found.groupdict()
    count = to_int(parts["total"])
    kind: TotalKind = "rounded" if parts["rough"] else "exact"
    if parts["over"] or parts["plus"]:
        kind = "at least"
    before = found.string[: found.start()]
    if _compiled(r"\b(?:{page}|{measures}):? $").search(before):
        return None
    if "first" not in parts:
        is_advice = words.find("supposing", before) or _compiled(r"\b{limiting} $").search(before)
        return None if is_advice or int(parts.get("size") or 0) > count else Total(count, kind)
    first, last = to_int(parts["first"]), to_int(parts["last"])
    size = last - first + 1
    # Records have ranges too: "lots 1-4 of 12", "12-14 de 2020".
    is_about_hits = words.pattern("hits", "items", "listing").search(found.string)
    stands_alone = len(found.string) - len(found[0]) < 25 and not re.search(r"\w+ \w+", before)
    if not (is_about_hits or stands_alone) or not 0 < size <= _LARGEST_PAGE:
        return None
    if size < _SMALLEST_PAGE and last < count and not is_about_hits:
        return None
    # Some sites end the last page's range at a full page, past the total.
    return Total(count, kind, (first, last)) if first <= count else None


def _with_range(total: Total, lines: Sequence[str]) -> Total:
    """The range may be told apart: "212 records found, showing 21 to 40"."""
    wording = _compiled(r"\b(?:{listing}|{hits}):? (?:<noun> )?<range>(?![-/])")
    ranges = {(to_int(r["first"]), to_int(r["last"])) for r in map(wording.search, lines) if r}
    if len(ranges) == 1 and (shown := ranges.pop())[0] <= min(shown[1], total.count):
        return replace(total, shown=shown)
    return total
