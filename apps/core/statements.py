"""Cheaper queries, for the few that every turn runs.

Building a query costs the ORM several times what it costs the database to run it, and a turn
runs some forty. PostgreSQL, too, plans these only once. Little else needs this module.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row")
M = TypeVar("M", bound=Model)


@contextmanager
def _database() -> Iterator[Any]:
    database: Any = connections[DEFAULT_DB_ALIAS]  # each thread has its own
    database.plans_once = True
    try:
        yield database
    finally:
        database.plans_once = False


def execute(sql: str, params: Mapping[str, Any]) -> int:
    """Run a statement that SQLite and PostgreSQL both know, and count the rows that it changed."""
    with _database() as database, database.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.rowcount


def insert(row: M) -> M:
    """Store a new row, as `save()` would but without its signals."""
    sql, fields = _insert_into(type(row))
    with _database() as database, database.cursor() as cursor:
        cursor.execute(sql, [f.get_db_prep_save(f.pre_save(row, True), database) for f in fields])
        [(row.pk,)] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(model: type[Model], changes: Mapping[str, Any], **where: int | str) -> int:
    """`model.objects.filter(**where).update(**changes)`, for plain values."""
    sql, fields = _update_of(model, tuple(changes), tuple(where))
    values = zip(fields, changes.values(), strict=True)
    with _database() as database, database.cursor() as cursor:
        cursor.execute(
            sql, [*(f.get_db_prep_save(v, database) for f, v in values), *where.values()]
        )
        return cursor.rowcount


@cache
def _insert_into(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({slots}) RETURNING id', fields


@cache
def _update_of(
    model: type[Model], changed: tuple[str, ...], matched: tuple[str, ...]
) -> tuple[str, list[Any]]:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    sets, tests = ([f'"{fields[n].column}" = %s' for n in names] for names in (changed, matched))
    sql = f'UPDATE "{model._meta.db_table}" SET {", ".join(sets)} WHERE {" AND ".join(tests)}'
    return sql, [fields[name] for name in changed]


class _Argument(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Turn a function that builds a queryset into one that returns its rows, compiling it once.

    The arguments are integers or strings. `build` sees stand-ins for them, so it can only
    put them in filters.
    """

    @cache
    def compiled(count: int) -> tuple[Any, Any, str, Any]:
        queryset = build(*map(_Argument, range(count)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        return queryset, compiler, sql, params

    @wraps(build)
    def rows(*arguments: int | str | None) -> list[Row]:
        if any(isinstance(value, int) and value.bit_length() > 63 for value in arguments):
            return []  # no id is that large, and SQLite would raise
        queryset, compiler, sql, params = compiled(len(arguments))
        values = [arguments[p.position] if isinstance(p, _Argument) else p for p in params]
        queryset, compiler = queryset.all(), copy(compiler)
        compiler.as_sql = lambda: (sql, values)
        queryset.query.get_compiler = lambda *_, **__: compiler
        with _database() as compiler.connection:
            return list(queryset)

    return rows
