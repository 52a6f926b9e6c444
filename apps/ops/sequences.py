"""The last id that each table gave out, which is higher than any row's after a deletion.

An id must never be given twice: counters, jobs and scripts may still name the deleted row.
A restore loses the last ids, and so does a migration on SQLite, which rebuilds tables.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import connection

_POSTGRESQL_SEQUENCES = """
    SELECT owner.relname, sequence.oid::regclass::text, pg_sequence_last_value(sequence.oid)
    FROM pg_class sequence
    JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass
    JOIN pg_class owner ON owner.oid = refobjid AND deptype IN ('a', 'i')
    WHERE sequence.relkind = 'S' AND pg_table_is_visible(owner.oid)
"""


def last_ids() -> dict[str, int]:
    """By table."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_SEQUENCES)
            return {table: last for table, _sequence, last in cursor.fetchall() if last}
        if not cursor.execute(
            "SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'"
        ).fetchone():
            return {}
        return {
            t: last for t, last in cursor.execute("SELECT name, seq FROM sqlite_sequence") if last
        }


def skip_to(wanted: Mapping[str, int]) -> None:
    """Make new ids higher than these. No sequence goes back, and unknown tables are ignored."""
    current, tables = last_ids(), connection.introspection.table_names()
    behind = {t: last for t, last in wanted.items() if t in tables and last > current.get(t, 0)}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_SEQUENCES)
            for table, sequence, _last in cursor.fetchall():
                if table in behind:
                    cursor.execute("SELECT setval(%s, %s)", [sequence, behind[table]])
            return
        for table, last in behind.items():
            cursor.execute("UPDATE sqlite_sequence SET seq = %s WHERE name = %s", [last, table])
            if not cursor.rowcount:
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


@contextmanager
def preserved() -> Iterator[None]:
    before = last_ids() if connection.vendor == "sqlite" else {}
    try:
        yield
    finally:
        if before:
            skip_to(before)
