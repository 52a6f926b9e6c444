"""Pages of households that go by position in the list, not by page number.

Marking a page as sent takes its rows out of "not sent", and page 2 would then skip as many.
"""

from dataclasses import dataclass

from django.http import HttpRequest

from apps.invitations.guests.households import households_of
from apps.invitations.models import Event, Household

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    households: list[Household]
    count: int  # on all pages
    before: int | None  # the value of `before` or `after` that leads to the next page that way
    after: int | None


def page_for(request: HttpRequest, event: Event, show: str = "") -> Page:
    query = request.GET
    rows = households_of(event, query.get("show", show), query.get("q", ""))
    ids = list(rows.values_list("pk", flat=True))
    before, after = (_number(query.get(name, "")) for name in ("before", "after"))
    shown = [pk for pk in ids if pk < before][-PAGE_SIZE:] if before else []
    shown = shown or [pk for pk in ids if pk > after][:PAGE_SIZE] or ids[:PAGE_SIZE]
    return Page(
        list(event.households.filter(pk__in=shown).order_by("pk")),
        len(ids),
        before=shown[0] if shown and shown[0] != ids[0] else None,
        after=shown[-1] if shown and shown[-1] != ids[-1] else None,
    )


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 20 else 0
