"""The host's side of the guest list: one household at a time, the totals and the export."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from apps.core.downloads import csv_download, file_name
from apps.core.errors import AppError, Conflict
from apps.core.text import fold
from apps.invitations.guests.matching import same_households
from apps.invitations.guests.phones import international, region_of
from apps.invitations.guests.questions import answers_of
from apps.invitations.guests.rows import Entry
from apps.invitations.guests.sheets import MAX_ROWS
from apps.invitations.models import Event, Household, new_code
from apps.invitations.studio.versions import lock_event

IMPORTED_FIELDS = ("name", "passes", "phone", "email", "table")
FILTERS = {
    "coming": Q(attending__gt=0),
    "declined": Q(attending=0),
    "waiting": Q(attending=None),
    "unsent": Q(attending=None, sent_at=None),
    "unreminded": Q(attending=None, reminded_at=None),
    "arrived": Q(arrived__gt=0),
    "expected": Q(attending__gt=F("arrived")),
}


@transaction.atomic
def save_household(event: Event, changes: dict[str, Any], pk: int | None = None) -> Household:
    """Add or change one. The host may also record an answer that came by phone."""
    changes = dict(changes)
    allows_duplicate = changes.pop("allow_duplicate", False)
    households = lock_event(event.pk).households
    household = (
        households.select_for_update().filter(pk=pk).first() if pk else Household(event=event)
    )
    if household is None:
        raise AppError("not_found", _("This household has been removed."), status=404)
    if pk is None:
        check_room(households.count() + 1)
    if changes.get("attending", household.attending) != household.attending:
        household.answered_at = None if changes["attending"] is None else timezone.now()
    if changes.get("arrived", household.arrived) != household.arrived:
        household.arrived_at = timezone.now() if changes["arrived"] else None
    if changes.get("phone"):
        changes["phone"] = _phone(event, changes["phone"])
    for name, value in changes.items():
        value = value or "" if name in ("phone", "email", "table") else value
        if pk and name in IMPORTED_FIELDS and value != getattr(household, name):
            # A list that still has the old value must not undo this change.
            household.imported.setdefault(name, getattr(household, name))
        setattr(household, name, value)
    if pk is None and not allows_duplicate:
        _check_new(event, household)
    if household.arrived > household.passes:
        detail = _("More people have arrived than there are passes. Change one of the two.")
        raise AppError("too_few_passes", detail)
    if (household.attending or 0) > household.passes:
        detail = _("More people are confirmed than there are passes. Change one of the two.")
        raise AppError("too_few_passes", detail)
    household.save()
    return household


def _check_new(event: Event, new: Household) -> None:
    entry = Entry(name=new.name, passes=new.passes, phone=new.phone, email=new.email)
    known = event.households.only("event", "name", "phone", "email", "imported")
    if found := same_households([entry], list(known)).get(0):
        detail = _("“%(name)s” is already on the list, so nobody was added.")
        raise Conflict("duplicate_household", detail % {"name": found.name})


def check_room(households: int) -> None:
    if households > MAX_ROWS:
        detail = _("An event holds %(count)d households. Remove some before adding more.")
        raise AppError("too_many_households", detail % {"count": MAX_ROWS})


def renew_link(household: Household) -> None:
    """For a link that reached the wrong person: the old one stops working."""
    household.code, household.sent_at = new_code(), None
    Household.objects.filter(pk=household.pk).update(code=household.code, sent_at=None)


def mark_sent(household: Household, reminder: bool = False) -> None:
    now = timezone.now()
    household.sent_at = (household.sent_at or now) if reminder else now
    household.reminded_at = now if reminder else household.reminded_at
    times = {"sent_at": household.sent_at, "reminded_at": household.reminded_at}
    Household.objects.filter(pk=household.pk).update(**times)


def households_of(event: Event, show: str = "", search: str = "") -> QuerySet[Household]:
    """Every word of `search` is in the name, whatever its case and accents."""
    rows = event.households.filter(FILTERS.get(show, Q())).order_by("pk")
    if words := fold(search[:300]).split():
        names = ((pk, fold(name)) for pk, name in rows.values_list("pk", "name"))
        return rows.filter(pk__in=[pk for pk, name in names if all(word in name for word in words)])
    return rows


def totals(event: Event) -> dict[str, int]:
    """People, except for `households` and `answered`. Coming, not coming and waiting add up."""
    sums = event.households.aggregate(
        households=Count("pk"),
        answered=Count("attending"),
        invited=Sum("passes", default=0),
        arrived=Sum("arrived", default=0),
        coming=Sum("attending", default=0),
        waiting=Sum("passes", filter=FILTERS["waiting"], default=0),
    )
    return {**sums, "not_coming": sums["invited"] - sums["coming"] - sums["waiting"]}


def last_news(event: Event) -> str:
    """Changes whenever an answer comes in."""
    return str(event.households.aggregate(last=Max("answered_at"))["last"])


def export(event: Event) -> FileResponse:
    return csv_download(_rows(event), file_name(event.name, "csv"))


def _rows(event: Event) -> Iterator[list[object]]:
    headings = [_("Name"), _("Passes"), _("Phone"), _("Email"), _("Confirmed"), _("Message")]
    headings += [_("Link"), pgettext("seating", "Table"), _("Arrived")]
    yield [*headings, *(question["label"] for question in event.questions)]
    for h in event.households.order_by("pk").iterator():
        answers = [text if h.attending else "" for _label, text in answers_of(event, h)]
        known = [h.name, h.passes, h.phone, h.email, h.attending, h.message, h.link]
        yield [*known, h.table, h.arrived, *answers]


def _phone(event: Event, written: str) -> str:
    if phone := international(written, region_of(event)):
        return phone
    detail = _("That phone number is not valid. For another country, start with + and its code.")
    raise AppError("invalid_phone", detail)
