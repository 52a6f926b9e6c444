"""Secrets that are generated once and kept in the data folder."""

import base64
import os
from pathlib import Path

from filelock import FileLock


def kept_secret(path: Path) -> str:
    """The secret in this file, made at mode 0600 if it is new. It is also a valid Fernet key."""
    if not path.exists():
        with FileLock(path.parent / "run" / "secrets.lock"):
            if not path.exists():
                write_secret(path, new_secret())
    return path.read_text(encoding="ascii").strip()


def new_secret() -> str:
    return base64.urlsafe_b64encode(os.urandom(32)).decode()


def write_secret(path: Path, secret: str) -> None:
    """Replace the file in one step, so that no reader ever sees half a secret."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(secret + "\n", encoding="ascii")
    draft.replace(path)
