"""Restoring a backup into an installation that nobody has used."""

from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from apps.accounts.models import User
from apps.core.errors import AppError
from apps.core.process import has_neighbours
from apps.core.secrets import write_secret
from apps.generations.models import Generation, Status
from apps.jobs.models import OPEN, Job
from apps.jobs.sweep import recover_orphans
from apps.ops import prepare, sequences
from apps.ops.backups import layout, tables
from apps.ops.backups.verify import file_entries, text_of, verified
from apps.providers import keys
from apps.quotas.models import Counter, Reservation

# Any command leaves these in a new folder, and none holds anything of a user's.
_NOT_DATA = {"run", "models", "lost+found", "secret.key", "fernet.key"}
_BAD_ROWS = (DataError, IntegrityError, ValidationError, ValueError, KeyError, TypeError)


def restore(path: Path) -> layout.Manifest:
    """All or nothing: after a refusal or a failure, the folder can take another try."""
    with prepare.folder_lock():
        _require_empty(path)
        manifest = verified(path)
        with prepare.database_lock(), ZipFile(path) as archive, ExitStack() as undo:
            _make_tables(manifest.migrations, undo)
            with transaction.atomic():
                _load_rows(archive, manifest)
                _put_files(archive, undo)
                _put_keys(archive, undo)
            undo.pop_all()
    prepare.prepare_database()
    if not manifest.last_ids:
        _skip_counted_users()
    if settings.FERNET_KEYS:  # they, and not the restored file, are what the servers will use
        settings.FERNET_KEYS += settings.FERNET_KEY_FILE.read_text().strip().split(",")
        keys.reencrypt_keys()
    recover_orphans(known_dead=_holders())
    return manifest


def _require_empty(backup: Path) -> None:
    database = prepare.sqlite_file()
    expected = {backup.resolve(), *(_files_of(database) if database else [])}
    found = (
        path
        for top in sorted(settings.DATA_DIR.iterdir())
        if top.name not in _NOT_DATA
        for path in (top.rglob("*") if top.is_dir() else [top])
        if not path.is_dir() and path not in expected
    )
    if first := next(found, None):
        raise _not_empty(f"it holds {first.relative_to(settings.DATA_DIR)}")
    if has_neighbours():
        raise _not_empty("a server or a worker is running on it")
    if prepare.has_users():
        if database:
            raise _not_empty("its database has users")
        detail = "The database is not empty: it has users. Set DATABASE_URL to a new one."
        raise AppError("not_empty", detail)


def _not_empty(why: str) -> AppError:
    detail = f"{settings.DATA_DIR} is not empty: {why}. Set PELDANO_DATA_DIR to a new folder."
    return AppError("not_empty", detail)


def _files_of(database: Path) -> list[Path]:
    return [Path(f"{database.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")]


def _make_tables(migrations: list[tables.Migration], undo: ExitStack) -> None:
    """As they were when the backup was made."""
    if (database := prepare.sqlite_file()) and not database.exists():
        database.touch(mode=0o600)
        for path in _files_of(database):
            undo.callback(path.unlink, missing_ok=True)
        undo.callback(connection.close)
    if MigrationRecorder(connection).applied_migrations().keys() - set(migrations):
        detail = (
            "This database was already set up by a later release than the backup's. "
            "Restore into a new folder or database, before any other command."
        )
        raise AppError("not_empty", detail)
    executor = MigrationExecutor(connection)
    done = executor.loader.applied_migrations
    in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    missing = set(migrations) - set(done)
    plan = [step for step in in_order if (step[0].app_label, step[0].name) in missing]
    executor.migrate([], plan)


def _load_rows(archive: ZipFile, manifest: layout.Manifest) -> None:
    """Foreign keys are deferred on both databases, so the tables may come in any order."""
    where = "the database"
    try:
        for where, model in tables.models_after(manifest.migrations).items():
            with archive.open(layout.table_entry(where)) as entry:
                tables.load(model, entry)
        tables_saved = manifest.last_ids.keys() & manifest.rows.keys()
        sequences.skip_to({table: manifest.last_ids[table] for table in tables_saved})
        where = "the links between tables"
        connection.check_constraints()
    except _BAD_ROWS as error:
        cause = str(error).partition("\n")[0][:200]
        detail = f"Nothing was restored, because a row does not fit in {where}: {cause}"
        raise AppError("bad_row", detail) from None


def _skip_counted_users() -> None:
    """For a backup without last ids. A deleted user's id still ends their counters' keys."""
    keys = Counter.objects.exclude(key__endswith=":").values_list("key", flat=True)
    ids = (key.rpartition(":")[2] for key in keys.iterator())
    sequences.skip_to({User._meta.db_table: max(map(int, filter(str.isdigit, ids)), default=0)})


def _put_files(archive: ZipFile, undo: ExitStack) -> None:
    for entry_name in file_entries(archive):
        name = entry_name.removeprefix(layout.FILES)
        try:
            if not default_storage.exists(name):  # a bucket may stay while the database moves
                undo.callback(default_storage.delete, name)
                with archive.open(entry_name) as entry:
                    default_storage.save(name, File(entry))
        except OSError as error:
            detail = f"Nothing was restored, because {name} could not be stored: {error.strerror}."
            raise AppError("cannot_write", detail) from None


def _put_keys(archive: ZipFile, undo: ExitStack) -> None:
    for path, name in [
        (settings.SECRET_KEY_FILE, layout.SECRET_KEY),
        (settings.FERNET_KEY_FILE, layout.FERNET_KEY),
    ]:
        if path.exists():
            undo.callback(write_secret, path, path.read_text().strip())
        write_secret(path, text_of(archive, name))


def _holders() -> set[str]:
    """The processes that were at work when the backup was made. None of them will finish here."""
    at_work = (
        Job.objects.filter(status__in=OPEN),
        Generation.objects.filter(status=Status.PENDING),
        Reservation.objects.filter(state=Reservation.State.OPEN),
    )
    return {name for rows in at_work for name in rows.values_list("holder", flat=True) if name}
