"""A photo or sketch in a message. What is stored is a fresh JPEG, with no location in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models.fields.files import FieldFile

from apps.core.errors import AppError
from apps.providers.capabilities import can_see
from apps.providers.types import Route
from apps.sessions.labels import CANNOT_SEE
from apps.sessions.models import Message, picture_path
from apps.vision.intake import as_jpeg, read_image

MAX_SIDE = 1600


@contextmanager
def stored(file: IO[bytes] | None) -> Iterator[str]:
    """The picture's name in the storage. It is deleted again if no message has taken it."""
    if file is None:
        yield ""
        return
    jpeg, _size = as_jpeg(read_image(file, MAX_SIDE), MAX_SIDE)
    name = default_storage.save(picture_path(None, ""), ContentFile(jpeg))
    latest = Message.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    try:
        yield name
    finally:
        if not Message.objects.filter(pk__gt=latest, picture=name).exists():
            default_storage.delete(name)


def read(picture: FieldFile) -> bytes:
    with picture.open("rb") as file:
        return file.read()


def seeing(routes: Sequence[Route]) -> list[Route]:
    if able := [route for route in routes if can_see(route)]:
        return able
    raise AppError("no_pictures", str(CANNOT_SEE))
