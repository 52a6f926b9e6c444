"""Reading a whole backup before anything is changed by it."""

import zlib
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from apps.core.errors import AppError
from apps.core.limits import MB
from apps.ops.backups import layout, tables
from apps.providers.keys import is_fernet_key

UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, RuntimeError)


def verified(path: Path) -> layout.Manifest:
    if not path.is_file():
        raise AppError("not_found", f"There is no file {path}. Name a zip that backup wrote.")
    try:
        with ZipFile(path) as archive:
            _check_paths(archive)
            if layout.MANIFEST not in archive.namelist():
                detail = f"{path} is not a Peldaño backup. Name a zip that backup wrote."
                raise AppError("not_a_backup", detail)
            manifest = layout.Manifest.model_validate_json(text_of(archive, layout.MANIFEST))
            if tables.unknown_among(manifest.migrations):
                detail = "A newer release made this backup. Upgrade Peldaño, and then restore it."
                raise AppError("newer_release", detail)
            _check_whole(archive, manifest)
    except PermissionError:
        raise AppError("cannot_read", f"This account may not read {path}.") from None
    except UNREADABLE:
        detail = f"{path} is damaged or not a zip, so nothing was restored. Try another copy."
        raise AppError("damaged", detail) from None
    return manifest


def text_of(archive: ZipFile, name: str) -> str:
    with archive.open(name) as entry:
        return entry.read(MB).decode().strip()


def file_entries(archive: ZipFile) -> list[str]:
    return [n for n in archive.namelist() if n.startswith(layout.FILES) and not n.endswith("/")]


def _check_paths(archive: ZipFile) -> None:
    for name in archive.namelist():
        inner = PureWindowsPath(name.removeprefix(layout.FILES))  # it knows both separators
        if inner.anchor or ".." in inner.parts:
            detail = f"The zip holds {name!r}, a path outside the folder. Nothing was restored."
            raise AppError("path_outside", detail)


def _check_whole(archive: ZipFile, manifest: layout.Manifest) -> None:
    """Reading an entry to its end checks its CRC."""
    lines = {name: _lines_in(archive, name) for name in archive.namelist()}
    rows = {t: lines[layout.table_entry(t)] - 1 for t in tables.models_after(manifest.migrations)}
    fernet_keys = text_of(archive, layout.FERNET_KEY).split(",")
    has_keys = text_of(archive, layout.SECRET_KEY) and all(map(is_fernet_key, fernet_keys))
    if rows != manifest.rows or len(file_entries(archive)) != manifest.files or not has_keys:
        raise BadZipFile


def _lines_in(archive: ZipFile, name: str) -> int:
    with archive.open(name) as entry:
        return sum(piece.count(b"\n") for piece in iter(lambda: entry.read(MB), b""))
