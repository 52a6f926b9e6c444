"""A project's accepted cards as a download for Anki."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from apps.core.downloads import download, file_name
from apps.core.errors import AppError
from apps.projects.models import Project
from apps.study.anki.files import package, text_file
from apps.study.anki.notes import note_for
from apps.study.models import Card


def export_cards(project: Project, extension: str) -> HttpResponse:
    """`extension` is "apkg" or "txt"."""
    cards = project.cards.filter(status__in=[Card.Status.ACTIVE, Card.Status.SUSPENDED])
    if not cards.exists():
        raise AppError("no_cards", _("There are no cards to export. Add or accept some first."))
    notes = (
        note_for(card.draft, card.guid.hex, int(card.edited_at.timestamp()))
        for card in cards.order_by("pk").iterator()
    )
    deck = "Peldaño::" + " ".join(project.topic.replace("::", ":").split())
    name = file_name(project.topic, extension)
    if extension == "apkg":
        return download(package(deck, notes), name, "application/octet-stream")
    return download(text_file(deck, notes), name, "text/plain; charset=utf-8")
