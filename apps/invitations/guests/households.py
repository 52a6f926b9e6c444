"""The host's side of the guest list: one household at a time, the totals and the export."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet, Sum
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core import case_insensitive
from apps.core.downloads import csv_download, file_name
from apps.core.errors import AppError
from apps.invitations.guests.phones import international, region_of
from apps.invitations.guests.sheets import MAX_ROWS
from apps.invitations.models import Event, Household, new_code
from apps.invitations.studio.versions import hold

STANDINGS = {
    "coming": Q(attending__gt=0),
    "declined": Q(attending=0),
    "waiting": Q(attending=None),
    "unsent": Q(attending=None, sent_at=None),
}


@transaction.atomic
def save_household(event: Event, changes: dict[str, Any], pk: int | None = None) -> Household:
    """Add or change one. The host may also record an answer that came by phone."""
    households = hold(event.pk).households
    household = (
        households.select_for_update().filter(pk=pk).first() if pk else Household(event=event)
    )
    if household is None:
        raise AppError("not_found", _("This household has been removed."), status=404)
    if pk is None:
        check_room(households.count() + 1)
    if changes.get("attending", household.attending) != household.attending:
        household.answered_at = None if changes["attending"] is None else timezone.now()
    for name, value in changes.items():
        setattr(household, name, value or "" if name in ("phone", "email") else value)
    if changes.get("phone"):
        household.phone = _phone(event, changes["phone"])
    if (household.attending or 0) > household.passes:
        detail = _("More people are confirmed than there are passes. Change one of the two.")
        raise AppError("too_few_passes", detail)
    household.save()
    return household


def check_room(households: int) -> None:
    if households > MAX_ROWS:
        detail = _("An event holds %(count)d households. Remove some before adding more.")
        raise AppError("too_many_households", detail % {"count": MAX_ROWS})


def renew_link(household: Household) -> None:
    """For a link that reached the wrong person: the old one stops working."""
    household.code, household.sent_at = new_code(), None
    Household.objects.filter(pk=household.pk).update(code=household.code, sent_at=None)


def mark_sent(household: Household) -> None:
    Household.objects.filter(pk=household.pk).update(sent_at=timezone.now())


def households_of(event: Event, standing: str = "", search: str = "") -> QuerySet[Household]:
    rows = event.households.filter(STANDINGS.get(standing, Q()))
    return rows.filter(name__regex=case_insensitive.containing(search)).order_by("pk")


def totals(event: Event) -> dict[str, int]:
    """People, except for `households` and `answered`. Coming, not coming and waiting add up."""
    sums = event.households.aggregate(
        households=Count("pk"),
        answered=Count("attending"),
        invited=Sum("passes", default=0),
        coming=Sum("attending", default=0),
        waiting=Sum("passes", filter=STANDINGS["waiting"], default=0),
    )
    return {**sums, "not_coming": sums["invited"] - sums["coming"] - sums["waiting"]}


def last_news(event: Event) -> str:
    """Changes whenever an answer comes in."""
    return str(event.households.aggregate(last=Max("answered_at"))["last"])


def export(event: Event) -> FileResponse:
    return csv_download(_rows(event), file_name(event.name, "csv"))


def _rows(event: Event) -> Iterator[list[object]]:
    yield [_("Name"), _("Passes"), _("Phone"), _("Email"), _("Confirmed"), _("Message"), _("Link")]
    for h in event.households.order_by("pk").iterator():
        yield [h.name, h.passes, h.phone, h.email, h.attending, h.message, h.link]


def _phone(event: Event, written: str) -> str:
    if phone := international(written, region_of(event)):
        return phone
    detail = _("That phone number is not valid. For another country, start with + and its code.")
    raise AppError("invalid_phone", detail)
