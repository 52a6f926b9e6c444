"""A heading and a body typeface for each style, all served by this site."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Style = Literal["elegant", "classic", "romantic", "natural", "modern", "minimal", "playful"]

# Browsers get static/vision/fonts/*.woff2. Typst reads no WOFF2, so the same subsets are here.
PRINT_FONTS = Path(__file__).parent / "typefaces"


@dataclass(frozen=True)
class Face:
    family: str
    file: str
    scale: float  # evens out how large the faces look at one size
    leading: float = 1.08

    @property
    def url(self) -> str:
        return f"vision/fonts/{self.file}.woff2"

    @property
    def italic_url(self) -> str:
        """Only body faces have one."""
        return f"vision/fonts/{self.file}-italic.woff2"


@dataclass(frozen=True)
class Pair:
    heading: Face
    body: Face


_GARAMOND = Face("EB Garamond", "eb-garamond", 1.14)
_JOST = Face("Jost", "jost", 1.03)
PAIRS: dict[str, Pair] = {
    "elegant": Pair(Face("Great Vibes", "great-vibes", 1.25, 1.12), _GARAMOND),
    "classic": Pair(Face("Cinzel", "cinzel", 0.8, 1.18), _GARAMOND),
    "romantic": Pair(Face("Cormorant Garamond", "cormorant-garamond", 1.14, 1.0), _GARAMOND),
    "natural": Pair(Face("Cormorant Garamond", "cormorant-garamond", 1.14, 1.0), _JOST),
    "modern": Pair(Face("Bricolage Grotesque", "bricolage-grotesque", 0.95, 0.98), _JOST),
    "minimal": Pair(Face("Instrument Serif", "instrument-serif", 1.12, 1.0), _JOST),
    "playful": Pair(Face("Fraunces", "fraunces", 0.9, 1.05), Face("Nunito", "nunito", 1.0)),
}
