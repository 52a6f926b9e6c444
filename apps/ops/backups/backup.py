"""Writing a backup, while the site goes on serving."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from apps.core import disk
from apps.core.errors import AppError
from apps.ops import sequences
from apps.ops.backups import layout, tables
from apps.ops.backups.verify import UNREADABLE, text_of
from apps.ops.prepare import has_users, sqlite_file
from apps.providers.keys import fernet_keys


def back_up(path: Path) -> layout.Manifest:
    """The zip appears whole or not at all, so a failure never costs an earlier one."""
    _check_place(path.resolve())
    _require_site()
    _check_replaceable(path)
    try:
        # Made at mode 0600, since it holds the keys.
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with _open_draft(handle) as file:
                manifest = _write(file)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except disk.DiskFull:
        detail = f"The backup would fill the site's own disk. Write it to another than {path}'s."
        raise AppError("disk_full", detail) from None
    except OSError as error:
        detail = f"The backup could not be written to {path}: {error.strerror or error}."
        raise AppError("cannot_write", f"{detail} Check the folder and its free space.") from None
    return manifest


def _open_draft(handle: int) -> IO[bytes]:
    if os.fstat(handle).st_dev == settings.DATA_DIR.stat().st_dev:
        return disk.GuardedFile(handle, settings.DATA_DIR)
    return os.fdopen(handle, "wb")


def _require_site() -> None:
    if not has_users():
        where = f"in {settings.DATA_DIR}" if sqlite_file() else "in this database"
        detail = f"There is no site {where}, so nothing was saved."
        raise AppError("no_site", f"{detail} Check PELDANO_DATA_DIR and DATABASE_URL.")


def _check_replaceable(path: Path) -> None:
    """A backup with none of this site's keys is another site's, or this is the wrong folder."""
    try:
        with ZipFile(path) as earlier:
            keys = {text_of(earlier, layout.SECRET_KEY)}
            keys.update(text_of(earlier, layout.FERNET_KEY).split(","))
    except UNREADABLE:  # there is no backup to lose
        return
    if keys.isdisjoint([settings.SECRET_KEY, *fernet_keys()]):
        detail = (
            f"{path} is a backup of another site than {settings.DATA_DIR}, and was kept. "
            "Check PELDANO_DATA_DIR, or choose another name."
        )
        raise AppError("other_site", detail)


def _check_place(path: Path) -> None:
    own = (sqlite_file(), settings.SECRET_KEY_FILE, settings.FERNET_KEY_FILE)
    if path in own or path.is_relative_to(settings.MEDIA_ROOT):
        detail = f"{path} is part of what is backed up. Choose a place outside the data folder."
        raise AppError("cannot_write", detail)


def _write(file: IO[bytes]) -> layout.Manifest:
    with ZipFile(file, "w") as archive:
        with tables.snapshot():
            made_at, migrations = timezone.now(), _applied_migrations()
            rows, last_ids = {}, sequences.last_ids()
            for table, model in tables.models_after(migrations).items():
                with _entry(archive, layout.table_entry(table)) as entry:
                    rows[table] = tables.dump(model, entry)
        # After the rows, so that every file and every key that they need is there by now.
        files = sum(_add_file(archive, name) for name in _stored_files())
        manifest = layout.Manifest(
            made_at=made_at, migrations=migrations, rows=rows, files=files, last_ids=last_ids
        )
        for name, text in [
            (layout.SECRET_KEY, settings.SECRET_KEY),
            (layout.FERNET_KEY, ",".join(fernet_keys())),
            (layout.MANIFEST, manifest.model_dump_json()),
        ]:
            with _entry(archive, name) as entry:
                entry.write(f"{text}\n".encode())
    return manifest


def _applied_migrations() -> list[tables.Migration]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if tables.unknown_among(applied):
        detail = "A newer release has upgraded this database. Make the backup with that release."
        raise AppError("newer_release", detail)
    return applied


def _entry(archive: ZipFile, name: str) -> IO[bytes]:
    info = ZipInfo(name, timezone.now().timetuple()[:6])
    info.external_attr = 0o600 << 16
    if not name.startswith(layout.FILES):  # images, PDFs and zips are compressed already
        info.compress_type = ZIP_DEFLATED
    return archive.open(info, "w", force_zip64=True)


def _stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(names))
    for inner in sorted(folders):
        yield from _stored_files(f"{folder}{inner}/")


def _add_file(archive: ZipFile, name: str) -> bool:
    try:
        source = default_storage.open(name)
    except FileNotFoundError:  # its owner deleted it just now
        return False
    with source, _entry(archive, layout.FILES + name) as entry:
        shutil.copyfileobj(source, entry)
    return True
