"""A table as a reader sees it: which column each cell is in, and what heads that column."""

from selectolax.lexbor import LexborNode

_MAX_COLUMNS = 1000
_MAX_HEADER_CHARACTERS = 60
# A larger cell that spans rows is page layout, and repeating it would repeat its records.
_MAX_REPEATED_MARKUP = 1000


class Grid:
    """Takes the rows of one table, in order."""

    def __init__(self) -> None:
        self._headers: dict[int, str] = {}
        self._hanging: dict[int, tuple[LexborNode | None, int, int]] = {}
        self._section: int | None = None

    def place(self, row: LexborNode) -> list[tuple[LexborNode, int, str]]:
        """A row's cells, those hanging from rows above included, with column and header."""
        section = row.parent.mem_id if row.parent else None
        if section != self._section:
            self._section, self._hanging = section, {}
        own = [cell for cell in row.iter() if cell.tag in ("td", "th")]
        placed = self._columns(own)
        if len(own) > 1 and (not self._headers or all(cell.tag == "th" for cell in own)):
            for cell, column, width in placed:
                text = " ".join(cell.text().split())
                header = text if len(text) <= _MAX_HEADER_CHARACTERS else ""
                self._headers.update(dict.fromkeys(range(column, column + width), header))
            return [(cell, column, "") for cell, column, _ in placed]
        return [(cell, column, self._headers.get(column, "")) for cell, column, _ in placed]

    def _columns(self, own: list[LexborNode]) -> list[tuple[LexborNode, int, int]]:
        above, self._hanging = self._hanging, {}
        placed = []
        for column, (hanging, width, rows) in above.items():
            if hanging is not None:
                placed.append((hanging, column, width))
            if rows > 1:
                self._hanging[column] = (hanging, width, rows - 1)
        column = 1
        for cell in own:
            while column in above:
                column += above[column][1]
            attributes = cell.attributes
            width = _span(attributes["colspan"]) if "colspan" in attributes else 1
            width = max(1, min(width, _MAX_COLUMNS - column))
            placed.append((cell, column, width))
            rows = _span(attributes["rowspan"]) if "rowspan" in attributes else 1
            if rows > 1 and column < _MAX_COLUMNS:
                markup = cell.html or ""
                small = len(markup) <= _MAX_REPEATED_MARKUP and "<table" not in markup
                self._hanging[column] = (cell if small else None, width, rows - 1)
            column += width
        return sorted(placed, key=lambda entry: entry[1]) if above else placed


def _span(attribute: str | None) -> int:
    digits = (attribute or "").strip()[:5]
    return int(digits) if digits.isdecimal() else 1
