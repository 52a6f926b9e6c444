"""Tables as lines of JSON.

The models are those of the migrations that were applied, and not today's, so a later release
can load the rows as they were and then migrate them.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

Migration = tuple[str, str]
_ROWS_AT_ONCE = 500


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one moment. Not `atomic`, which on SQLite would keep every writer out."""
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def models_after(migrations: Iterable[Migration]) -> dict[str, Any]:
    """By table."""
    loader, nodes = MigrationLoader(None), tuple(migrations)
    state = loader.project_state(nodes) if nodes else ProjectState()
    models = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


def unknown_among(migrations: Iterable[Migration]) -> set[Migration]:
    return set(migrations) - MigrationLoader(None).graph.nodes.keys()


def dump(model: Any, file: IO[bytes]) -> int:
    """The names of the columns, and then one line a row. Returns how many rows."""
    columns = [field.attname for field in _fields(model)]
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    file.write(f"{encode(columns)}\n".encode())
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(_ROWS_AT_ONCE)
    count = 0
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        file.write("".join(f"{encode(row)}\n" for row in batch).encode())
        count += len(batch)
    return count


def load(model: Any, file: IO[bytes]) -> None:
    """Replace the table's rows. Plain SQL, since saving a model would stamp it with today."""
    by_name = {field.attname: field for field in _fields(model)}
    fields = [by_name[name] for name in json.loads(file.readline())]
    table = connection.ops.quote_name(model._meta.db_table)
    columns = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
        while lines := list(islice(file, _ROWS_AT_ONCE)):
            cursor.executemany(insert, [_values(fields, line, cursor.db) for line in lines])
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _fields(model: Any) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def _values(fields: list[Any], line: bytes, database: Any) -> list[Any]:
    return [
        None if value is None else field.get_db_prep_save(field.to_python(value), database)
        for field, value in zip(fields, json.loads(line), strict=True)
    ]


def _as_text(value: object) -> str:
    """Django's own encoder would cut times to the millisecond."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)
