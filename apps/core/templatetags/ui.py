"""Tags and filters that every template has without `{% load %}`."""

from decimal import Decimal
from functools import cache

from django import template
from django.utils.formats import number_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from lucide.templatetags.lucide import lucide

from apps.core import markdown

register = template.Library()
register.filter("markdown", markdown.render)


@cache
def _icon(name: str, size: int) -> SafeString:
    return mark_safe(lucide(name, size=size, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
def icon(name: str, size: int = 18) -> SafeString:
    return _icon(name, size)


@register.filter
def dollars(amount: Decimal | float | None) -> str:
    """Fractions of a cent keep their digits. An unknown price is never shown as free."""
    if amount is None:
        return _("unknown")
    places = 2 if amount == 0 or amount >= 0.1 else 4 if amount >= 0.001 else 6
    return "$" + number_format(round(Decimal(amount), places), places, force_grouping=True)
