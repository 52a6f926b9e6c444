"""The ways in: the founder's link, an invite link, a link to set a password."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from apps.accounts.models import Invite, Organization, User
from apps.core import case_insensitive
from apps.core.errors import AppError, Conflict

INVITE_LASTS = timedelta(days=14)


def usable_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(uses_left__gt=0, expires_at__gt=timezone.now())


def invite(organization: Organization | None, uses: int = 1) -> Invite:
    return Invite.objects.create(
        code=secrets.token_urlsafe(24),
        organization=organization,
        uses_left=uses,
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
        raise _spent()
    return found


@transaction.atomic
def join(through: Invite, user: User, organization_name: str = "") -> User:
    """Save a new user. The founding invite makes them superuser and owner of a new organization."""
    if not usable_invites().filter(pk=through.pk).update(uses_left=F("uses_left") - 1):
        raise _spent()
    user.organization = through.organization
    if user.organization is None:
        user.organization = _new_organization(organization_name or user.username)
        user.is_superuser = user.is_staff = user.is_owner = True
    try:
        user.save()
    except IntegrityError:
        raise Conflict("name_taken", _("A user with that username already exists.")) from None
    return user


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
    existing = Organization.objects.filter(
        name__regex=case_insensitive.exactly(organization_name or "")
    ).first()
    user.organization = existing or _new_organization(organization_name or name)
    user.is_owner = not user.organization.members.exists()
    user.save()
    return user


def named_user(name: str) -> User:
    if user := User.named(name).first():
        return user
    detail = _("There is no user “%(name)s”. Create one with: peldano adduser NAME")
    raise AppError("unknown_user", detail % {"name": name})


def password_link(user: User) -> str:
    """Works once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    path = reverse("accounts:reset", args=[uid, default_token_generator.make_token(user)])
    return settings.BASE_URL + path


def invalidate_password_links(user: User) -> None:
    """A link is signed over the password and the last sign-in. The caller saves the user."""
    if user.has_usable_password():
        user.last_login = (user.last_login or user.date_joined) + timedelta(seconds=1)
    else:
        user.set_unusable_password()


def _new_organization(name: str) -> Organization:
    if Organization.objects.filter(name__regex=case_insensitive.exactly(name)).exists():
        name = f"{name[:140]} {secrets.token_hex(2)}"
    return Organization.objects.create(name=name)


def _spent() -> AppError:
    detail = _("This link has expired or was already used. Ask for a new one.")
    return AppError("link_expired", detail, status=404)
