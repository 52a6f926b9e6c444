"""One unit per user action: taken before the work, and then kept or refunded."""

from datetime import date

from django.db import transaction

from apps.accounts.models import User
from apps.quotas import counters, refusals
from apps.quotas.limits import Limits
from apps.quotas.models import Reservation

State = Reservation.State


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


def settle(reservation_id: int, keep: bool, against_cap: bool = False) -> None:
    """End an action; a second call changes nothing. A refund goes to the day that gave the unit.

    With `against_cap`, the organization gets its unit back and the member does not.
    """
    still_open = Reservation.objects.filter(pk=reservation_id, state=State.OPEN)
    with transaction.atomic(savepoint=False):
        ended = still_open.update(state=State.KEPT if keep else State.REFUNDED)
        if not ended or keep:
            return
        reservation = Reservation.objects.get(pk=reservation_id)
        if reservation.counted_on and reservation.organization_id:
            for key in counters.unit_keys(
                reservation.organization_id,
                reservation.meter,
                reservation.counted_on,
                None if against_cap else reservation.user_id,
            ):
                counters.adjust(key, used=-1)


def _count(reservation: Reservation, limits: Limits) -> date:
    assert reservation.organization_id
    day = counters.today()
    keys = counters.unit_keys(
        reservation.organization_id, reservation.meter, day, reservation.user_id
    )
    for key, limit, refusal in zip(
        keys,
        (limits.monthly, limits.daily, limits.member),
        (refusals.monthly, refusals.daily, refusals.member),
        strict=False,
    ):
        if not counters.take(key, limit, used=1):
            raise refusal(reservation.meter, limit)
    return day
