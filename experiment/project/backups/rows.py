"""A table as lines of JSON, each a batch of rows, in values that both databases take as they are.

Django's own serializers build an object for each row, and round times to milliseconds.
"""

import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice
from typing import Any

from django.db import DataError, connection, models
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from experiment.statements import marks

Row = list[Any]

# Small, as a row may hold a whole report, and SQLite takes 32,766 values in a statement.
_BATCH = 200
_PLAIN = (
    *(models.CharField, models.TextField, models.JSONField, models.DateField),
    *(models.BooleanField, models.FloatField, models.IntegerField),
)
# In JSON text: a whole surrogate pair, then what PostgreSQL refuses, then any other escape.
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\u0000|\\ud[89a-f]..)|\\.", re.IGNORECASE)


class _TimeAsText(models.Func):
    """As SQLite keeps it, since it compares times as text. Django's connections are in UTC."""

    template = "CAST(%(expressions)s AS text)"
    output_field = models.TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        text = "replace(to_char(%(expressions)s, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
        return self.as_sql(compiler, connection, template=text)


def fields_of(model: Any) -> dict[str, Any]:
    """By column."""
    return {f.column: f for f in model._meta.local_concrete_fields if not f.generated}


def dump(model: Any, written: Callable[[int], None]) -> Iterator[bytes]:
    columns = map(_selected, fields_of(model).values())
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(_BATCH)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":"), check_circular=False).encode
    while batch := list(islice(rows, _BATCH)):
        yield f"{encode(batch)}\n".encode()
        written(len(batch))


def _selected(field: Any) -> Any:
    """Parsing times and JSON would be most of the work. Text also keeps JSON's null from NULL."""
    if isinstance(field, models.DateTimeField):
        return _TimeAsText(field.name)
    if isinstance(field, models.JSONField):
        return Cast(field.name, models.TextField())
    return field.attname


def _as_text(value: Any) -> str:
    match value:
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return b64encode(value).decode()
    return str(value)


def load(model: Any, columns: list[str], lines: Iterable[bytes], mended: Counter[str]) -> None:
    """`mended` counts, by table, the rows with a character that PostgreSQL cannot hold."""
    quote = connection.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    batches = _decoded([fields_of(model)[column] for column in columns], lines, mended)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in chain.from_iterable(batches):
                    copy.write_row(row)
        else:
            # Through the driver, as Django would rewrite so long a statement for every batch.
            one_row = f"({marks(len(columns))})".replace("%s", "?")
            with connection.wrap_database_errors:
                for batch in batches:
                    sql = f"INSERT INTO {into} VALUES {', '.join([one_row] * len(batch))}"
                    connection.connection.execute(sql, list(chain.from_iterable(batch)))


def _decoded(
    fields: list[Any], lines: Iterable[bytes], mended: Counter[str]
) -> Iterator[list[Row]]:
    kinds = [field.target_field if field.is_relation else field for field in fields]
    special = [(n, kind) for n, kind in enumerate(kinds) if not isinstance(kind, _PLAIN)]
    for line in lines:
        batch = json.loads(line)
        if connection.vendor == "postgresql":
            _check_lengths(fields, batch)
            if b"\\u0000" in line or b"\\ud" in line or b"\\uD" in line:
                for row in batch:
                    if (storable := list(map(_storable, kinds, row))) != row:
                        mended[fields[0].model._meta.db_table] += 1
                        row[:] = storable
        for n, kind in special:
            for row in batch:
                row[n] = kind.get_db_prep_save(kind.to_python(row[n]), connection)
        yield batch


def _check_lengths(fields: list[Any], batch: list[Row]) -> None:
    """SQLite keeps text of any length. PostgreSQL would refuse it without saying in which row."""
    for n, field in enumerate(fields):
        if isinstance(field, models.CharField) and (most := field.max_length):
            for row in batch:
                if row[n] and len(row[n]) > most:
                    key = field.model._meta.pk
                    raise DataError(
                        f"where {key.column} is {row[fields.index(key)]}, {field.column} has "
                        f"{len(row[n]):,} characters, and the limit is {most:,}"
                    )


def _storable(field: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if isinstance(field, models.JSONField):
        return _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], value)
    return value.replace("\0", "\ufffd")
