"""Checking households in at the door, and their tables."""

from collections import Counter
from datetime import datetime, time, timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import Conflict
from apps.invitations.models import Event, Household

_OPEN_FOR = timedelta(hours=32)  # the event's day, and the night after it


def is_open(event: Event) -> bool:
    """Whether the host who opens a household's link is probably standing at the door."""
    start = event.local_start
    midnight = datetime.combine(start.date(), time(), start.tzinfo)
    return midnight <= timezone.now() < midnight + _OPEN_FOR


def expected(household: Household) -> int:
    """How many more will probably come in: those confirmed, or else all who have a pass."""
    waited_for = (household.attending or household.passes) - household.arrived
    return waited_for if waited_for > 0 else household.passes - household.arrived


def check_in(household: Household, count: int | None = None, seen: int | None = None) -> None:
    """Let `count` people in. With `seen`, only if that many had arrived, so never twice."""
    count = count or max(expected(household), 1)
    # One conditional UPDATE, so that two phones at the door cannot both take the last pass.
    row = Household.objects.filter(pk=household.pk, arrived__lte=F("passes") - count)
    row = row if seen is None else row.filter(arrived=seen)
    is_counted = row.update(arrived=F("arrived") + count, arrived_at=timezone.now())
    household.refresh_from_db()
    if not is_counted:
        detail = _("Nobody was added: %(arrived)d of their %(passes)d passes are already used.")
        raise Conflict(
            "passes_used", detail % {"arrived": household.arrived, "passes": household.passes}
        )


def seats_by_table(event: Event) -> list[tuple[str, int]]:
    """A household that has not answered takes all its passes."""
    seats: Counter[str] = Counter()
    rows = event.households.exclude(table="").values_list("table", "attending", "passes")
    for table, attending, passes in rows:
        seats[table] += passes if attending is None else attending
    return sorted(seats.items(), key=lambda each: (len(each[0]), each[0]))
