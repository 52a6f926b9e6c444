"""The zip around an Anki package, unpacked within limits."""

import io
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import IO

import zstandard
from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.core.limits import GB, MB
from apps.study.anki import protobuf
from apps.study.cards.media import safe_name

MAX_MEDIA_BYTES = 20 * MB  # of one file
MAX_MEDIA_FILES = 200_000
MAX_UNPACKED_BYTES = 2 * GB
# A small package unpacks to at most this, plus so many times its size.
UNPACKED_ALLOWANCE, MAX_RATIO = 64 * MB, 30
# Newest first: beside a newer one, `collection.anki2` only holds a card that says to update Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, RuntimeError)
_BAD_VALUE = (LookupError, ValueError, TypeError, AttributeError, OverflowError)


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Any part of a package may be missing or hold a value of any type."""
    try:
        yield
    except (*_BAD_ZIP, *_BAD_VALUE, sqlite3.Error) as error:
        detail = _("This Anki package is damaged or incomplete. Export it from Anki again.")
        raise AppError("bad_package", detail) from error


def too_big() -> TooLarge:
    detail = _("This package holds too much to import at once. Export its decks one by one.")
    return TooLarge("package_too_large", detail)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, io.SEEK_END)
        self._allowed = min(MAX_UNPACKED_BYTES, UNPACKED_ALLOWANCE + MAX_RATIO * size)
        self._zip = zipfile.ZipFile(file)
        self._names = set(self._zip.namelist())
        self._collection = next((name for name in _COLLECTIONS if name in self._names), "")
        self._is_zstd = self._collection == _COLLECTIONS[0]
        if not self._collection:
            detail = _("This is not an Anki package. Save a spreadsheet as “CSV UTF-8” first.")
            raise AppError("bad_package", detail)

    @property
    def file_count(self) -> int:
        return len(self._names)

    def unpack_collection(self, target: IO[bytes], limit: int) -> bool:
        """False if it is over the limit."""
        return self._unpack(self._collection, target, limit)

    def media(self, name: str) -> bytes | None:
        """The file with this safe name, or none if it is missing, damaged or too large."""
        entry, content = self._media_entries.get(name), io.BytesIO()
        try:
            if entry in self._names and self._unpack(entry, content, MAX_MEDIA_BYTES):
                return content.getvalue() or None
        except _BAD_ZIP:
            pass
        return None

    @cached_property
    def _media_entries(self) -> dict[str, str]:
        if "media" not in self._names:
            return {}
        listing = io.BytesIO()
        with refusing_damage():
            if not self._unpack("media", listing, MAX_MEDIA_BYTES):
                raise too_big()
            if not self._is_zstd:
                names = json.loads(listing.getvalue() or "{}")
                return {safe_name(name): entry for entry, name in names.items()}
            listed = islice(protobuf.fields(listing.getvalue()), MAX_MEDIA_FILES)
            files = (dict(protobuf.fields(each)) for _number, each in listed)
            return {safe_name(file[1].decode()): str(entry) for entry, file in enumerate(files)}

    def _unpack(self, name: str, target: IO[bytes], limit: int) -> bool:
        """False if it is over the limit. The sizes that the zip declares are not trusted."""
        if self._zip.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile(name)  # the other methods cannot be unpacked bit by bit
        with self._zip.open(name) as packed:
            source = zstandard.ZstdDecompressor().stream_reader(packed) if self._is_zstd else packed
            while chunk := source.read(MB):
                limit -= len(chunk)
                self._allowed -= len(chunk)
                if self._allowed < 0:
                    raise too_big()
                if limit < 0:
                    return False
                target.write(chunk)
        return True
