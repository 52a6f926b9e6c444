"""The vocabulary of a chat's analysis as cards, with no model call."""

from contextlib import suppress
from typing import Any

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.projects.models import Project
from apps.study.cards.collection import add_new, new_card
from apps.study.cards.draft import MAX_TAG_LENGTH, MAX_TAGS, Draft, checked
from apps.study.cards.incoming import Imported
from apps.study.models import Card
from apps.transcripts.models import Analysis, Conversation


def vocabulary_of(conversation: Conversation) -> list[dict[str, Any]]:
    """The words that have a translation, and so can be asked."""
    analyses = Analysis.objects.filter(conversation=conversation)
    entries = analyses.values_list("vocabulary", flat=True).first() or []
    return [entry for entry in entries if entry.get("word") and entry.get("translation")]


def add_vocabulary(project: Project, conversation: Conversation, both_ways: bool) -> Imported:
    entries = vocabulary_of(conversation)
    if not entries:
        raise AppError("no_vocabulary", _("This chat has no vocabulary. Analyse it first."))
    sides = [("word", "translation"), ("translation", "word")][: 1 + both_ways]
    drafts: list[Draft] = []
    for front, back in sides:  # one direction after the other, so that no word follows its twin
        for entry in entries:
            extra = "\n".join(filter(None, [entry.get("phonetic"), entry.get("example")]))
            tags = tuple(tag[:MAX_TAG_LENGTH] for tag in (entry.get("tags") or [])[:MAX_TAGS])
            with suppress(AppError):
                drafts += checked(Draft(entry[front], entry[back], extra, tags))
    source = {"origin": Card.Origin.VOCABULARY, "source_url": conversation.get_absolute_url()}
    added = len(add_new(project, [new_card(project, draft, **source) for draft in drafts]))
    return Imported(added, len(drafts) - added)
