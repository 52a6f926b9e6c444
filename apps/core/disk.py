"""Free disk space. Uploads and exports stop short of a reserve, so that lessons go on."""

import errno
import io
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import OperationalError
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.limits import MB

RESERVE = 200 * MB  # or a tenth of a smaller disk
CRITICAL = 10 * MB  # or half of a smaller reserve
CHECK_EVERY = 1 * MB


class DiskFull(AppError):
    status = 507

    def __init__(self) -> None:
        detail = _(
            "The server's disk is full, so this could not be stored. "
            "Ask whoever runs this site to free some space, and then try again."
        )
        super().__init__("disk_full", detail)


@dataclass(frozen=True)
class Space:
    free: int
    reserve: int

    @property
    def available(self) -> int:
        """What uploads and exports may still take."""
        return self.free - self.reserve

    @property
    def is_critical(self) -> bool:
        """Whether the database is about to fail too."""
        return self.free < min(CRITICAL, self.reserve // 2)


def space(folder: Path | str | None = None) -> Space:
    """Of the disk that holds the folder, or would hold it. By default, the data folder's."""
    path = Path(folder or settings.DATA_DIR).absolute()
    usage = shutil.disk_usage(next(each for each in (path, *path.parents) if each.exists()))
    return Space(usage.free, min(RESERVE, usage.total // 10))


def require_space(size: int = 0, folder: Path | str | None = None) -> None:
    """Raise `DiskFull` unless `size` more bytes leave the reserve free."""
    if space(folder).available < size:
        raise DiskFull


def is_full_error(error: BaseException | None) -> bool:
    """Whether the system, SQLite or PostgreSQL refused a write for lack of space."""
    if isinstance(error, OperationalError):
        cause = error.__cause__
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
        return code in ("SQLITE_FULL", "53100")
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


class GuardedFile(io.BufferedRandom):
    """An open file in `folder` whose `write` raises `DiskFull` before it uses up the reserve."""

    def __init__(self, descriptor: int, folder: Path | str) -> None:
        super().__init__(io.FileIO(descriptor, "r+"))
        self._folder, self._unchecked = folder, 0

    def write(self, data: Any) -> int:
        self._unchecked += len(data)
        if self._unchecked >= CHECK_EVERY:
            require_space(len(data), self._folder)
            self._unchecked = 0
        return super().write(data)


def temporary_file() -> IO[bytes]:
    """Like `tempfile.TemporaryFile()`, for content of unknown size."""
    with tempfile.TemporaryFile() as file:
        return GuardedFile(os.dup(file.fileno()), tempfile.gettempdir())
