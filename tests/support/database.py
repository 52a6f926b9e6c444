from concurrent.futures import wait
from contextlib import contextmanager
from functools import cache
from unittest.mock import patch

from django.apps import apps
from django.core.cache import caches
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils import timezone, translation

from apps.core import loop

NEVER_CHANGED = {"auth_permission", "django_content_type"}


@cache
def _shipped_rows():
    """What a newly migrated database holds: plans and prompts."""
    return {
        model: list(model._base_manager.all())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.db_table not in NEVER_CHANGED and not model._meta.proxy
    }


@contextmanager
def empty_afterwards():
    """Put the database and the caches back as they were, much faster than Django's flush."""
    shipped = _shipped_rows()
    try:
        yield
    finally:
        wait(list(loop._running), timeout=10)
        with transaction.atomic(), connection.cursor() as cursor:
            for model in shipped:
                cursor.execute(f'DELETE FROM "{model._meta.db_table}"')
            for model, rows in shipped.items():
                if rows:
                    model._base_manager.bulk_create(rows)
        for cache_ in caches.all():
            cache_.clear_prefix("")
        translation.deactivate()
        timezone.deactivate()


@contextmanager
def statements_in_any_thread():
    """The SQL that is run meanwhile. Django's own counter sees only the test's thread."""
    statements, run = [], CursorWrapper._execute

    def note(self, sql, *args):
        statements.append(sql)
        return run(self, sql, *args)

    with patch.object(CursorWrapper, "_execute", note):
        yield statements
