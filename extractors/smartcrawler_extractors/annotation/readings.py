"""Numbers and dates, by what they stand for: a spreadsheet saves 9.50 as 9.5, and rewrites dates.

A text such as 1.234 or 01/02/2024 has two readings. Both count, and the page settles it.
"""

import re
from decimal import Decimal

Reading = Decimal | tuple[int, int, int]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?i:{'|'.join(_MONTHS)})[a-z]{{0,6}}\\.?"
NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
DATE = (
    r"\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
    rf"|[0-9]{{1,2}}[- ]{_MONTH}[- ][0-9]{{2,4}}|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}})\b"
)
_MAX_DIGITS = 25
_CONVENTIONS = (
    re.compile(r"([0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.([0-9]+))?"),
    re.compile(r"([0-9]+|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,([0-9]+))?"),
)


def readings(text: str) -> set[Reading]:
    if re.fullmatch(DATE, text, re.ASCII):
        return _dates(text)
    amounts = (one.fullmatch(text) for one in _CONVENTIONS if len(text) <= _MAX_DIGITS)
    return {Decimal(f"{re.sub('[.,]', '', one[1])}.{one[2] or 0}") for one in amounts if one}


def _dates(text: str) -> set[Reading]:
    """As (year in its century, month, day)."""
    numbers = [int(digits) for digits in re.findall("[0-9]+", text)]
    if name := re.search("[a-z]{3}", text.lower()):
        day, year = numbers
        return {(year % 100, _MONTHS.index(name[0]) + 1, day)}
    first, second, third = numbers
    if first > 999:
        return {(first % 100, second, third)}
    return {(third % 100, first, second), (third % 100, second, first)}
