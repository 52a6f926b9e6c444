"""Downloading one large file from Hugging Face.

`hf_hub_download` throws a partial file away, and 2.5 GB is too much to start again.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from apps.core import disk
from apps.core.errors import AppError
from apps.providers.local.files import size_in_words

Progress = Callable[[int, int], None]  # bytes so far, bytes in all; it may raise to stop
PIECE = 1024 * 1024
ATTEMPTS = 3  # in a row that bring nothing new


def download(repository: str, filename: str, target: Path, progress: Progress) -> None:
    """Go on from what an earlier try left. `target` appears only when it is whole."""
    import huggingface_hub as hub

    url = hub.hf_hub_url(repository, filename)
    remote = hub.get_hf_file_metadata(url, timeout=20)
    # Named for the version, so that the halves of two versions are never joined.
    version = hashlib.sha256(str(remote.etag).encode()).hexdigest()[:12]
    part = target.with_name(f"{target.name}.{version}.part")
    for stale in set(target.parent.glob(f"{target.name}.*.part")) - {part}:
        stale.unlink()
    part.touch()
    _check_room(target.parent, remote.size - part.stat().st_size)
    _fill(part, url, remote.size, progress)
    if not _is_intact(part, remote.size, remote.etag):
        part.unlink()
        raise AppError("download_damaged", _("The download arrived damaged. Start it again."))
    part.replace(target)


def _fill(part: Path, url: str, size: int, progress: Progress) -> None:
    import httpx2

    failures = 0
    while (before := part.stat().st_size) < size:
        progress(before, size)
        with suppress(httpx2.TransportError):
            _append(part, url, size, progress)
        failures = 0 if part.stat().st_size > before else failures + 1
        if failures == ATTEMPTS:
            raise ConnectionError


def _append(part: Path, url: str, size: int, progress: Progress) -> None:
    import huggingface_hub as hub

    headers = {"Range": f"bytes={part.stat().st_size}-", "Accept-Encoding": "identity"}
    with hub.get_session().stream("GET", url, headers=headers, timeout=30) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == 206 else "wb") as file:
            for piece in response.iter_bytes(PIECE):
                file.write(piece)
                progress(file.tell(), size)


def _is_intact(part: Path, size: int, etag: str) -> bool:
    """A large file's ETag is its SHA-256."""
    with part.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return part.stat().st_size == size and (len(etag) != len(digest) or etag == digest)


def _check_room(folder: Path, needed: int) -> None:
    free = max(0, disk.space(folder).available)
    if free < needed:
        detail = _("The model needs %(needed)s, and the disk has %(free)s free. Make some room.")
        sizes = {"needed": size_in_words(needed), "free": size_in_words(free)}
        raise AppError("disk_full", detail % sizes)
