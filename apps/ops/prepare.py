"""Bring a data folder, new or old, up to this release."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from filelock import FileLock

from apps.accounts.models import User
from apps.core import database
from apps.prompts.sync import sync_prompts

COPIES_KEPT = 3
_ADVISORY_LOCK = int.from_bytes(b"peldano")


def prepare_database() -> None:
    """Migrate if there is anything to apply. Safe when several processes start together."""
    with folder_lock():
        if (file := sqlite_file()) and file.parent.is_dir() and not file.exists():
            file.touch(mode=0o600)
        database.probe()
        if pending_migrations():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        sync_prompts()


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def has_users() -> bool:
    """At any schema, and without creating a database."""
    if (file := sqlite_file()) and not file.exists():
        return False
    database.probe()
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def folder_lock() -> FileLock:
    return FileLock(settings.RUN_DIR / "migrate.lock")


@contextmanager
def database_lock() -> Iterator[None]:
    """Other machines wait. The lock goes with its connection, so a crash cannot leave it held."""
    if connection.vendor != "postgresql":
        yield
        return
    with closing(database.connect_outside_pool()) as holder:
        holder.autocommit = True
        holder.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        yield


def copy_before_migrating(plan: list[Any], **_: Any) -> None:
    """SQLite has nobody else to back it up. Receives `pre_migrate`."""
    file = sqlite_file()
    if not file or not plan or not MigrationRecorder(connection).applied_migrations():
        return
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / "unfinished"
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(draft)) as target, connection.wrap_database_errors:
            connection.connection.backup(target)
    except BaseException:
        draft.unlink()
        raise
    # Named for the schema too: a migration that keeps failing must not push out the older copies.
    last = MigrationRecorder(connection).migration_qs.latest("pk").pk
    for same_schema in folder.glob(f"before-migrating-*-{last}.sqlite3"):
        same_schema.unlink()
    copy = draft.replace(folder / f"before-migrating-{timezone.now():%Y%m%d-%H%M%S}-{last}.sqlite3")
    for old in sorted(folder.glob("before-migrating-*.sqlite3"))[:-COPIES_KEPT]:
        old.unlink()
    sys.stderr.write(f"Upgrading the database. A copy of it as it was is in {copy}\n")
