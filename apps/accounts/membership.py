"""Moving between organizations."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.accounts.signals import left_organization
from apps.core.errors import Conflict


def is_last_owner(user: User) -> bool:
    """Whether the other members would have no active owner without this one."""
    if not (user.is_owner and user.organization_id):
        return False
    others = User.objects.filter(organization=user.organization_id).exclude(pk=user.pk)
    return others.exists() and not others.filter(is_owner=True, is_active=True).exists()


def last_owner() -> Conflict:
    detail = _(
        "You are your organization's only owner. "
        "Make another member an owner on the Organization page first."
    )
    return Conflict("last_owner", detail)


def lock_organization(user: User) -> Organization | None:
    """Within a transaction, so that its last two owners cannot leave at the same moment."""
    locked = Organization.objects.select_for_update(no_key=True)
    return locked.filter(pk=user.organization_id or 0).first()


@transaction.atomic
def move(user: User, to: Organization | None, as_owner: bool = False) -> None:
    """Their work goes with them; their ownership does not."""
    left = Organization.objects.filter(members=user).first()
    user.organization, user.is_owner = to, as_owner
    user.save(update_fields=["organization", "is_owner"])
    if left:
        if not left.members.exists():  # nobody is left to revoke them
            left.invites.all().delete()
        left_organization.send(User, user=user, organization=left)
