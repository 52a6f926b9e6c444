"""An event's photos. What is stored is a fresh JPEG, so no location or camera data is kept."""

from datetime import timedelta
from typing import IO, TYPE_CHECKING, Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.http import FileResponse, Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.invitations.choices import Section
from apps.invitations.models import Event, Photo
from apps.invitations.studio.versions import lock_event
from apps.jobs.signals import housekeeping
from apps.vision.intake import MAX_SIDE_LENGTH, as_jpeg, read_image

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PHOTOS = 12
_SIDE_FOR_GUESTS = 1280
_KEPT_FOR_A_RETRY = timedelta(days=1)


def add_photo(event: Event, file: IO[bytes], use: str) -> Photo:
    """A new cover replaces the old one. The first photo of a gallery switches that section on."""
    jpeg, size = as_jpeg(read_image(file, _SIDE_FOR_GUESTS), _SIDE_FOR_GUESTS)
    with transaction.atomic():
        event = lock_event(event.pk)
        others = event.photos.filter(use=use)
        if use == Photo.Use.COVER:
            others.delete()
        elif (count := others.count()) >= MAX_PHOTOS:
            detail = _("A gallery holds %(count)d photos. Remove one to add another.")
            raise AppError("too_many_photos", detail % {"count": MAX_PHOTOS})
        elif not count and Section.GALLERY not in event.sections:
            event.sections.append(Section.GALLERY)
            event.save(update_fields=["sections"])
        photo = _photo(event, use, jpeg, size)
        photo.save()
        return photo


def move_focus(photo: Photo, **focus: int) -> None:
    Photo.objects.filter(pk=photo.pk).update(**focus)
    for name, percent in focus.items():
        setattr(photo, name, percent)


def unsaved_design(event: Event, image: "Image") -> Photo:
    return _photo(event, Photo.Use.DESIGN, *as_jpeg(image, MAX_SIDE_LENGTH))


def served(photo: Photo) -> FileResponse:
    try:
        file = photo.file.open("rb")
    except FileNotFoundError:
        raise Http404 from None
    headers = {"Cache-Control": "private, max-age=86400"}
    return FileResponse(file, content_type="image/jpeg", headers=headers)


def _photo(event: Event, use: str, jpeg: bytes, size: tuple[int, int]) -> Photo:
    file = ContentFile(jpeg, "photo.jpg")
    return Photo(event=event, use=use, file=file, width=size[0], height=size[1])


@receiver(post_delete, sender=Photo)
def _delete_file(instance: Photo, **signal: Any) -> None:
    transaction.on_commit(lambda: instance.file.delete(save=False))


@receiver(housekeeping)
def _forget_designs_of_failed_jobs(**signal: Any) -> None:
    before = timezone.now() - _KEPT_FOR_A_RETRY
    Photo.objects.filter(use=Photo.Use.DESIGN, created_at__lt=before).delete()
