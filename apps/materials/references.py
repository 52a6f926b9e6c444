"""Which material, and which of its pages, a learner asks for by name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apps.materials.models import SLIDE_KINDS, TEXT_KINDS, Kind, Material
from apps.materials.tokenizer import words_in

_MAX_PAGES = 10
_NUMBERS = r"(?:n[or°º]?\.? ?|#)?(\d{1,5})(?: ?(?:[-–]|to|and|a|al|y|bis|und) ?(\d{1,5}))?\b"
_PAGE = re.compile(
    rf"(?<![\w'’.])(?:(slides?|diapositivas?|folien?)|pages?|p[aá]ginas?|seiten?|p[aá]gs?\.?|pp?\.|s\.)"
    rf" ?{_NUMBERS}",
    re.IGNORECASE,
)
# The evaluator gives a material's title. Where it gave none, these words suggest one: its
# passages are offered to the tutor beside the search's, and the tutor decides.
_SUGGESTIONS = [
    (re.compile(rf"\b(?:{words})\b"), kinds)
    for words, kinds in [
        ("photos?|pictures?|fotos?|imagen|bild", (Kind.PHOTO,)),
        ("slides|presentation|diapositivas|presentacion|folien|prasentation", SLIDE_KINDS),
        ("notes|apuntes|notas|notizen|mitschrift", (*TEXT_KINDS, Kind.WORD, Kind.OPEN_TEXT)),
        ("pdf|file|archivo|datei", (Kind.PDF,)),
    ]
]


class Reference(NamedTuple):
    materials: list[Material]  # those that may be meant, the likeliest first
    pages: range
    about: str  # what else they ask


def reference_in(materials: Sequence[Material], message: str, search: str) -> Reference:
    newest = list(reversed(materials))
    named, about = _titled(newest, search)
    if not named:
        named, rest = _titled(newest, message)
        about = search or rest
    # A title may hold a page number of its own, as in "Worksheet p. 12".
    page = _PAGE.search(message) or _PAGE.search(_without(named, search))
    if page:
        first, last = int(page[2]), int(page[3] or 0)
        decks = [each for each in newest if each.document.kind in SLIDE_KINDS] if page[1] else []
        candidates = [each for each in named if each in decks] or named or decks or newest
        return Reference(candidates, range(first, max(first, last) + 1)[:_MAX_PAGES], about)
    numbers = [int(word) for word in about.split() if word.isdecimal()]
    if named and search and len(numbers) == 1 and 0 < numbers[0] <= named[0].document.page_count:
        return Reference(named, range(numbers[0], numbers[0] + 1), about)  # as in "Lecture 3 5"
    if named:
        return Reference(_distinct(named), range(0), about)
    return _suggested(newest, message, about)


def _phrase(text: str) -> str:
    return f" {' '.join(words_in(text))} "


def _titled(materials: list[Material], text: str) -> tuple[list[Material], str]:
    """Those whose titles the text holds, and the rest of it. "Notes 2" does not name "Notes"."""
    rest, titles = _phrase(text), {material.pk: _phrase(material.title) for material in materials}
    found = []
    for title in sorted(dict.fromkeys(titles.values()), key=len, reverse=True):
        if not re.fullmatch(r"[\d ]*|\s\w\s", title) and title in rest:  # "5" may be an answer
            rest = rest.replace(title, " ")
            found += [material for material in materials if titles[material.pk] == title]
    return found, rest.strip()


def _without(materials: list[Material], text: str) -> str:
    for material in materials:
        text = text.replace(material.title, " ")
    return text


def _distinct(materials: list[Material]) -> list[Material]:
    """Of those with one title, the first."""
    return list({material.title: material for material in reversed(materials)}.values())[::-1]


def _suggested(newest: list[Material], message: str, about: str) -> Reference:
    words = _phrase(message)
    for pattern, kinds in _SUGGESTIONS:
        if pattern.search(words):
            fitting = [material for material in newest if material.document.kind in kinds]
            if Kind.PHOTO not in kinds:  # notes and slides may be of any kind
                fitting = fitting or newest
            if fitting:
                return Reference(fitting[:1], range(0), pattern.sub(" ", about))
    return Reference([], range(0), about)
