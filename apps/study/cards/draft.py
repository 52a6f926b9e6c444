"""A card before it is stored: what makes it valid, and when two ask the same thing."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.study.cards import cloze
from apps.study.cards.text import media_names, without_markup, without_media

MAX_SIDE_LENGTH = 2000
MAX_NOTE_LENGTH = 20_000
MAX_TAG_LENGTH = 200
MAX_TAGS = 100
MAX_GAPS = 20
# Anki separates fields with a control character, and a database refuses NUL and surrogates.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_WORD = re.compile(r"\w+|[^\w\s.,;:!?¿¡\"'“”„«»()\[\]…]")
_SAME_QUESTION = 0.7


@dataclass(frozen=True)
class Draft:
    front: str
    back: str = ""
    extra: str = ""  # shown with the answer, never graded
    tags: tuple[str, ...] = ()

    @property
    def is_cloze(self) -> bool:
        return cloze.has_opening(self.front)

    @property
    def question(self) -> str:
        return cloze.hidden(self.front) if self.is_cloze else self.front

    @property
    def answer(self) -> str:
        return cloze.answer(self.front) if self.is_cloze else self.back

    @property
    def typed_answer(self) -> str:
        """What a typed answer is graded against. Empty if the answer is a picture or a sound."""
        return without_media(self.answer)

    @property
    def media(self) -> set[str]:
        return media_names(f"{self.front}\n{self.back}\n{self.extra}")

    @property
    def keys(self) -> tuple[str, str]:
        """Equal for cards that differ only in case, spacing or closing punctuation."""
        return key_of(self.question), key_of(self.answer)


def checked(draft: Draft) -> list[Draft]:
    """The cards that this draft stands for: one, or one for each gap number."""
    front, back, extra = tidy(draft.front), tidy(draft.back), tidy(draft.extra)
    draft = Draft(front, back, extra, _tags(draft.tags))
    if draft.is_cloze:
        draft = replace(draft, back="", extra=f"{back}\n{extra}".strip())
    if problem := _problem(draft):
        raise AppError("invalid_card", problem)
    if not draft.is_cloze:
        return [draft]
    return [replace(draft, front=text) for text in cloze.one_per_number(front)]


def _problem(draft: Draft) -> str:
    if not draft.front:
        return _("The card has no question. Write one on its front.")
    if len(draft.extra) > MAX_NOTE_LENGTH:
        return _("A card's note holds at most %(most)s characters.") % {"most": MAX_NOTE_LENGTH}
    if max(len(draft.front), len(draft.back)) > MAX_SIDE_LENGTH:
        return _("A side of a card holds at most %(most)s characters. Split it into two cards.") % {
            "most": MAX_SIDE_LENGTH
        }
    if draft.is_cloze and not cloze.is_well_formed(draft.front):
        return _("A gap is empty, not closed or inside another. Write it as {{c1::answer}}.")
    if draft.is_cloze and len(list(cloze.gaps(draft.front))) > MAX_GAPS:
        return _("A card holds at most %(most)s gaps. Split it into two cards.") % {
            "most": MAX_GAPS
        }
    if not draft.answer:
        return _("The card has no answer. Write one, or mark a gap as {{c1::answer}}.")
    if len(draft.tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in draft.tags):
        return _("Use at most %(most)s tags of up to %(length)s characters each.") % {
            "most": MAX_TAGS,
            "length": MAX_TAG_LENGTH,
        }
    return ""


def tidy(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _CONTROL.sub("", text)).strip()


def _tags(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(tidy(tag).split()) for tag in tags))))


def split_tags(text: str) -> tuple[str, ...]:
    return tuple(text.replace(";", ",").split(",")) if text else ()


def key_of(text: str) -> str:
    plain = " ".join(without_markup(text).casefold().split()).strip("¿¡?.: ")
    return hashlib.blake2b(plain.encode(), digest_size=12).hexdigest()


def words(text: str) -> list[str]:
    return _WORD.findall(without_markup(text).casefold())


def asks_the_same(one: str, other: str) -> bool:
    """Whether two questions that have the same answer are one question reworded."""
    ours, theirs = set(words(one)), set(words(other))
    return len(ours & theirs) >= _SAME_QUESTION * max(len(ours), len(theirs))


def gives_away(question: str, answer: str) -> bool:
    """Whether the answer stands in the question. A lone number or short word may, by chance."""
    wanted = " ".join(words(answer))
    return len(wanted) > 3 and f" {wanted} " in f" {' '.join(words(question))} "
