"""Whether a bare count, such as "1,050 licences", is of the list on its page."""

from collections.abc import Sequence, Set

from selectolax.lexbor import LexborNode

from smartcrawler.page import words
from smartcrawler.page.results.statements import lowered, read_statements
from smartcrawler.page.results.totals import Total, bare_counts, looks_like_a_year

_MOST_LINES_BETWEEN = 3


def counted_beside_list(
    items: list[LexborNode], hidden: Set[int], lines: Sequence[str], *, is_paged: bool
) -> Total | None:
    """It stands right above the list, and is its length, or more if there is a pager."""
    within = {lowered(line) for item in items for line in read_statements(item, hidden)}
    places = [at for at, line in enumerate(lines) if line in within]
    if not places:
        return None
    heads = _header_lines(items[0], hidden)
    above = [line for line in lines[: places[0]] if line not in heads][-_MOST_LINES_BETWEEN:]
    # Under a list stand the counts of a footer, unless they say that they are of items.
    named = [line for line in lines if line not in within and _is_of_items(line)]
    fitting = {
        total
        for line, total in bare_counts((*above, *named))
        if total.count == len(items)
        or (is_paged and total.count > len(items) and not looks_like_a_year(line, total))
    }
    return fitting.pop() if len(fitting) == 1 else None


def _is_of_items(line: str) -> bool:
    return len(line.split()) <= 3 and bool(words.pattern("items", "in_all", "of").search(line))


def _header_lines(item: LexborNode, hidden: Set[int]) -> set[str]:
    table = item.parent.parent if item.tag == "tr" and item.parent else None
    cells = table.css("th") if table else []
    return {lowered(line) for cell in cells for line in read_statements(cell, hidden)}
