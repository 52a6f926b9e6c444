"""Adding cards to a project, changing them, and deciding on suggested ones."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core import case_insensitive
from apps.core.errors import Conflict, Forbidden
from apps.projects.models import Project
from apps.study import record
from apps.study.cards import media
from apps.study.cards.draft import Draft, asks_the_same, checked
from apps.study.cards.models import SEALED
from apps.study.cards.signals import cards_changed
from apps.study.models import Card
from apps.study.subtopics import subtopic_for

_BATCH = 500
_TEXT_FIELDS = ["front", "back", "extra", "tags", "question_key", "answer_key", "subtopic"]
_INHERITED_FIELDS = ["status", "origin", "source_url", "from_personal", "method"]


def new_card(project: Project, draft: Draft, **fields: Any) -> Card:
    card = Card(project=project, owner_id=project.owner_id, **fields)
    card.draft = draft
    return card


def lock(project: Project) -> None:
    """Writers to one project take turns, so that none misses another's duplicate."""
    Project.objects.select_for_update(no_key=True).filter(pk=project.pk).first()


@transaction.atomic
def add_new(project: Project, cards: Sequence[Card]) -> list[Card]:
    """Store those that the project does not have yet."""
    lock(project)
    fresh: dict[tuple[str, str], Card] = {}
    for card in cards:
        fresh.setdefault((card.question_key, card.answer_key), card)
    for start in range(0, len(cards), _BATCH):
        keys = [card.question_key for card in cards[start : start + _BATCH]]
        known = project.cards.filter(question_key__in=keys)
        # The learner's own card takes the place of a suggestion that they had turned down.
        for pk, status, *both in known.values_list("pk", "status", "question_key", "answer_key"):
            if status == Card.Status.REJECTED and _is_own(fresh.get((both[0], both[1]))):
                delete_cards(Card.objects.filter(pk=pk))
            else:
                fresh.pop((both[0], both[1]), None)
    added = Card.objects.bulk_create(fresh.values(), _BATCH)
    if any(card.origin != Card.Origin.MISTAKE for card in added):
        cards_changed.send(Card, project_id=project.pk)
    return added


def _is_own(card: Card | None) -> bool:
    return card is not None and card.origin in (Card.Origin.TYPED, Card.Origin.FILE)


@transaction.atomic
def suggest(project: Project, cards: Sequence[Card]) -> list[Card]:
    """Store a model's cards, except rewordings of any that the project has, or has rejected."""
    lock(project)
    alike = Q(question_key__in=[card.question_key for card in cards])
    alike |= Q(answer_key__in=[card.answer_key for card in cards])
    known, kept = list(project.cards.filter(alike)), []
    for card in cards:
        if not any(_repeats(card, other) for other in known):
            known.append(card)
            kept.append(card)
    return Card.objects.bulk_create(kept)


def _repeats(card: Card, other: Card) -> bool:
    return card.question_key == other.question_key or (
        card.answer_key == other.answer_key
        and (_retells(card, other) or asks_the_same(card.draft.question, other.draft.question))
    )


def _retells(card: Card, other: Card) -> bool:
    """Whether `other` was made from a mistake in the session that `card` is suggested from."""
    session, other_session = (each.source_url.partition("#")[0] for each in (card, other))
    return other.origin == Card.Origin.MISTAKE and session == other_session


@transaction.atomic
def write_card(project: Project, draft: Draft, subtopic: str = "") -> list[Card]:
    """A text with several gap numbers becomes several cards."""
    lock(project)
    filed = subtopic_for(project, subtopic)
    cards = [new_card(project, each, subtopic=filed) for each in checked(draft)]
    if added := add_new(project, cards):
        return added
    raise _duplicate()


@transaction.atomic
def edit_card(card: Card, draft: Draft, subtopic: str) -> Card:
    """The card keeps its schedule and its identity in Anki; a new gap number is a new card.

    Editing a suggested card accepts it.
    """
    require_own(card)
    first, *others = checked(draft)
    lock(card.project)
    before, filed = card.draft, subtopic_for(card.project, subtopic)
    card.draft, card.subtopic, card.seen_at = first, filed, timezone.now()
    twins = card.project.cards.filter(question_key=card.question_key, answer_key=card.answer_key)
    delete_cards(twins.filter(status=Card.Status.REJECTED).exclude(pk=card.pk))
    if twins.exclude(pk=card.pk).exists():
        raise _duplicate()
    # Anki compares whole seconds, and ignores a note that is not later than its own.
    card.edited_at = max(card.seen_at, card.edited_at + timedelta(seconds=1))
    if card.status == Card.Status.CANDIDATE:
        card.status = Card.Status.ACTIVE
    card.save(update_fields=[*_TEXT_FIELDS, "status", "edited_at", "seen_at"])
    record.card_edited(card, first.question != before.question, first.answer != before.answer)
    same = {name: getattr(card, name) for name in _INHERITED_FIELDS}
    add_new(card.project, [new_card(card.project, d, subtopic=filed, **same) for d in others])
    media.delete_unused(card.project_id, before.media - first.media)
    cards_changed.send(Card, project_id=card.project_id)
    return card


def require_own(card: Card) -> None:
    if card.is_shared:
        detail = _("Only your teacher can change or delete this card. You can pause it.")
        raise Forbidden("shared_card", detail)


def delete_card(card: Card) -> None:
    require_own(card)
    delete_cards(Card.objects.filter(pk=card.pk))


@transaction.atomic
def delete_cards(cards: QuerySet[Card]) -> None:
    used, project_ids = media.used_by(cards), _projects_of(cards)
    record.forget_cards(cards)
    cards.delete()
    for project_id, names in used.items():
        media.delete_unused(project_id, names)
    for project_id in project_ids:
        cards_changed.send(Card, project_id=project_id)


def _projects_of(cards: QuerySet[Card]) -> set[int]:
    return set(cards.exclude(origin=Card.Origin.SHARED).values_list("project", flat=True))


def _duplicate() -> Conflict:
    return Conflict("duplicate_card", _("This project already has that card."))


def set_status(cards: QuerySet[Card], status: str) -> int:
    """Accept, reject, pause or resume. To judge a suggestion is to read its answer."""
    if status == Card.Status.REJECTED:  # a rejected card may be deleted later
        cards = cards.exclude(origin=Card.Origin.SHARED)
    with transaction.atomic():
        project_ids = _projects_of(cards)
        cards.filter(status=Card.Status.CANDIDATE).update(seen_at=timezone.now())
        changed = cards.update(status=status)
        for project_id in project_ids:
            cards_changed.send(Card, project_id=project_id)
        return changed


def count_by_status(project: Project) -> dict[str, int]:
    counted: Iterable[Any] = project.cards.values_list("status").annotate(Count("pk"))
    return dict.fromkeys(Card.Status.values, 0) | dict(counted)


def search(cards: QuerySet[Card], text: str) -> QuerySet[Card]:
    if not text:
        return cards
    pattern = case_insensitive.containing(text)
    found = Q(subtopic__title__regex=pattern) | Q(tags__regex=pattern)
    found |= Q(tags__icontains=json.dumps(text)[1:-1])  # as SQLite stores it
    found |= Q(front__regex=pattern) & ~(SEALED & Q(back=""))  # a gap holds the answer
    return cards.filter(found | (Q(back__regex=pattern) & ~SEALED))
