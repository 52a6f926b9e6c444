"""Writing the zip. An app takes part by having `personal_data(user)` in its `personal.py`."""

import json
import shutil
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models.fields.files import FieldFile
from django.utils.module_loading import module_has_submodule

from apps.accounts.models import User

Source = Callable[[User], Iterator[tuple[str, object]]]


def sources() -> dict[str, Source]:
    return {
        app.name: import_module(f"{app.name}.personal").personal_data
        for app in apps.get_app_configs()
        if module_has_submodule(app.module, "personal")
    }


def write_archive(user: User, file: IO[bytes], progress: Callable[[int, int], None]) -> None:
    found, missing = sources(), []
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for done, source in enumerate(found.values()):
            progress(done, len(found))
            for path, content in source(user):
                try:
                    _write(archive, path, content)
                except FileNotFoundError:  # one lost file must not withhold all the rest
                    missing.append(path)
        if missing:
            _write(archive, "missing-files.json", missing)


def _write(archive: ZipFile, path: str, content: object) -> None:
    if isinstance(content, FieldFile):
        if content:
            with content.open("rb"), archive.open(path, "w", force_zip64=True) as entry:
                shutil.copyfileobj(content, entry)
    elif isinstance(content, Iterator):  # a list too long to hold in memory
        with archive.open(path, "w", force_zip64=True) as entry:
            entry.write(b"[")
            for position, item in enumerate(content):
                entry.write((b",\n" if position else b"") + _json(item))
            entry.write(b"]")
    else:
        archive.writestr(path, _json(content))


def _json(content: object) -> bytes:
    text = json.dumps(content, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    return text.encode(errors="backslashreplace")
