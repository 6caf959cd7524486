"""A spreadsheet saves 9.50 as 9.5 and 1,299.00 as 1299, so numbers are compared by amount."""

import re
from decimal import Decimal

NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
_MAX_DIGITS = 25
_CONVENTIONS = (
    re.compile(r"([0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.([0-9]+))?"),
    re.compile(r"([0-9]+|[0-9]{1,3}(?:\.[0-9]{3})+)(?:,([0-9]+))?"),
)


def amounts(text: str) -> set[Decimal]:
    """What a text may stand for, with a decimal point or a decimal comma."""
    readings = (one.fullmatch(text) for one in _CONVENTIONS if len(text) <= _MAX_DIGITS)
    return {Decimal(f"{re.sub('[.,]', '', one[1])}.{one[2] or 0}") for one in readings if one}
