"""A project's accepted cards as a download for Anki."""

from zoneinfo import ZoneInfo

from django.http import FileResponse, HttpResponseBase
from django.utils.translation import gettext as _

from apps.core import disk
from apps.core.downloads import download, file_name
from apps.core.errors import AppError
from apps.projects.models import Project
from apps.study.anki.decks import EXPORT_DECK
from apps.study.anki.files import text_file, write_package
from apps.study.anki.notes import note_for
from apps.study.cards.media import used_by
from apps.study.cards.models import SEALED
from apps.study.models import Card

_PACKAGE = "application/octet-stream"


def export_cards(project: Project, extension: str) -> HttpResponseBase:
    """`extension` is "apkg" or "txt"."""
    cards = project.cards.filter(status__in=[Card.Status.ACTIVE, Card.Status.SUSPENDED])
    cards = cards.exclude(SEALED)
    if not cards.exists():
        raise AppError("no_cards", _("There are no cards to export. Add or accept some first."))
    notes = map(note_for, cards.order_by("pk").iterator())
    deck = f"{EXPORT_DECK}::" + " ".join(project.topic.replace("::", ":").split())
    name = file_name(project.topic, extension)
    if extension == "txt":
        return download(text_file(deck, notes), name, "text/plain; charset=utf-8")
    used, file = used_by(cards)[project.pk], disk.temporary_file()
    media = [each for each in project.card_media.order_by("pk") if each.name in used]
    write_package(file, deck, notes, media, ZoneInfo(project.owner.timezone))
    file.seek(0)
    if media:  # may be too large for memory; the response closes the file
        return FileResponse(file, as_attachment=True, filename=name, content_type=_PACKAGE)
    with file:
        return download(file.read(), name, _PACKAGE)
