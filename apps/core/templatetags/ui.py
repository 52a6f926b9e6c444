"""Tags and filters that every template has without `{% load %}`."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from apps.core import charts, markdown, preloads

CENT = Decimal("0.01")

register = template.Library()
register.filter("markdown", markdown.element)
register.filter("with_preloads", preloads.with_preloads)


@cache
def _icon(name: str, size: int) -> SafeString:
    """A file of static/vendor/lucide, inline so that it takes the colour of its text."""
    svg = (settings.ASSETS_DIR / f"static/vendor/lucide/{name}.svg").read_text(encoding="utf-8")
    ours = f'<svg class="icon" aria-hidden="true" width="{size}" height="{size}" viewBox'
    return mark_safe(re.sub("^.*?viewBox", ours, " ".join(svg.split())))


@register.simple_tag
def icon(name: str, size: int = 18) -> SafeString:
    return _icon(name, size)


@register.simple_tag(takes_context=True)
def navlink(
    context: template.RequestContext,
    name: str,
    label: str,
    *args: object,
    icon: str = "",
    under: str = "",
    exact: bool = False,
) -> str:
    """A link that is marked as current on its page, below it, and `under` these other paths."""
    url = reverse(name, args=args)
    path = context.request.path
    below = () if exact else (f"{url}/", *under.split())
    current = mark_safe(' aria-current="page"') if path == url or path.startswith(below) else ""
    picture = _icon(icon, 18) if icon else ""
    return format_html('<a href="{}"{}>{}{}</a>', url, current, picture, label)


@register.inclusion_tag("ui/column_chart.html")
def column_chart(title: str, bars: Sequence[charts.Bar]) -> dict[str, object]:
    """Values over time."""
    highest = max(bars, key=lambda bar: bar.value, default=None)
    return {"title": title, "columns": charts.columns(bars), "highest": highest}


@register.inclusion_tag("ui/bar_chart.html")
def bar_chart(title: str, bars: Sequence[charts.Bar], full: float = 0) -> dict[str, object]:
    """Values by name, against `full` or else the largest."""
    return {"title": title, "rows": zip(bars, charts.widths(bars, full), strict=True)}


@register.filter
def dollars(amount: Decimal | float | None) -> str:
    """Neither a fraction of a cent nor an unknown price is shown as free."""
    if amount is None:
        return _("unknown")
    if 0 < Decimal(str(amount)) < CENT:
        return f"< {dollars(CENT)}"
    number = number_format(round(Decimal(amount), 2), 2, force_grouping=True)
    # Translators: US dollars. Where "$" is the local currency, say so.
    return _("$%(amount)s") % {"amount": number}
