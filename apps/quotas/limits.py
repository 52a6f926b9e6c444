"""The limits in force for an organization."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.core.database import fetch
from apps.core.errors import AppError, Forbidden
from apps.quotas.models import Meter, Plan, Quota

# Every turn runs this, and the ORM takes longer to build it than the database to run it.
_IN_FORCE = """
    SELECT
        coalesce(q.daily_{meter}, p.daily_{meter}), coalesce(q.monthly_{meter}, p.monthly_{meter}),
        q.member_{meter}, o.member_{meter}, coalesce(q.monthly_budget, p.monthly_budget)
    FROM quotas_quota q
    JOIN quotas_plan p ON p.slug = q.plan_id
    JOIN accounts_organization o ON o.id = q.organization_id
    WHERE q.organization_id = %s
"""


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
    for daily, monthly, staffs_cap, owners_cap, budget in fetch(
        _IN_FORCE.format(meter=Meter(meter)), user.organization_id
    ):
        caps = [cap for cap in (staffs_cap, owners_cap) if cap is not None]
        return Limits(daily, monthly, min(caps, default=None), Decimal(str(budget)))
    quota_of(user.organization_id)  # an organization has no row until its first call
    return limits_for(user, meter)


def quota_of(organization_id: int) -> Quota:
    return Quota.objects.select_related("plan").get_or_create(organization_id=organization_id)[0]


def limit_of(quota: Quota, name: str) -> Any:
    """The organization's exception, or else its plan's limit."""
    override = getattr(quota, name)
    return getattr(quota.plan, name) if override is None else override


def put_on_plan(organization: Organization, slug: str) -> None:
    plans = list(Plan.objects.values_list("slug", flat=True))
    if slug not in plans:
        raise AppError(
            "unknown_plan",
            _("There is no plan “%(slug)s”. The plans are: %(plans)s.")
            % {"slug": slug, "plans": ", ".join(plans)},
        )
    Quota.objects.update_or_create(organization=organization, defaults={"plan_id": slug})
