"""Static files have a version in their address, so that a browser may keep them for good.

The version is one for all files and is a folder of the path. A relative address in a module or a
stylesheet therefore carries it too, and no file needs rewriting.
"""

import hashlib
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage


@cache
def files() -> dict[str, Path]:
    """Every static file of the site and its apps, by its name in an address."""
    found: dict[str, Path] = {}
    for finder in finders.get_finders():
        for name, storage in finder.list([]):
            found.setdefault(Path(name).as_posix(), Path(storage.path(name)))
    return found


@cache
def version() -> str:
    """From the content alone, so that every server of a site has the same."""
    digest = hashlib.sha256()
    for name, path in sorted(files().items()):
        with path.open("rb") as file:
            digest.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
    return f"v-{digest.hexdigest()[:10]}"


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name if settings.DEBUG else f"{version()}/{name}")
