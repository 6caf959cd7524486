"""A statement compiled once for SQLite, with the ways from rows to its parameters and back.

SQLAlchemy's own way from a row to its parameters costs more than SQLite takes to write the row.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from operator import itemgetter
from typing import Any, cast

from pydantic_core import to_json
from sqlalchemy import ClauseElement, SelectBase
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.types import TypeEngine

from smartcrawler.store.batch import Row, Statement, Upsert
from smartcrawler.store.database import AnyRow

_DIALECT = sqlite.dialect(json_serializer=lambda value: to_json(value).decode())
_FEW_ROWS = 4
_Converters = list[tuple[int, Callable[[Any], Any]]]


class Prepared:
    def __init__(self, statement: Statement, given: tuple[str, ...]) -> None:
        """`given` are the names that each row has. Any other parameter is part of the statement."""
        if isinstance(statement, Upsert):
            statement = statement.spelt_with(sqlite.insert)
        element = cast(ClauseElement, statement)
        self._statement = statement
        self._compiled = cast(SQLCompiler, element.compile(dialect=_DIALECT, column_keys=[*given]))
        # A list for IN makes the SQL differ from call to call.
        self._varies = any(b.expanding for n, b in self._compiled.binds.items() if n in given)
        if not self._varies:
            self._expand(dict.fromkeys(given))

    def _expand(self, given: Mapping[str, Any]) -> None:
        state, binds = self._compiled.construct_expanded_state(dict(given)), self._compiled.binds
        self.sql, self._names = state.statement, list(state.positiontup or ())
        self._fixed = {name: v for name, v in state.parameters.items() if name not in given}
        self._converters: _Converters = [
            (place, convert)
            for place, name in enumerate(self._names)
            if name in binds and (convert := _for_sqlite(binds[name].type).bind_processor(_DIALECT))
        ]

    def values(self, row: Row) -> list[Any]:
        known = {**self._fixed, **row} if self._fixed else row
        return _converted(list(map(known.__getitem__, self._names)), self._converters)

    def values_of_all(self, rows: Sequence[Row]) -> list[Sequence[Any]]:
        """A column at a time, which leaves nearly all of the work to C."""
        if len(rows) < _FEW_ROWS or not self._names:
            return list(map(self.values, rows))
        columns = [
            [self._fixed[name]] * len(rows)
            if name in self._fixed
            else list(map(itemgetter(name), rows))
            for name in self._names
        ]
        for place, convert in self._converters:
            column = columns[place]
            is_blank = column.count(None) == len(rows)
            columns[place] = [convert(None)] * len(rows) if is_blank else list(map(convert, column))
        return list(zip(*columns, strict=True))

    def bound(self, parameters: Row) -> tuple[str, list[Any]]:
        if self._varies:
            self._expand(parameters)
        return self.sql, self.values(parameters)

    @cached_property
    def row(self) -> Callable[[Sequence[Any]], AnyRow]:
        """From what SQLite gives for a query."""
        columns = cast(SelectBase, self._statement).selected_columns
        make = _row_type(tuple(columns.keys()))._make
        converters: _Converters = [
            (place, convert)
            for place, column in enumerate(columns)
            if (convert := _for_sqlite(column.type).result_processor(_DIALECT, None))
        ]
        return lambda found: cast(AnyRow, make(_converted(list(found), converters)))


prepared = lru_cache(maxsize=256)(Prepared)


@cache
def _row_type(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names, rename=True)


def _for_sqlite(kind: TypeEngine[Any]) -> TypeEngine[Any]:
    return kind.dialect_impl(_DIALECT)


def _converted(values: list[Any], converters: _Converters) -> list[Any]:
    for place, convert in converters:
        values[place] = convert(values[place])
    return values
