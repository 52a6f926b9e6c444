"""A theme is a template, a font pair and five colours. Any five colours come out legible."""

from functools import lru_cache
from typing import Any

from apps.invitations.choices import EventType, FontPair, Template
from apps.vision.analysis import Analysis
from apps.vision.colour import (
    BLACK,
    READABLE,
    WHITE,
    Tone,
    contrast,
    hue_gap,
    legible,
    mix,
    opposite,
    tone_of,
)
from apps.vision.fonts import PAIRS, Pair

Theme = dict[str, Any]  # "template", "font_pair", each of ROLES, and a photo's "colors"

ROLES = ("primary", "secondary", "accent", "background", "text")
COLOUR = r"^#[0-9a-fA-F]{6}(?!\n)$"
PALETTES = {
    "rose": ("#9c3d5c", "#dc9c94", "#b08a45", "#fffaf6", "#3a2229"),
    "ivory": ("#22365b", "#8fa1bd", "#ad8a48", "#fdfaf3", "#23293a"),
    "sky": ("#4a739c", "#a9c3da", "#b89b5e", "#fbfcfd", "#263647"),
    "fiesta": ("#d11f6f", "#0f9b9b", "#f5a31a", "#fff8ec", "#33203a"),
    "terracotta": ("#b5482a", "#e8b9a0", "#f0b84b", "#fbf5ec", "#2b211d"),
    "cobalt": ("#1f3fa8", "#f2a9a0", "#f6c343", "#faf8f2", "#171c33"),
    "emerald": ("#e2c785", "#6fa58c", "#cfa95c", "#10302a", "#f4efe2"),
    "lilac": ("#6d4c9f", "#c5aede", "#a48b5c", "#fcf9ff", "#2e2440"),
}
_AMBER, _LAST_YELLOW, _TURN_PER_LIGHTNESS = 66, 112, 200  # degrees of OKLCH hue
_OWN_FONTS: dict[str, str] = {
    Template.CLASSIC: FontPair.ELEGANT,
    Template.BOTANICAL: FontPair.NATURAL,
    Template.MODERN: FontPair.MODERN,
    Template.FESTIVE: FontPair.PLAYFUL,
}
_STARTS: dict[str, tuple[Template, str]] = {
    EventType.WEDDING: (Template.CLASSIC, "ivory"),
    EventType.XV: (Template.BOTANICAL, "rose"),
    EventType.BAPTISM: (Template.BOTANICAL, "sky"),
    EventType.BIRTHDAY: (Template.FESTIVE, "fiesta"),
    EventType.GRADUATION: (Template.MODERN, "cobalt"),
}


def starting_theme(occasion: str) -> Theme:
    template, palette = _STARTS.get(occasion, (Template.MODERN, "terracotta"))
    colours = dict(zip(ROLES, PALETTES[palette], strict=True))
    return {"template": template.value, "font_pair": "", "colors": [], **colours}


def theme_from(analysis: Analysis) -> Theme:
    fonts = analysis["fonts"]["style"]
    return {**analysis["palette"], "colors": analysis["colors"], "font_pair": fonts}


def fonts_of(theme: Theme) -> Pair:
    return PAIRS[theme["font_pair"] or _OWN_FONTS[theme["template"]]]


def inks_of(theme: Theme) -> dict[str, str]:
    """Every colour that a template uses. Those for words reach 4.5 on `paper` and on `tint`."""
    return _inks(*(theme[role] for role in ROLES))


@lru_cache(maxsize=256)
def _inks(primary: str, secondary: str, accent: str, paper: str, text: str) -> dict[str, str]:
    pen = opposite(paper)
    tint = mix(paper, _nearest_in_hue(paper, primary, secondary, accent), 0.1)
    if contrast(pen, paper) < 10:  # a mid-tone has no contrast to spare: move away from the pen
        tint = mix(paper, opposite(pen), 0.25)
    on_band = _on(primary, paper, text)
    return {
        "paper": paper,
        "tint": tint,
        "text": _legible(text, paper, tint, ratio=7),
        "soft": _legible(mix(text, paper, 0.25), paper, tint),
        "heading": _legible(primary, paper, tint),
        "label": _legible(accent, paper, tint),
        "band": primary,
        "on_band": on_band,
        "primary": _visible(primary, paper),
        "secondary": _visible(secondary, paper),
        "accent": _visible(accent, paper),
        "cut_a": _visible(accent, primary),
        "cut_b": _visible(secondary, primary),
        **_garden(primary, secondary, accent, paper),
    }


def _nearest_in_hue(paper: str, *colours: str) -> str:
    """Navy washed over cream would come out grey; gold keeps it cream."""
    hue = tone_of(paper).hue
    suits = tone_of(paper).chroma < 0.005 or hue_gap(tone_of(colours[0]).hue, hue) < 90
    return colours[0] if suits else min(colours, key=lambda c: hue_gap(tone_of(c).hue, hue))


def _legible(colour: str, *grounds: str, ratio: float = READABLE) -> str:
    """Yellow that is only darkened looks olive, so it turns toward amber as it darkens."""
    before, after = tone_of(colour), tone_of(result := legible(colour, *grounds, ratio=ratio))
    darkened = before.lightness - after.lightness
    if darkened <= 0 or not before.has_hue or not _AMBER < before.hue < _LAST_YELLOW:
        return result
    hue = max(_AMBER, before.hue - darkened * _TURN_PER_LIGHTNESS)
    return legible(after._replace(hue=hue).hex, *grounds, ratio=ratio)


def _on(ground: str, *wanted: str) -> str:
    return _legible(max(wanted, key=lambda ink: contrast(ink, ground)), ground, ratio=6)


def _visible(ornament: str, ground: str) -> str:
    return _legible(ornament, ground, ratio=1.6)


def _garden(primary: str, secondary: str, accent: str, paper: str) -> dict[str, str]:
    """Petals and flags take the palette's hues. Leaves stay green unless it has no colour."""
    first, second = tone_of(primary), tone_of(secondary)
    vivid = max(tone_of(colour).chroma for colour in (primary, secondary, accent))
    green = Tone(0.68, min(0.055, vivid), 145)
    return {
        "leaf": _visible(green.hex, paper),
        "stem": _visible(
            green._replace(lightness=0.5 if opposite(paper) == BLACK else 0.6).hex, paper
        ),
        "petal": Tone(0.89, min(first.chroma, 0.05), first.hue).hex,
        "blush": Tone(0.93, min(second.chroma, 0.035), second.hue).hex,
        "pollen": mix(accent, WHITE, 0.5),
        "flag_a": _visible(Tone(0.66, first.chroma * 0.8, first.hue - 45).hex, paper),
        "flag_b": _visible(Tone(0.72, second.chroma, second.hue + 35).hex, paper),
    }
