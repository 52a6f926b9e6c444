"""What the readers produce. They run in the sandbox, so this package imports no models."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from apps.materials.splitting import Piece, pieces_of_text

PICTURE_MARK = "[🖼"  # starts the placeholder of a picture in a document's text
MAX_PAGES = 2000
MAX_PASSAGES = 30_000
MAX_UNPACKED_BYTES = 300 * 1024**2
DECORATION_PAGES = 3  # a picture on this many pages is part of the design


@dataclass
class Page:
    number: int
    pieces: list[Piece] = field(default_factory=list)
    mostly_pictures: bool = False
    unreliable: bool = False  # it has formulas that its text does not say rightly
    pictures: list[str] = field(default_factory=list)  # their names in the document's zip

    @property
    def text(self) -> str:
        return "\n\n".join(piece.text for piece in self.pieces)


def read_text(path: str, kind: str) -> list[Page]:
    return pages_of_text(Path(path).read_text(encoding="utf-8-sig"))


def pages_of_text(text: str) -> list[Page]:
    """It stops one passage past the limit."""
    pieces = islice(pieces_of_text(text), MAX_PASSAGES + 1)
    return [Page(number, list(same)) for number, same in groupby(pieces, lambda piece: piece.page)]


@dataclass
class PdfPage:
    page: Page
    picture_areas: dict[int, float] = field(default_factory=dict)  # by checksum
    allowed_area: float = 0  # with more, the pictures outweigh its text


def with_pictures_judged(sheets: list[PdfPage]) -> list[Page]:
    """A picture that recurs under different texts is a background or a logo, and does not count."""
    texts: dict[int, set[str]] = defaultdict(set)
    for sheet in sheets:
        wording = re.sub(r"\d+", "", sheet.page.text)  # a stamp differs only in its page number
        for picture in sheet.picture_areas:
            texts[picture].add(wording)
    for sheet in sheets:
        areas = sheet.picture_areas.items()
        area = sum(area for picture, area in areas if len(texts[picture]) < DECORATION_PAGES)
        sheet.page.mostly_pictures |= area > sheet.allowed_area
    return [sheet.page for sheet in sheets]
