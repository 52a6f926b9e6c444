"""Joining the characters that TeX draws as two glyphs, one over the other: é, ñ, ≠, ∉."""

import unicodedata
from itertools import chain

from apps.materials.readers.pdf_glyphs import Glyphs

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
) | {"\u20d7": "\u20d7"}
# "6" is the place of the negating stroke in TeX's symbol font, and "7" that of the foot of ↦.
_STROKES = dict.fromkeys("6/\u0338", "\u0338")
_MARKS = _ACCENTS | _STROKES | {"7": ""}
_DOTLESS = str.maketrans("ıȷ", "ij")
_REACH = 150  # PDFium may put a capital's accent anywhere in its line


def join_accents(glyphs: Glyphs) -> None:
    text = glyphs.text
    for index in [index for index, letter in enumerate(text) if letter in _MARKS]:
        mark = text[index]
        if mark in _ACCENTS:
            near = range(max(0, index - _REACH), min(len(text), index + _REACH))
            bases = (at for at in chain([index + 1, index - 1], near) if _is(text, at, "L"))
        elif mark == "7":
            bases = (at for at in [index + 1] if text[at : at + 1] == ["→"])
        elif mark in _STROKES:
            bases = (at for at in (index + 1, index + 2, index - 1) if _is(text, at, "Sm"))
        else:
            continue
        for base in bases:
            if base != index and _is_over(glyphs, index, base):
                joined = text[base].translate(_DOTLESS) + _MARKS[mark]
                text[base] = "↦" if mark == "7" else unicodedata.normalize("NFC", joined)
                _remove(glyphs, index, base)
                break


def _is(text: list[str], index: int, category: str) -> bool:
    letter = text[index][:1] if 0 <= index < len(text) else ""
    return bool(letter) and unicodedata.category(letter).startswith(category)


def _is_over(glyphs: Glyphs, mark: int, base: int) -> bool:
    dx, dy = glyphs.xs[mark] - glyphs.xs[base], glyphs.ys[mark] - glyphs.ys[base]
    if max(abs(dx), abs(dy)) > 30:  # spares most letters of the line a measurement
        return False
    left, _bottom, right, _top = glyphs.box(mark, loose=False)
    size = glyphs.size(base)
    return abs(dy) < 0.45 * size and glyphs.xs[base] <= (left + right) / 2 <= glyphs.box(base)[2]


def _remove(glyphs: Glyphs, mark: int, base: int) -> None:
    """With the space that PDFium inferred when it stepped back to draw the mark."""
    text = glyphs.text
    text[mark] = ""
    if mark and base != mark + 1 and text[mark - 1] == " " and glyphs.is_generated(mark - 1):
        text[mark - 1] = ""
