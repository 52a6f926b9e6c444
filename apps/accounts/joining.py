"""The ways in: the founder's link, an invite link, the `adduser` command."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import membership
from apps.accounts.models import Invite, Organization, User
from apps.accounts.password_links import expired_link
from apps.accounts.roster import name_taken
from apps.accounts.signals import joined
from apps.core import case_insensitive
from apps.core.errors import AppError, Conflict

INVITE_LASTS = timedelta(days=14)


def usable_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())


def invite(organization: Organization | None, uses: int = 1, group_name: str = "") -> Invite:
    return Invite.objects.create(
        code=secrets.token_urlsafe(24),
        organization=organization,
        uses_left=uses,
        group_name=group_name,
        expires_at=timezone.now() + INVITE_LASTS,
    )


def founding_invite() -> Invite | None:
    """The link that creates the superuser, for as long as the site has no users."""
    if User.objects.exists():
        return None
    return usable_invites().filter(organization=None).first() or invite(None)


def find_invite(code: str) -> Invite:
    found = usable_invites().filter(code=code).select_related("organization").first()
    if found is None or (not found.organization and User.objects.filter(is_superuser=True)):
        raise expired_link()
    return found


@transaction.atomic
def join(through: Invite, user: User, organization_name: str = "") -> User:
    """Save a new user. The founding invite makes them superuser and owner of a new organization."""
    _spend(through)
    user.organization = through.organization
    if user.organization is None:
        user.organization = _new_organization(organization_name or user.username)
        user.is_superuser = user.is_staff = user.is_owner = True
    try:
        user.save()
    except IntegrityError:
        raise name_taken() from None
    joined.send(Invite, invite=through, user=user)
    return user


@transaction.atomic
def accept(through: Invite, user: User, move: bool = False) -> None:
    """Join with an existing account. Only someone new to the organization uses up a place."""
    if through.organization is None:
        raise expired_link()
    if user.organization_id != through.organization_id:
        membership.lock_organization(user)
        user.refresh_from_db()
        if membership.is_last_owner(user):
            raise membership.last_owner()
        if user.organization_id and not move:
            detail = _("This link is for another organization. Confirm that you want to move.")
            raise Conflict("other_organization", detail)
        _spend(through)
        membership.move(user, through.organization)
    joined.send(Invite, invite=through, user=user)


@transaction.atomic
def add_user(name: str, organization_name: str | None, staff: bool = False) -> User:
    """A user with no password yet. The first member of an organization owns it."""
    user = User(username=name, is_staff=staff)
    user.set_unusable_password()
    try:
        user.full_clean()
        if organization_name:
            Organization(name=organization_name).clean_fields()
    except ValidationError as error:
        raise AppError("invalid", error.messages[0]) from None
    existing = organization_named(organization_name or "")
    user.organization = existing or _new_organization(organization_name or name)
    user.is_owner = not user.organization.members.exists()
    user.save()
    return user


def named_user(name: str) -> User:
    if user := User.named(name).first():
        return user
    detail = _("There is no user “%(name)s”. Create one with: peldano adduser NAME")
    raise AppError("unknown_user", detail % {"name": name})


def organization_named(name: str) -> Organization | None:
    return Organization.objects.filter(name__regex=case_insensitive.exactly(name)).first()


def _new_organization(name: str) -> Organization:
    if organization_named(name):
        name = f"{name[:140]} {secrets.token_hex(2)}"
    return Organization.objects.create(name=name)


def _spend(through: Invite) -> None:
    if not usable_invites().filter(pk=through.pk).update(uses_left=F("uses_left") - 1):
        raise expired_link()
