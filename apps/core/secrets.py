"""Secrets that are generated once and kept in the data folder."""

import base64
import os
from pathlib import Path

from filelock import FileLock


def kept_secret(path: Path, size: int = 32) -> str:
    """The secret in this file, made at mode 0600 if it is new. One of 32 bytes is a Fernet key."""
    if not path.exists():
        with FileLock(path.parent / "run" / "secrets.lock"):
            if not path.exists():
                write_secret(path, new_secret(size))
    return path.read_text(encoding="utf-8", errors="replace").strip()


def new_secret(size: int = 32) -> str:
    return base64.urlsafe_b64encode(os.urandom(size)).decode()


def write_secret(path: Path, secret: str) -> None:
    """Replace the file in one step, so that no reader ever sees half a secret."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(secret + "\n")
        file.flush()
        os.fsync(file.fileno())  # on disk before anything is encrypted with it
    draft.replace(path)
