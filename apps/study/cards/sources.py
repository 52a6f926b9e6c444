"""Sessions, chats and materials as one thing: rows of text, each with a link back to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404

from apps.accounts.models import User
from apps.materials.models import Material
from apps.projects.models import Project
from apps.sessions.access import is_confidential
from apps.sessions.models import Session, Turn
from apps.transcripts.models import Conversation

KINDS: dict[str, Any] = {"session": Session, "conversation": Conversation, "material": Material}
PART_LENGTH = 12_000
_OVERHEAD = 40  # what a piece costs in the prompt besides its text


class Span(NamedTuple):
    row: int
    start: int
    end: int


@dataclass(frozen=True)
class Piece:
    label: str  # who said it, or its heading
    text: str
    url: str
    subtopic: str = ""
    method: str = ""


@dataclass(frozen=True)
class Source:
    kind: str
    item: Any

    @property
    def title(self) -> str:
        if self.kind == "session":
            return str(self.item.subtopic or "") or self.item.project.topic
        return str(self.item)

    def is_personal_in(self, project: Project) -> bool:
        """Whether somebody who may read this project's work may still not read this."""
        if self.kind == "conversation" or self.item.project_id != project.pk:
            return True
        return self.kind == "session" and is_confidential(self.item)

    def parts(self) -> list[list[Span]]:
        lengths = self._rows.values_list("pk", Length(self._text))
        return list(cut(lengths))

    def pieces(self, spans: list[Span]) -> list[Piece]:
        rows = self._rows.in_bulk([span.row for span in spans])
        lessons = self._lessons(list(rows)) if self.kind == "session" else {}
        return [
            Piece(
                row.heading if self.kind == "material" else row.role,
                getattr(row, self._text)[span.start : span.end],
                self._link(row),
                *lessons.get(row.pk, ()),
            )
            for span in spans
            if (row := rows.get(span.row))
        ]

    @property
    def _rows(self) -> QuerySet[Any]:
        if self.kind == "session":
            return self.item.messages.order_by("pk")
        return (self.item.passages if self.kind == "material" else self.item.messages).all()

    @property
    def _text(self) -> str:
        return "content" if self.kind == "session" else "text"

    def _link(self, row: Any) -> str:
        if self.kind == "session":
            return f"{self.item.get_absolute_url()}#m{row.pk}"
        return row.get_absolute_url()

    def _lessons(self, message_ids: list[int]) -> dict[int, tuple[str, str]]:
        """The subtopic and the method under which each message was written."""
        lessons = {}
        for field in ("user_message", "assistant_message"):
            turns = Turn.objects.filter(**{f"{field}__in": message_ids})
            for turn in turns.select_related("subtopic"):
                lessons[getattr(turn, f"{field}_id")] = (str(turn.subtopic or ""), turn.method)
        return lessons


def source_of(user: User, kind: str, pk: int) -> Source:
    return Source(kind, get_object_or_404(KINDS[kind].objects.of(user), pk=pk))


def cut(lengths: Iterable[tuple[int, int]]) -> Iterator[list[Span]]:
    """Every character of every row, in order, in parts that fit one call."""
    part: list[Span] = []
    room = PART_LENGTH
    for row, length in lengths:
        for start in range(0, length, PART_LENGTH):
            span = Span(row, start, min(length, start + PART_LENGTH))
            if part and span.end - start > room:
                yield part
                part, room = [], PART_LENGTH
            part.append(span)
            room -= span.end - start + _OVERHEAD
    if part:
        yield part
