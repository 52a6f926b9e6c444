"""Text from a user or a model, marked up for the renderer in the browser."""

import json
from collections.abc import Mapping

from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString


def element(text: str, variant: str = "", media: Mapping[str, str] | None = None) -> SafeString:
    """The text, escaped, in the element that static/markdown/render.js draws.

    `variant` is inline, typed or card. `media` maps a card's file names to their addresses.
    """
    attributes = {"variant": variant, "data-media": json.dumps(dict(media)) if media else ""}
    given = {name: value for name, value in attributes.items() if value}
    return format_html("<markdown-text{}>{}</markdown-text>", flatatt(given), text or "")
