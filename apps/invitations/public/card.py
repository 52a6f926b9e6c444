"""The printable card and the image that a chat app shows beside the link."""

import hashlib
import io
import json
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.cache import cache
from django.template.loader import render_to_string

from apps.invitations.models import Event, Household
from apps.invitations.placeholders import all_facts, fill
from apps.invitations.public.masthead import masthead
from apps.invitations.public.sharing import qr_code
from apps.invitations.schema import Invitation, theme_in
from apps.invitations.theme import fonts_of, inks_of
from apps.invitations.voice import voice_of
from apps.vision.fonts import PRINT_FONTS

_LAYOUT = Path(__file__).parent / "card.typ"
_ART = {
    "classic": ("corner", "wreath", "flourish"),
    "botanical": ("spray",),
    "modern": ("cutouts",),
    "festive": ("banner", "garland", "confetti"),
}
_PREVIEW_KEPT = 600


def card_pdf(event: Event, invitation: Invitation, household: Household | None, link: str) -> bytes:
    """With a QR code if there is a `link`."""
    data = _data(event, invitation, household)
    data.update(format="card", link=link)
    if link:
        data["art"]["qr"] = qr_code(link, "svg").decode()
    return _compiled(json.dumps(data), format="pdf")


def preview_image(event: Event, invitation: Invitation) -> bytes:
    """A JPEG of 1200×630. It names no household, since chat apps keep what they fetch."""
    from PIL import Image

    data = json.dumps(_data(event, invitation, None) | {"format": "preview"})
    key = f"peldano:preview:{hashlib.sha256(data.encode()).hexdigest()}"
    if (jpeg := cache.get(key)) is None:
        out = io.BytesIO()
        picture = Image.open(io.BytesIO(_compiled(data, format="png", ppi=144)))
        picture.convert("RGB").save(out, "JPEG", quality=88, subsampling=0)
        cache.set(key, jpeg := out.getvalue(), _PREVIEW_KEPT)
    return jpeg


def _compiled(data: str, **output: Any) -> bytes:
    import typst

    options = {"font_paths": [PRINT_FONTS], "ignore_system_fonts": True, **output}
    return typst.compile(_LAYOUT.read_bytes(), sys_inputs={"data": data}, **options)


def _data(event: Event, invitation: Invitation, household: Household | None) -> dict[str, Any]:
    theme = theme_in(invitation)
    ink, head = inks_of(theme), masthead(event, household)
    sections = {section["type"]: section for section in invitation["sections"]}
    date = invitation["event"]["date"]
    return {
        **head,
        **asdict(fonts_of(theme)),
        "template": theme["template"],
        "language": event.language,
        "ink": ink,
        "art": {
            name: render_to_string(f"invitations/art/{name}.svg", {"ink": ink})
            for name in _ART[theme["template"]]
        },
        "title": _printable(event.name),
        "guest": _printable(head["guest"]),
        "table": _printable(head["table"]),
        "subtitle": _printable(sections["hero"]["subtitle"]),
        "date": date[0].upper() + date[1:],
        "time": invitation["event"]["time"],
        "places": [_place(place) for place in sections["location"]["items"]],
        "notes": [_printable(note) for note in _notes(event)],
    }


def _notes(event: Event) -> list[str]:
    words = voice_of(event).words
    notes = [f"{words['dress_code']}: {event.dress_code}"] if event.dress_code else []
    return notes + ([fill(words["rsvp_by"], all_facts(event))] if event.rsvp_deadline else [])


def _place(place: dict[str, str]) -> dict[str, str]:
    label = " · ".join(filter(None, [place["label"], place["time"]]))
    return {"label": label, **{part: _printable(place[part]) for part in ("name", "address")}}


def _printable(text: str) -> str:
    """Without emoji and control characters, which the card's typefaces would draw as boxes."""
    kept = (
        letter
        for letter in " ".join(text.split())
        if unicodedata.category(letter)[0] != "C"
        and not (letter > "\u2600" and unicodedata.category(letter) in ("So", "Sk", "Mn"))
    )
    return "".join(kept).strip()
