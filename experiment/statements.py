"""Plain SQL for what every page does, as the ORM takes longer to build a query than to run it.

Values pass through the models' own fields, so they are stored and read as the ORM would.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

Row = TypeVar("Row", bound=Model)


def fetch(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    """The rows as the driver gives them: JSON is still text."""
    connection = connections[DEFAULT_DB_ALIAS]
    adapt = connection.ops.adapt_datetimefield_value
    with connection.cursor() as cursor:
        cursor.execute(sql, [adapt(one) if isinstance(one, datetime) else one for one in values])
        return cursor.fetchall()


def select(model: type[Row], where: str, *values: Any) -> list[Row]:
    connection = connections[DEFAULT_DB_ALIAS]
    start, names, converters = _reading(model)
    rows = [list(row) for row in fetch(f"{start} WHERE {where}", *values)]
    for row in rows:
        for place, convert, column in converters:
            if row[place] is not None:
                row[place] = convert(row[place], column, connection)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def update(model: type[Model], where: str, *values: Any, **changes: object) -> int:
    """How many rows it changed."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [_fields(model)[name] for name in changes]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    new = [field.get_db_prep_save(changes[field.attname], connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} SET {columns} WHERE {where}", [*new, *values]
        )
        return cursor.rowcount


def insert(row: Model) -> None:
    """The row is not told its id."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in _fields(type(row)).values() if not field.primary_key]
    columns, places = ", ".join(f'"{one.column}"' for one in fields), marks(len(fields))
    new = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({places})", new)


def marks(count: int) -> str:
    return ", ".join(["%s"] * count)


@cache
def _fields(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _reading(model: type[Model]) -> tuple[str, list[str], list[tuple[int, Callable, Any]]]:
    connection, table, fields = connections[DEFAULT_DB_ALIAS], model._meta.db_table, _fields(model)
    converters = [
        (place, convert, column)
        for place, column in enumerate(field.get_col(table) for field in fields.values())
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    columns = ", ".join(f'"{field.column}"' for field in fields.values())
    return f"SELECT {columns} FROM {table}", list(fields), converters
