"""SQL for the few statements that every turn runs.

Building a query costs the ORM several times what it costs the database to run it, and a turn
runs some forty. Nothing else needs this module.
"""

from collections.abc import Mapping
from typing import Any

from django.db import connection


def execute(sql: str, params: Mapping[str, Any]) -> int:
    """Run a statement that SQLite and PostgreSQL both know, and count the rows that it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.rowcount
