"""What the readers of files hand over, and what an import reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.study.cards.draft import Draft
from apps.study.reviews.schedule import Memory

_NAMES_SHOWN = 10


class PastReview(NamedTuple):
    at: datetime
    rating: int
    seconds: int


class Entry(NamedTuple):
    """A card from elsewhere. With a `guid`, it updates the card that has the same one."""

    draft: Draft
    subtopic: str = ""
    guid: UUID | None = None
    edited_at: datetime | None = None
    paused: bool = False
    memory: Memory = Memory()
    history: Sequence[PastReview] = ()


class Problem(NamedTuple):
    row: int
    detail: str

    def __str__(self) -> str:
        return _("Row %(row)s: %(detail)s") % self._asdict()


@dataclass
class Imported:
    added: int = 0
    duplicates: int = 0
    updated: int = 0
    reviews: int = 0
    row_problems: list[Problem] = field(default_factory=list)
    missing_media: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # what else was skipped or assumed

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"row_problems": [each._asdict() for each in self.row_problems]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Imported":
        problems = [Problem(**each) for each in data["row_problems"]]
        return replace(cls(**data), row_problems=problems)


def no_cards(detail: str, problems: Sequence[Problem]) -> AppError:
    return AppError("no_cards", " ".join([detail, *map(str, problems[:1])]))


def some_of(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_NAMES_SHOWN])) + (", …" if items[_NAMES_SHOWN:] else "")
