"""How a picture's colours relate to each other, and the style that they suggest."""

import colorsys
from collections.abc import Sequence
from itertools import combinations
from typing import Literal, TypedDict

from apps.vision.colour import Swatch, contrast, hue_gap
from apps.vision.fonts import Style

ColorScheme = Literal["vibrant", "muted", "monochrome", "pastel"]
Typography = Literal["serif", "sans-serif", "script", "display"]
_SAME_HUE = 15


class Scheme(TypedDict):
    type: Literal["monochromatic", "analogous", "complementary", "triadic"]
    harmony: float  # 1 when the hues sit exactly where the type puts them
    contrast: Literal["low", "medium", "high"]
    temperature: Literal["warm", "cool", "neutral"]


class Design(TypedDict):
    color_scheme: ColorScheme
    style_hints: list[Style]
    typography: Typography
    mood: str


def scheme_of(swatches: Sequence[Swatch]) -> Scheme:
    hues = [_wheel_hue(s.hex) for s in swatches if s.tone.has_hue]
    gaps = [hue_gap(a, b) for a, b in combinations(hues, 2)] or [0]
    ratio = max(contrast(a.hex, b.hex) for a in swatches for b in swatches)
    scheme = Scheme(
        type="monochromatic",
        harmony=1.0,
        contrast="high" if ratio >= 7 else "medium" if ratio >= 3 else "low",
        temperature=_temperature(swatches),
    )
    ideal: tuple[int, ...] = (0,)
    if any(
        min(hue_gap(a, b), hue_gap(b, c), hue_gap(a, c)) > 75 for a, b, c in combinations(hues, 3)
    ):
        scheme["type"], ideal = "triadic", (0, 120)
    elif max(gaps) > 100:
        scheme["type"], ideal = "complementary", (0, 180)
    elif max(gaps) > _SAME_HUE:
        scheme["type"], ideal = "analogous", (0, 30, 60)
    error = sum(min(abs(gap - angle) for angle in ideal) for gap in gaps) / len(gaps)
    scheme["harmony"] = round(max(0.0, 1 - error / 60), 2)
    return scheme


def design_of(swatches: Sequence[Swatch], scheme: Scheme) -> Design:
    """A reading of the colours alone: it cannot see lace, lettering or flowers."""
    colours = _color_scheme(swatches)
    hints: list[Style]
    if colours == "monochrome":
        hints = ["minimal", "modern"]
    elif colours == "pastel":
        hints = ["romantic", "elegant"]
    elif colours == "vibrant" and scheme["type"] == "triadic":
        hints = ["playful", "modern"]
    elif any(s.tone.has_hue and 70 < _wheel_hue(s.hex) < 160 for s in swatches[:3]):
        hints = ["natural", "romantic"]
    else:
        hints = ["elegant", "classic"]
    lettering: dict[Style, Typography] = {
        "minimal": "sans-serif",
        "playful": "display",
        "natural": "serif",
    }
    return Design(
        color_scheme=colours,
        style_hints=hints,
        typography=lettering.get(hints[0], "script"),
        mood=f"{scheme['temperature']}, {colours}",
    )


def _wheel_hue(colour: str) -> float:
    """The hue on the RGB wheel, on which designers' complements and triads are defined."""
    return colorsys.rgb_to_hsv(*bytes.fromhex(colour[1:]))[0] * 360


def _color_scheme(swatches: Sequence[Swatch]) -> ColorScheme:
    coloured = [s for s in swatches if s.tone.has_hue]
    if not coloured:
        return "monochrome"
    area = sum(s.share for s in coloured)
    chroma = sum(s.share * s.tone.chroma for s in coloured) / area
    lightness = sum(s.share * s.tone.lightness for s in coloured) / area
    if lightness > 0.78 and chroma < 0.12:
        return "pastel"
    return "vibrant" if chroma >= 0.12 else "muted"


def _temperature(swatches: Sequence[Swatch]) -> Literal["warm", "cool", "neutral"]:
    weights = [
        s.share * s.tone.chroma * (1 if hue_gap(_wheel_hue(s.hex), 10) < 65 else -1)
        for s in swatches
        if s.tone.has_hue
    ]
    if abs(sum(weights)) <= 0.2 * sum(map(abs, weights)):
        return "neutral"
    return "warm" if sum(weights) > 0 else "cool"
