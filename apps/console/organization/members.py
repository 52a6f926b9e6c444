"""An organization's members as its owner sees them: how much they use, never what they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.http import Http404
from django.utils.translation import gettext as _

from apps.accounts.membership import lock_organization
from apps.accounts.models import Organization, User
from apps.core.errors import Forbidden
from apps.generations import reports
from apps.generations.models import DailyTotal
from apps.quotas import counters
from apps.quotas.models import Meter


@dataclass(frozen=True)
class Use:
    today: int
    month: int


@dataclass(frozen=True)
class Member:
    user: User
    turns: Use
    generations: Use
    month: reports.Totals  # on shared keys


def owned_by(user: User) -> Organization:
    if not (user.is_owner and user.organization):
        raise Forbidden("not_owner", _("Only an owner of the organization can do this."))
    return user.organization


def members_of(owner: User) -> QuerySet[User]:
    """Empty for anyone who is not an owner."""
    if not (owner.is_owner and owner.organization_id):
        return User.objects.none()
    return User.objects.filter(organization=owner.organization_id).order_by(Lower("username"))


def shared_spend(organization: Organization) -> QuerySet[DailyTotal]:
    """What members do on their own keys is their own business."""
    return DailyTotal.objects.filter(organization=organization, metered=True)


def with_use(organization: Organization, users: Sequence[User]) -> list[Member]:
    today = counters.today()
    days = [str(today.replace(day=day)) for day in range(1, today.day + 1)]
    keys = [
        counters.Key(organization.pk, meter, day, user.pk)
        for user in users
        for meter in Meter
        for day in days
    ]
    used = {key: counter.used for key, counter in zip(keys, counters.read(*keys), strict=True)}
    month = shared_spend(organization).filter(day__gte=days[0], user__in=users)
    spent = {total.name: total for total in reports.totals_by(month, "user")}

    def use(user: User, meter: Meter) -> Use:
        daily = [used[counters.Key(organization.pk, meter, day, user.pk)] for day in days]
        return Use(today=daily[-1], month=sum(daily))

    return [
        Member(
            user,
            use(user, Meter.TURNS),
            use(user, Meter.GENERATIONS),
            spent.get(user.pk, reports.Totals()),
        )
        for user in users
    ]


@transaction.atomic
def change_member(owner: User, member: User, **changes: bool) -> None:
    """Set `is_active` or `is_owner`. An owner cannot change themselves, so one always remains."""
    # Locked and read again, or two owners could each remove the other.
    lock_organization(owner)
    owner.refresh_from_db()
    member.refresh_from_db()
    owned_by(owner)
    if member.organization_id != owner.organization_id:  # they have just moved
        raise Http404
    if member == owner or not owner.is_active:
        raise Forbidden("own_account", _("You cannot change your own account here."))
    if (member.is_staff or member.is_superuser) and changes != {"is_owner": True}:
        raise Forbidden("staff_account", _("Only a superuser can change a staff account."))
    if changes.get("is_active", member.is_active) != member.is_active:
        if not (member.is_active or member.deactivated_by_owner):
            detail = _("The site's staff deactivated this account. Only they can reactivate it.")
            raise Forbidden("deactivated_by_staff", detail)
        changes["deactivated_by_owner"] = member.is_active
    for name, value in changes.items():
        setattr(member, name, value)
    member.save(update_fields=changes)
