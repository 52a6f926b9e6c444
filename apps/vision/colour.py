"""Arithmetic on `#rrggbb` colours."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from coloraide import Color

WHITE, BLACK = "#ffffff", "#000000"
READABLE = 4.5  # WCAG AA for body text


class Tone(NamedTuple):
    """A colour in OKLCH: lightness from 0 to 1, chroma from 0 to about 0.3, hue in degrees."""

    lightness: float
    chroma: float
    hue: float

    @property
    def hex(self) -> str:
        from coloraide import Color

        return _hex(Color("oklch", list(self)))

    @property
    def has_hue(self) -> bool:
        return self.chroma >= 0.03


@dataclass(frozen=True)
class Swatch:
    hex: str
    share: float

    @property
    def tone(self) -> Tone:
        return tone_of(self.hex)


@lru_cache(maxsize=1024)
def tone_of(colour: str) -> Tone:
    return Tone(*_parsed(colour).convert("oklch").coords(nans=False))


def contrast(first: str, second: str) -> float:
    return _parsed(first).contrast(second)


def distance(first: str, second: str) -> float:
    """About 0.02 is barely visible, and 1 is from black to white."""
    return _parsed(first).delta_e(second, method="ok")


def hue_gap(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def mix(base: str, other: str, amount: float) -> str:
    return _hex(_parsed(base).mix(other, amount, space="oklab"))


def opposite(ground: str) -> str:
    """Black or white, whichever reads better here. One of them always reaches 4.5."""
    return max(WHITE, BLACK, key=lambda ink: contrast(ink, ground))


def legible(colour: str, *grounds: str, ratio: float = READABLE) -> str:
    """The colour, made just dark or light enough to be read on these grounds. Its hue stays."""
    tone, limit = tone_of(colour), opposite(grounds[0])
    for step in range(1, 26):
        if all(contrast(colour, ground) >= ratio for ground in grounds):
            return colour
        lightness = tone.lightness + (tone_of(limit).lightness - tone.lightness) * step / 25
        colour = tone._replace(lightness=lightness).hex
    return limit


def _parsed(colour: str) -> "Color":
    from coloraide import Color

    return Color(colour)


def _hex(colour: "Color") -> str:
    return colour.convert("srgb").to_string(hex=True)
