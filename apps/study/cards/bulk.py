"""Writing many rows with `executemany`.

`bulk_create` and `bulk_update` prepare every field of every row, which takes several times as long
as the database does, and on SQLite they hold the only write lock meanwhile.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

_ADAPTED = (models.DateField, models.JSONField, models.UUIDField)


def insert(shared: models.Model, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row gives the named fields; the other fields are as on the unsaved `shared`."""
    connection, meta = connections[DEFAULT_DB_ALIAS], shared._meta
    given = _fields(type(shared), names)
    rest = [field for field in meta.concrete_fields if field not in given and not field.primary_key]
    same = [field.get_db_prep_save(field.pre_save(shared, True), connection) for field in rest]
    columns = [connection.ops.quote_name(field.column) for field in given + rest]
    marks = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {meta.db_table} ({', '.join(columns)}) VALUES ({marks})"
    _execute(sql, given, [[*row, *same] for row in rows])


def update(changed: Sequence[models.Model], names: Sequence[str]) -> None:
    if not changed:
        return
    quote, fields = connections[DEFAULT_DB_ALIAS].ops.quote_name, _fields(type(changed[0]), names)
    columns = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    rows = [[*(getattr(row, field.attname) for field in fields), row.pk] for row in changed]
    _execute(f"UPDATE {changed[0]._meta.db_table} SET {columns} WHERE id = %s", fields, rows)


def _fields(model: type[models.Model], names: Sequence[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _execute(sql: str, fields: Sequence[Any], rows: list[list[Any]]) -> None:
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    for index, field in enumerate(fields):
        if isinstance(field, _ADAPTED):
            for row in rows:
                row[index] = field.get_db_prep_save(row[index], connection)
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)
