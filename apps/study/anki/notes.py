"""A card as an Anki note: HTML fields, MathJax formulas, tags without spaces."""

import re
from dataclasses import dataclass, field
from html import escape

from apps.study.cards import cloze
from apps.study.cards.text import MEDIA, as_html
from apps.study.models import Card
from apps.study.reviews.schedule import Memory

# Stand-ins for a gap's punctuation while the rest is escaped; a card holds no control character.
_OPEN, _HINT, _CLOSE = "\x01", "\x02", "\x03"
_GAP_MARKS = str.maketrans({_OPEN: "{{c1::", _HINT: "::", _CLOSE: "}}"})
_IN_GAP = re.compile(f"{_OPEN}[^{_CLOSE}]*")


@dataclass(frozen=True)
class Note:
    guid: str
    is_cloze: bool
    fields: tuple[str, str]
    tags: tuple[str, ...]
    modified: int  # Anki replaces a note only with a later one
    memory: Memory = field(default_factory=Memory)
    paused: bool = False


def note_for(card: Card) -> Note:
    draft, modified = card.draft, int(card.edited_at.timestamp())
    # Anki refuses to change a note's type on import, so the type is part of the identity.
    guid = f"peldano-{'cloze' if draft.is_cloze else 'basic'}-{card.guid.hex}"
    front = _with_gaps(draft.front) if draft.is_cloze else _html(draft.front)
    back = "<br><br>".join(_html(side) for side in (draft.back, draft.extra) if side)
    tags = tuple("_".join(tag.split()) for tag in draft.tags)
    paused = card.status == Card.Status.SUSPENDED
    return Note(guid, draft.is_cloze, (front, back), tags, modified, card.memory, paused)


def _html(text: str) -> str:
    return MEDIA.sub(_picture, as_html(text, _mathjax))


def _picture(media: re.Match[str]) -> str:
    """Sounds are spelled as in Anki already."""
    name = media["picture"]
    return f'<img src="{name}">' if name and not set(name) & set('"<>:/') else media[0]


def _mathjax(latex: str, display: bool) -> str:
    latex = escape(" ".join(latex.split()), quote=False)
    # "}}" would close the gap around the formula; TeX ignores the space.
    latex = re.sub(r"\}(?=[}\x03])", "} ", latex)
    return rf"\[{latex}\]" if display else rf"\({latex}\)"


def _with_gaps(text: str) -> str:
    def stand_in(gap: cloze.Gap) -> str:
        return _OPEN + gap.answer + (_HINT + gap.hint if gap.hint else "") + _CLOSE

    def inert(gap: re.Match[str]) -> str:
        return re.sub(r"\}(?=\}|$)|:(?=[:\x02])", lambda mark: f"&#{ord(mark[0])};", gap[0])

    return _IN_GAP.sub(inert, _html(cloze.rewritten(text, stand_in))).translate(_GAP_MARKS)
