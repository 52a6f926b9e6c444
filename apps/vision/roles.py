"""Which of a picture's colours is the paper, the ink and the ornament."""

from collections.abc import Sequence
from typing import TypedDict

from apps.vision.colour import Swatch, Tone, contrast, distance, hue_gap, legible

_SMALL_AREA = 0.1
_MAX_TEXT_CHROMA = 0.07


class Palette(TypedDict):
    primary: str
    secondary: str
    accent: str
    background: str
    text: str


def roles_of(swatches: Sequence[Swatch]) -> Palette:
    """`swatches` come by falling share. `text` on `background` always reaches 4.5."""
    background = _background(swatches)
    inks = [s for s in swatches if distance(s.hex, background) > 0.08] or list(swatches)
    primary, accent = _primary_and_accent(inks)
    rest = [s for s in inks if s not in (primary, accent)] or inks
    secondary = max(rest, key=_presence)
    pen = max(swatches, key=lambda s: contrast(s.hex, background))
    is_quiet = pen.tone.chroma < _MAX_TEXT_CHROMA  # a paragraph in a loud colour tires the eye
    text = pen.hex if is_quiet else pen.tone._replace(chroma=_MAX_TEXT_CHROMA).hex
    return Palette(
        primary=primary.hex,
        secondary=secondary.hex,
        accent=accent.hex,
        background=background,
        text=legible(text, background, ratio=10),
    )


def _presence(swatch: Swatch) -> float:
    """A dress outweighs the larger, duller wall behind it."""
    return swatch.share**0.5 * (swatch.tone.chroma + 0.01)


def _background(swatches: Sequence[Swatch]) -> str:
    """The picture's own ground if it has a pale or a dark one, else a wash of its main colour."""
    if sum(s.share for s in swatches if s.tone.lightness < 0.36) > 0.6:
        return next(s.hex for s in swatches if s.tone.lightness < 0.36)
    for swatch in swatches:
        if swatch.tone.lightness > 0.92 and swatch.tone.chroma < 0.06:
            return swatch.hex
    main = max(swatches, key=_presence).tone
    return Tone(0.98, min(main.chroma, 0.008), main.hue).hex


def _primary_and_accent(inks: Sequence[Swatch]) -> tuple[Swatch, Swatch]:
    primary = max(inks, key=_presence)
    strongest = max(inks, key=lambda s: s.tone.chroma)
    others = [s for s in inks if _is_another_ink(s.tone, primary.tone)]
    if not others:
        return primary, strongest
    if not _is_another_ink(strongest.tone, primary.tone) and _area_of(primary, inks) < _SMALL_AREA:
        return max(others, key=_presence), strongest  # gold lettering is the accent, not the base
    accent = max(others, key=lambda s: s.tone.chroma)
    return primary, accent if accent.tone.chroma > 0.05 else strongest


def _is_another_ink(tone: Tone, than: Tone) -> bool:
    """Not merely the same ink thinned by the paper or in shadow."""
    if tone.has_hue and than.has_hue:
        return hue_gap(tone.hue, than.hue) > 25
    return than.has_hue != tone.has_hue and (tone.has_hue or tone.lightness < 0.4)


def _area_of(ink: Swatch, inks: Sequence[Swatch]) -> float:
    return sum(s.share for s in inks if s.tone.has_hue and hue_gap(s.tone.hue, ink.tone.hue) <= 25)
