"""The limits in force for an organization."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.core.errors import AppError, Forbidden
from apps.quotas.models import Meter, Plan, Quota


@dataclass(frozen=True)
class Limits:
    """None means no limit."""

    daily: int | None = None
    monthly: int | None = None
    member: int | None = None
    budget: Decimal | None = None


def limits_for(user: User, meter: str) -> Limits:
    if not settings.QUOTAS or (user.is_superuser and user.organization_id is None):
        return Limits()
    if user.organization_id is None:
        raise Forbidden(
            "no_organization", _("Your account is in no organization. Ask the staff to add it.")
        )
    return limits_of(quota_of(user.organization_id), meter)


def quota_of(organization_id: int) -> Quota:
    for quota in _stored_quota(organization_id):
        return quota
    return Quota.objects.get_or_create(organization_id=organization_id)[0]


def _stored_quota(organization_id: int) -> QuerySet[Quota]:
    return Quota.objects.select_related("plan", "organization").filter(pk=organization_id)


def limits_of(quota: Quota, meter: str) -> Limits:
    def in_force(name: str) -> Any:
        override = getattr(quota, name)
        return getattr(quota.plan, name) if override is None else override

    # Staff's cap and the owner's.
    caps = (getattr(whose, f"member_{meter}") for whose in (quota, quota.organization))
    return Limits(
        daily=in_force(f"daily_{Meter(meter)}"),
        monthly=in_force(f"monthly_{meter}"),
        member=min((cap for cap in caps if cap is not None), default=None),
        budget=in_force("monthly_budget"),
    )


def put_on_plan(organization: Organization, slug: str) -> None:
    plans = list(Plan.objects.values_list("slug", flat=True))
    if slug not in plans:
        raise AppError(
            "unknown_plan",
            _("There is no plan “%(slug)s”. The plans are: %(plans)s.")
            % {"slug": slug, "plans": ", ".join(plans)},
        )
    Quota.objects.update_or_create(organization=organization, defaults={"plan_id": slug})
