"""A note through one of its card templates: the question, the answer to type, and the rest."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.study.anki.html import as_text
from apps.study.cards.draft import MAX_SIDE_LENGTH, Draft
from apps.study.cards.headings import role_named
from apps.study.cards.text import MEDIA, without_media

Fields = Mapping[str, str]

MAX_HTML_LENGTH = 200_000
# Stand-ins that pass through the HTML: a gap's punctuation, and the two ends of the answer.
_OPEN, _HINT, _CLOSE, _START, _END = "\x01", "\x02", "\x03", "\x04", "\x05"
_GAP_MARKS = str.maketrans({_OPEN: "{{c1::", _HINT: "::", _CLOSE: "}}"})
_UNMARKED = str.maketrans("", "", _START + _END)
_TAG = re.compile(r"\{\{([^{}]*)\}\}")
_CODE = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_GAP_TOKEN = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4})*)::|\}\}|::")
_READING = re.compile(r" ?([^ >\[\]]{1,40})\[(?!sound:)([^\[\]]+)\]")
_READING_AS = {"furigana": r"\1(\2)", "kana": r"\2", "kanji": r"\1"}
_SPECIAL = {"Subdeck", "Type", "Card"}


class Slot(NamedTuple):
    """`{{hint:Example}}` is the field "Example" with the filter "hint"."""

    field: str
    filters: tuple[str, ...]


def draft_of(question: str, answer: str, fields: Fields, gap: int = 0) -> Draft:
    """`gap` is the number that a cloze card hides."""
    asked, told = list(_parts(question, fields)), list(_parts(answer, fields))
    shown = [part for part in asked if not _has(part, "type", "hint", "tts", "cloze-only")]
    spoken = [part for part in asked if _has(part, "tts")]
    front = _text(shown, fields, gap, is_question=True) or _text(spoken, fields, gap)
    hints = [piece for part in asked if _has(part, "hint") for piece in ("<p>", part)]
    told = [part for part in told + hints if not _has(part, "tts", "cloze", "cloze-only")]
    if _OPEN in front:
        return Draft(front.translate(_GAP_MARKS), "", _rest(_text(told, fields), front))
    if gap:
        raise AppError("empty_card", _("Its note no longer has this gap, so it is empty in Anki."))
    if slot := _answer_slot(asked, shown, told, fields):
        at = told.index(slot) if slot in told else len(told)
        told[at : at + 1] = [_START, slot, _END] if slot in told else ["<p>", _START, slot, _END]
    back, extra = _split(_text(told, fields), front)
    return Draft(front, *_typeable(back, extra))


def fields_in(templates: Iterable[str]) -> set[str]:
    tags = (tag for template in templates for tag in _parsed(template)[1::2])
    return {tag.rpartition(":")[2].strip("#^/ ") for tag in tags}


@lru_cache(maxsize=64)
def _parsed(template: str) -> list[str]:
    """Text and tags in turn."""
    return _TAG.split(_CODE.sub("", template))


def _parts(template: str, fields: Fields) -> Iterator[str | Slot]:
    """The text and the filled fields that remain once `{{#…}}` and `{{^…}}` are decided."""
    sections = [True]
    for index, part in enumerate(_parsed(template)):
        tag = part.strip() if index % 2 else ""
        if tag.startswith(("#", "^")):
            sections.append(sections[-1] and _is_filled(fields, tag[1:].strip()) == (tag[0] == "#"))
        elif tag.startswith("/"):
            del sections[max(1, len(sections) - 1) :]
        elif sections[-1] and not index % 2:
            yield part
        elif sections[-1]:
            *filters, name = tag.split(":")
            if fields.get(name.strip()):
                yield Slot(name.strip(), tuple(each.strip().split(" ")[0] for each in filters))


def _is_filled(fields: Fields, name: str) -> bool:
    return bool(re.sub(r"</?(?:br|div) ?/?>", "", fields.get(name, "")).strip())


def _has(part: str | Slot, *filters: str) -> bool:
    return isinstance(part, Slot) and any(each in filters for each in part.filters)


def _text(parts: list[str | Slot], fields: Fields, gap: int = 0, is_question: bool = False) -> str:
    """What a template reveals at a click stays out of the question, and is part of the rest."""
    size = sum(len(part if isinstance(part, str) else fields[part.field]) for part in parts)
    if size > MAX_HTML_LENGTH:
        raise AppError("invalid_card", _("It is too long for a card."))
    html = "".join(part if isinstance(part, str) else _filled(part, fields, gap) for part in parts)
    return as_text(html, keep_bold=True, keep_hidden=not is_question)


def _filled(slot: Slot, fields: Fields, gap: int) -> str:
    html = fields[slot.field]
    for name in reversed(slot.filters):
        if name == "cloze":
            html = _with_gap(html, gap)
        elif name in _READING_AS:
            html = _READING.sub(_READING_AS[name], html)
    return html


def _with_gap(html: str, number: int) -> str:
    """Only this number stays a gap. Gaps may nest, and one may have several numbers."""
    pieces: list[str] = []
    opened: list[bool] = []  # whether each is the one to hide
    hint_from: dict[int, int] = {}  # by depth
    position = 0
    for token in _GAP_TOKEN.finditer(html):
        pieces.append(html[position : token.start()])
        position, depth = token.end(), len(opened)
        if token[1]:
            opened.append(str(number) in token[1].split(",") and not any(opened))
            pieces.append(_OPEN * opened[-1])
        elif token[0] == "}}" and opened:
            start = hint_from.pop(depth, len(pieces))
            pieces[start:] = [*pieces[start:], _CLOSE] if opened.pop() else []
        elif opened and depth not in hint_from:
            hint_from[depth] = len(pieces)
            pieces.append(_HINT)
        else:
            pieces.append(token[0])
    return "".join([*pieces, html[position:]])


def _answer_slot(
    asked: list[str | Slot], shown: list[str | Slot], told: list[str | Slot], fields: Fields
) -> Slot | None:
    """The field that Anki has typed, or is named like an answer, or is the first new one."""
    for part in asked:
        if isinstance(part, Slot) and "type" in part.filters:
            same = (each for each in told if isinstance(each, Slot) and each.field == part.field)
            return next(same, part)
    seen = set(shown)
    new = [p for p in told if isinstance(p, Slot) and p not in seen and p.field not in _SPECIAL]
    if len(new) > 1:
        repeated = {part.field for part in seen if isinstance(part, Slot)}
        new.sort(key=lambda slot: (role_named(slot.field) != "back", slot.field in repeated))
        new = [slot for slot in new if without_media(_text([slot], fields))] or new
    return new[0] if new else None


def _split(text: str, front: str) -> tuple[str, str]:
    """The lines that hold the answer's field, less a label before it, and the other lines."""
    before, found, rest = text.partition(_START)
    if not found:
        return _rest(text, front), ""
    answer, _end, after = rest.partition(_END)
    above, _break, label = before.rpartition("\n")
    tail, _break, below = after.partition("\n")
    if label.rstrip().endswith(":") or label.strip() == front:
        label = ""
    return (label + answer + tail).strip(), _rest(f"{above}\n{below}", front)


def _rest(text: str, front: str) -> str:
    """Without the lines that repeat the question."""
    repeated = set(front.split("\n")) - {"", "```"}
    lines = text.translate(_UNMARKED).split("\n")
    return "\n".join(line for line in lines if line not in repeated).strip()


def _typeable(back: str, extra: str) -> tuple[str, str]:
    """What cannot be typed goes into the note: pictures, sounds, and the end of a long text."""
    moved = ""
    if without_media(back):
        moved, back = " ".join(each[0] for each in MEDIA.finditer(back)), without_media(back)
    if len(back) > MAX_SIDE_LENGTH:
        cut = back.rfind("\n", 1, MAX_SIDE_LENGTH)
        cut = cut if cut > 0 else back.rfind(" ", 1, MAX_SIDE_LENGTH)
        back, moved = back[:cut], f"{back[cut:]}\n{moved}"
    return back, f"{moved.strip()}\n{extra}".strip()
