"""The daily cap per member. Owners and staff each have their own, and the lower one applies."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from apps.accounts.models import Organization
from apps.classes.concerns.contacts import contacts_of
from apps.core.errors import Forbidden
from apps.quotas.limits import quota_of
from apps.quotas.models import Plan

MAX_PER_DAY = 1_000_000
NAMES = ("member_turns", "member_generations")
Caps = dict[str, int | None]


@dataclass(frozen=True)
class Overview:
    organization: Organization
    plan: Plan
    owners_caps: Caps
    staff_caps: Caps

    @property
    def safeguarding_contacts(self) -> list[str]:
        return [user.username for user in contacts_of(self.organization.pk)]

    @property
    def in_force(self) -> Caps:
        both = {name: (self.owners_caps[name], self.staff_caps[name]) for name in NAMES}
        return {
            name: min((cap for cap in caps if cap is not None), default=None)
            for name, caps in both.items()
        }


def overview(organization: Organization) -> Overview:
    quota = quota_of(organization.pk)
    owners, staff = ({name: getattr(row, name) for name in NAMES} for row in (organization, quota))
    return Overview(organization, quota.plan, owners, staff)


def set_caps(organization: Organization, **caps: int | None) -> None:
    """Set the owners' `member_turns` or `member_generations`; None lifts that one alone."""
    staff_caps = overview(organization).staff_caps
    for name, cap in caps.items():
        if cap is not None and (most := staff_caps[name]) is not None and cap > most:
            detail = _(
                "The site's staff have set a cap of %(most)s. Choose that or less, or ask them."
            )
            raise Forbidden("above_staff_cap", detail % {"most": most})
    for name, cap in caps.items():
        setattr(organization, name, cap)
    organization.save(update_fields=caps)
