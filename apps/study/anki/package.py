"""The cards of an Anki package, a batch at a time."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from typing import IO

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.study.anki import database, occlusion, schedule
from apps.study.anki.archive import Archive, refusing_damage
from apps.study.anki.database import AnkiCard, Database
from apps.study.anki.decks import subtopic_titles
from apps.study.anki.html import as_text
from apps.study.anki.templates import draft_of, fields_in
from apps.study.cards.draft import MAX_TAG_LENGTH, MAX_TAGS, Draft, checked, tidy
from apps.study.cards.incoming import Entry, Problem, some_of
from apps.study.cards.media import content_type, safe_name
from apps.study.cards.text import media_names

_GUIDS = uuid.UUID("6f1d0b0e-5a53-4c0b-9d55-0c6f4f8f7a21")  # changing it would duplicate cards
_OWN_GUID = re.compile(r"peldano-(?:basic|cloze)-([0-9a-f]{32})")
_SUSPENDED = -1


@contextmanager
def open_package(file: IO[bytes], zone: tzinfo) -> Iterator["Package"]:
    with ExitStack() as stack:
        with refusing_damage():
            archive = Archive(file)
            package = Package(archive, stack.enter_context(database.opened(archive)), zone)
        yield package


class Package:
    def __init__(self, archive: Archive, collection: Database, zone: tzinfo) -> None:
        self._archive, self._collection, self._zone = archive, collection, zone
        self._types, self._decks = collection.note_types(), collection.decks()
        self._subtopics = subtopic_titles(self._decks)
        self._day_0 = schedule.first_day(*collection.created(), zone)
        self._now = timezone.now()
        self._masks: dict[str, tuple[str, str, int]] = {}  # picture, shapes, number
        self._shown = {
            key: fields_in(side for _name, *sides in kind.templates.values() for side in sides)
            for key, kind in self._types.items()
        }
        self._position = 0
        self.card_ids = collection.card_ids()
        self.problems: list[Problem] = []
        self._cards_with_cut_tags = 0
        self._unshown_fields: set[str] = set()

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        """A card that cannot be read is named in `problems`."""
        found = []
        with refusing_damage():
            reviews = self._collection.reviews(ids)
            for card in self._collection.cards(ids):
                self._position += 1
                try:
                    with refusing_damage():
                        found.append(self._entry(card, reviews.get(card.id, [])))
                except AppError as error:
                    start = as_text(str(card.fields)[:400].replace("\x1f", " / "))[:60].rstrip(" /")
                    start = "".join(sign if sign.isprintable() else " " for sign in start)
                    self.problems.append(Problem(self._position, f"“{start}”: {error.detail}"))
        return found

    def notices(self) -> Iterator[str]:
        if self._unshown_fields:
            notice = _("No card shows these fields, so they were left out: %(names)s.")
            yield notice % {"names": tidy(some_of(sorted(self._unshown_fields)))}
        if self._cards_with_cut_tags:
            notice = _("Cards whose tags were too many or too long, and were cut: %(count)s.")
            yield notice % {"count": self._cards_with_cut_tags}

    def media(self, name: str) -> bytes | None:
        if name not in self._masks:
            return self._archive.media(name) if content_type(name) else None
        picture, shapes, number = self._masks[name]
        content = self._archive.media(picture)
        return content and occlusion.masked(content, shapes, number)

    def _entry(self, card: AnkiCard, reviews: list[tuple[int, int, int]]) -> Entry:
        guid = uuid.uuid5(_GUIDS, f"{card.guid}/{card.ordinal}")
        edited_at = min(datetime.fromtimestamp(card.modified, UTC), self._now)
        draft, subtopic = self._draft(card, guid), self._subtopics.get(card.deck, "")
        if (own := _OWN_GUID.fullmatch(card.guid)) and card.ordinal == 0:
            # Exported from here. Unless it was edited since, it must not count as the later one.
            guid, edited_at = uuid.UUID(own[1]), edited_at - datetime.resolution
            if not draft.is_cloze:
                back, _blank_line, note = draft.back.partition("\n\n")
                draft = replace(draft, back=back, extra=f"{draft.extra}\n{note}")
        draft, *_others = checked(replace(draft, tags=self._tags(card)))
        history = schedule.history_of(reviews)
        memory = schedule.memory_of(card, history, self._day_0, self._zone)
        return Entry(draft, subtopic, guid, edited_at, card.queue == _SUSPENDED, memory, history)

    def _draft(self, card: AnkiCard, guid: uuid.UUID) -> Draft:
        kind, values = self._types[card.note_type], card.fields.split("\x1f")
        gap = card.ordinal + 1 if kind.is_cloze else 0
        if gap and occlusion.MARK in values[0]:
            return self._occluded(values, gap, guid)
        name, question, answer = kind.templates[0 if gap else card.ordinal]
        deck = self._decks.get(card.deck, [""])
        own = dict(zip(kind.fields, values, strict=False))
        self._unshown_fields.update(filter(own.get, own.keys() - self._shown[card.note_type]))
        # No `Tags` or `Deck`: they would be part of every question, and are shown apart here.
        fields = {"Card": name, "Type": kind.name, "Subdeck": deck[-1], f"c{gap}": "1"}
        return draft_of(question, answer, fields | own, gap)

    def _occluded(self, values: list[str], gap: int, guid: uuid.UUID) -> Draft:
        shapes, image, header, *notes = values
        picture = min(media_names(as_text(image)))
        name = safe_name(f"masked-{guid.hex[:16]}.jpg")
        self._masks[name] = (picture, shapes, gap)
        return Draft(
            f"{as_text(header)}\n![]({name})", f"![]({picture})", as_text("<p>".join(notes))
        )

    def _tags(self, card: AnkiCard) -> tuple[str, ...]:
        given = card.tags.split()
        tags = [tag[:MAX_TAG_LENGTH] for tag in given[:MAX_TAGS]]
        self._cards_with_cut_tags += tags != given
        return tuple(tags)
