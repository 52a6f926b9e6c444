"""Going back to the same rows and files after each request that changed them."""

import shutil
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.cache import caches
from django.db import connection, transaction

from apps.core import loop
from apps.providers import breaker
from tests.support.database import NEVER_CHANGED, statements_in_any_thread


class Snapshot:
    def __init__(self, statements):
        self._statements = statements
        self._tables = sorted(set(connection.introspection.django_table_names()) - NEVER_CHANGED)
        self._files = Path(settings.MEDIA_ROOT)
        self._saved_files = self._files.with_name("saved")
        shutil.copytree(self._files, self._saved_files, dirs_exist_ok=True)
        self._each_table('CREATE TABLE "saved_{0}" AS SELECT * FROM "{0}"')
        statements.clear()

    def _each_table(self, sql):
        with connection.cursor() as cursor:
            for table in self._tables:
                cursor.execute(sql.format(table))

    def _was_written(self):
        wait(list(loop._running), timeout=30)
        return any(sql.split()[0] in ("INSERT", "UPDATE", "DELETE") for sql in self._statements)

    def _differs(self, cursor, table):
        now, then = f'SELECT * FROM "{table}"', f'SELECT * FROM "saved_{table}"'
        pairs = [(now, then), (then, now)]
        return any(cursor.execute(f"{a} EXCEPT {b}").fetchall() for a, b in pairs)

    def undo(self):
        """Put everything back, and name the tables that had changed."""
        changed = []
        if self._was_written():
            with transaction.atomic(), connection.cursor() as cursor:
                changed = [table for table in self._tables if self._differs(cursor, table)]
                for table in changed:
                    cursor.execute(f'DELETE FROM "{table}"')
                    cursor.execute(f'INSERT INTO "{table}" SELECT * FROM "saved_{table}"')
            shutil.copytree(self._saved_files, self._files, dirs_exist_ok=True)
            breaker.forget_all()
        for cache in caches.all():  # and with them, the counts of the rate limits
            cache.clear_prefix("")
        self._statements.clear()
        return changed

    def discard(self):
        self._each_table('DROP TABLE "saved_{0}"')


@contextmanager
def snapshot():
    with statements_in_any_thread() as statements:
        taken = Snapshot(statements)
        try:
            yield taken
        finally:
            taken.discard()
