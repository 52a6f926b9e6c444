"""One unit per user action: taken before the work, and then kept or refunded."""

from collections.abc import Callable
from datetime import date

from django.db import transaction

from apps.accounts.models import User
from apps.core.database import returning
from apps.quotas import counters, refusals
from apps.quotas.limits import Limits
from apps.quotas.models import Reservation

State = Reservation.State
_REFUND = """
    UPDATE quotas_reservation SET state = 'refunded' WHERE id = %s AND state = 'open'
    RETURNING organization_id, meter, counted_on, user_id
"""


def reserve(user: User, meter: str, limits: Limits | None, holder: str) -> Reservation:
    """Open an action. With `limits` it takes its unit now; an exempt action passes None."""
    reservation = Reservation(
        user_id=user.pk, organization_id=user.organization_id, meter=meter, holder=holder
    )
    with transaction.atomic(savepoint=False):
        if limits and reservation.organization_id:
            reservation.counted_on = _count(reservation, limits)
        reservation.save()
        return reservation


def take_unit(reservation: Reservation, limits: Limits) -> None:
    """Count an action that began exempt and now falls back to a shared key."""
    if reservation.counted_on or not reservation.organization_id:
        return
    with transaction.atomic(savepoint=False):
        uncounted = Reservation.objects.filter(pk=reservation.pk, state=State.OPEN, counted_on=None)
        if uncounted.select_for_update().exists():
            uncounted.update(counted_on=_count(reservation, limits))


def refund(reservation_id: int, against_cap: Callable[[], bool] = lambda: False) -> None:
    """End an open action and give its unit back, to the day that gave it.

    If `against_cap()`, the organization gets its unit back and the member does not.
    """
    with transaction.atomic(savepoint=False):
        for organization_id, meter, day, user_id in returning(_REFUND, [reservation_id]):
            if day and organization_id:
                member_id = None if against_cap() else user_id
                day = date.fromisoformat(str(day))
                for key in counters.unit_keys(organization_id, meter, day, member_id):
                    counters.adjust(key, used=-1)


def _count(reservation: Reservation, limits: Limits) -> date:
    assert reservation.organization_id
    day = counters.today()
    keys = counters.unit_keys(
        reservation.organization_id, reservation.meter, day, reservation.user_id
    )
    allowed = (limits.monthly, limits.daily, limits.member)
    full = counters.take_one_of_each(dict(zip(keys, allowed, strict=False)))
    for key, limit, refusal in zip(
        keys, allowed, (refusals.monthly, refusals.daily, refusals.member), strict=False
    ):
        if key in full:
            raise refusal(reservation.meter, limit)
    return day
