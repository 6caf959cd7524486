"""Looking rows up by many keys, with statements that are compiled once."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Select, bindparam

from smartcrawler.store.database import AnyRow, Database

_SIZES = (4, 32, 128, 512)
_NAMES = [f"k{at}" for at in range(_SIZES[-1])]


class Among:
    def __init__(self, query: Select[*tuple[Any, ...]], column: ColumnElement[int]) -> None:
        def statement(size: int) -> Select[*tuple[Any, ...]]:
            return query.where(
                column.in_([bindparam(name, type_=BigInteger) for name in _NAMES[:size]])
            )

        self._statement: Callable[[int], Select[*tuple[Any, ...]]] = cache(statement)

    async def rows(self, database: Database, keys: Sequence[int]) -> list[AnyRow]:
        found: list[AnyRow] = []
        for start in range(0, len(keys), _SIZES[-1]):
            some = keys[start : start + _SIZES[-1]]
            size = next(size for size in _SIZES if size >= len(some))
            padded = dict(zip(_NAMES, [*some, *[some[-1]] * (size - len(some))], strict=False))
            found += await database.rows(self._statement(size), **padded)
        return found
