"""Merging cards from a file or another project into a project. Doing it twice changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any, TypeVar
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from apps.projects.models import Project, Subtopic
from apps.study import record
from apps.study.cards import bulk
from apps.study.cards.collection import delete_cards, lock
from apps.study.cards.draft import Draft
from apps.study.cards.incoming import Entry, Imported
from apps.study.cards.signals import cards_changed
from apps.study.models import Card, Review
from apps.study.subtopics import subtopics_for

T = TypeVar("T")
Keys = tuple[str, str]

BATCH = 500  # cards in one transaction, so that other writers never wait long
_TEXT = ["front", "back", "extra", "tags", "question_key", "answer_key", "subtopic"]
_SOURCE = ["guid", "edited_at", "status", "paused_at_source"]
_MEMORY = ["stability", "difficulty", "reviewed_at", "due_on", "again_at"]


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def merge(
    project: Project, entries: Sequence[Entry], counts: Imported, origin: str = Card.Origin.FILE
) -> None:
    """Store one batch, and add to `counts`. Reviews that it brings are no attempts."""
    keyed = [(entry.draft.keys, entry) for entry in entries]
    with transaction.atomic():
        lock(project)
        batch = _Batch(project, keyed, origin)
        for keys, entry in keyed:
            batch.take(keys, entry)
        batch.save_changes()
        batch.save_new()
        counts.reviews += batch.save_history()
        if (batch.new or batch.changed) and origin != Card.Origin.SHARED:
            cards_changed.send(Card, project_id=project.pk)
    counts.added += len(batch.new)
    counts.updated += len(batch.changed)
    counts.duplicates += len(entries) - len(batch.new) - len(batch.changed)


class _Batch:
    def __init__(self, project: Project, keyed: list[tuple[Keys, Entry]], origin: str) -> None:
        self.project, self.origin, self.now = project, origin, timezone.now()
        self.subtopics = subtopics_for(project, (entry.subtopic for _keys, entry in keyed))
        self.taken = self._taken([keys for keys, _entry in keyed])
        guids = [entry.guid for _keys, entry in keyed if entry.guid]
        self.by_guid = {card.guid: card for card in project.cards.filter(guid__in=guids)}
        others = set(self.taken.values()) - {card.pk for card in self.by_guid.values()}
        self.twins = Card.objects.in_bulk(others) if guids else {}
        self.new: dict[UUID, tuple[Keys, Entry]] = {}
        self.changed: dict[int, Card] = {}
        self.edited: dict[int, Draft] = {}  # as they were before
        self.refiled: dict[Subtopic, list[int]] = defaultdict(list)
        self.histories: dict[int, Entry] = {}

    def _taken(self, wanted: list[Keys]) -> dict[Keys, int | None]:
        """The cards that have these texts. A rejected suggestion makes way."""
        alike = self.project.cards.filter(
            question_key__in={keys[0] for keys in wanted}
        ).values_list("question_key", "answer_key", "pk", "status")
        asked = set(wanted)
        rows = [row for row in alike if row[:2] in asked]
        if rejected := [row[2] for row in rows if row[3] == Card.Status.REJECTED]:
            delete_cards(Card.objects.filter(pk__in=rejected))
        return {row[:2]: row[2] for row in rows if row[3] != Card.Status.REJECTED}

    def take(self, keys: Keys, entry: Entry) -> None:
        if entry.guid in self.by_guid:
            self._update(self.by_guid[entry.guid], keys, entry)
        elif keys not in self.taken:
            self.taken[keys] = None
            self.new.setdefault(entry.guid or uuid4(), (keys, entry))
        elif entry.guid and (twin := self.twins.pop(self.taken[keys] or 0, None)):
            # A card from a text export has a random guid. Its package takes it over.
            if twin.origin == Card.Origin.FILE and (twin.guid.version, entry.guid.version) == (
                4,
                5,
            ):
                twin.guid, twin.edited_at = entry.guid, entry.edited_at or self.now
                self.changed[twin.pk] = twin
                self._update(twin, keys, entry)
            elif twin.due_on is None and not twin.is_shared:
                self._follow_schedule(twin, entry)

    def _update(self, card: Card, keys: Keys, entry: Entry) -> None:
        if card.is_shared and self.origin != Card.Origin.SHARED:  # only the teacher changes it
            return
        if entry.edited_at and entry.edited_at >= card.edited_at:  # the later edit wins
            if entry.draft != card.draft and self.taken.setdefault(keys, card.pk) == card.pk:
                self.edited.setdefault(card.pk, card.draft)
                card.draft, card.edited_at = entry.draft, entry.edited_at
                self.changed[card.pk] = card
            subtopic = self.subtopics[entry.subtopic]
            if subtopic and subtopic.pk != card.subtopic_id:
                card.subtopic = subtopic
                self.refiled[subtopic].append(card.pk)
                self.changed[card.pk] = card
        if entry.paused != card.paused_at_source:
            card.paused_at_source, card.status = entry.paused, _status(entry)
            self.changed[card.pk] = card
        self._follow_schedule(card, entry)

    def _follow_schedule(self, card: Card, entry: Entry) -> None:
        """The side that reviewed it last sets its schedule."""
        if entry.history:
            self.histories[card.pk] = entry
        theirs, ours = entry.memory.reviewed_at, card.reviewed_at
        if theirs and (ours is None or theirs >= ours) and entry.memory != card.memory:
            for name, value in asdict(entry.memory).items():
                setattr(card, name, value)
            card.seen_at = max(card.seen_at, theirs)
            self.changed[card.pk] = card

    def save_changes(self) -> None:
        bulk.update(list(self.changed.values()), [*_TEXT, *_SOURCE, *_MEMORY, "seen_at"])
        for subtopic, ids in self.refiled.items():
            record.cards_refiled(Card.objects.filter(pk__in=ids), self.project, subtopic)
        # Only these hold something that was made from the old text.
        in_use = Q(pk__in=Review.objects.filter(card__in=self.edited, rating=None).values("card"))
        in_use |= Q(new_problems__isnull=False)
        for card in Card.objects.filter(in_use, pk__in=self.edited).distinct():
            old, new = self.edited[card.pk], card.draft
            record.card_edited(card, new.question != old.question, new.answer != old.answer)

    def save_new(self) -> None:
        shared = Card(project=self.project, owner_id=self.project.owner_id, origin=self.origin)
        plain: list[list[Any]] = []
        sourced: list[list[Any]] = []
        for guid, (keys, entry) in self.new.items():
            draft, subtopic = entry.draft, self.subtopics[entry.subtopic]
            row: list[Any] = [draft.front, draft.back, draft.extra, draft.tags, *keys]
            row += [subtopic and subtopic.pk, guid]
            if entry.guid:
                row += [entry.edited_at or self.now, _status(entry).value, entry.paused]
                sourced.append(row + [getattr(entry.memory, name) for name in _MEMORY])
            else:
                plain.append(row)
        bulk.insert(shared, [*_TEXT, "guid"], plain)
        bulk.insert(shared, [*_TEXT, *_SOURCE, *_MEMORY], sourced)

    def save_history(self) -> int:
        known = set(
            Review.objects.filter(card__in=self.histories).values_list("card", "created_at")
        )
        new = {guid: entry for guid, (_keys, entry) in self.new.items() if entry.history}
        ids = self.project.cards.filter(guid__in=new).values_list("pk", "guid")
        histories = self.histories | {pk: new[guid] for pk, guid in ids}
        if not histories:
            return 0
        owner = self.project.owner
        zone = ZoneInfo(owner.timezone)
        filed = dict(Card.objects.filter(pk__in=histories).values_list("pk", "subtopic"))
        rows = [
            (pk, filed[pk], at, at.astimezone(zone).date(), rating, seconds, number == 0)
            for pk, entry in histories.items()
            for number, (at, rating, seconds) in enumerate(entry.history)
            if (pk, at) not in known
        ]
        shared = Review(owner=owner, project=self.project, verdict=Review.Verdict.UNSURE)
        names = ["card", "subtopic", "created_at", "day", "rating", "seconds", "first"]
        bulk.insert(shared, names, rows)
        return len(rows)


def _status(entry: Entry) -> Card.Status:
    return Card.Status.SUSPENDED if entry.paused else Card.Status.ACTIVE
