"""Whose account an ID token opens. Only its issuer and subject decide, never an email address."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from apps.accounts import roster
from apps.accounts.backend import deactivated
from apps.accounts.joining import organization_named
from apps.accounts.models import Identity, Organization, User
from apps.core.choices import current_language
from apps.core.errors import Conflict, Forbidden

Claims = Mapping[str, Any]


def user_for(claims: Claims) -> User:
    """Their account, which their first sign-in creates as an ordinary member."""
    _check_domain(claims)
    known = Identity.objects.select_related("user").filter(**_key(claims))
    if not known.exists():
        # In a race, the other sign-in has made the account, or taken the name.
        with suppress(IntegrityError):
            _create_account(claims)
    user = known.get().user
    if not user.is_active:
        raise deactivated()
    return user


def connect(user: User, claims: Claims) -> None:
    _check_domain(claims)
    try:
        with transaction.atomic():
            fields = {**_key(claims), "label": _label(claims)}
            Identity.objects.update_or_create(user=user, defaults=fields)
    except IntegrityError:
        detail = _("That school account already signs in to another account here.")
        raise Conflict("identity_taken", detail) from None


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        detail = _("Your account has no password, so this is your only way to sign in.")
        raise Conflict("only_sign_in", detail)
    Identity.objects.filter(user=user).delete()


def identity_of(user: User) -> Identity | None:
    return Identity.objects.filter(user=user, issuer=settings.OIDC_ISSUER).first()


def _check_domain(claims: Claims) -> None:
    """Google's `hd` or Microsoft's tenant. An address at the domain does not prove membership."""
    if settings.OIDC_DOMAIN not in ("", _text(claims, "hd").lower(), _text(claims, "tid").lower()):
        detail = _("That account is not from this school. Sign in with your school's account.")
        raise Forbidden("other_domain", detail)


@transaction.atomic
def _create_account(claims: Claims) -> None:
    if not User.objects.exists():  # the founding link works only while there are none
        detail = _(
            "This site has no account yet. "
            "Open the link that the peldano command printed when it started."
        )
        raise Conflict("not_set_up", detail)
    name = settings.OIDC_ORGANIZATION
    organization = organization_named(name) or Organization.objects.create(name=name)
    display_name = _text(claims, "name")[:150]
    [username] = roster.free_usernames([_label(claims).partition("@")[0] or display_name])
    [user] = roster.create_accounts(organization, [(username, display_name)])
    user.language = current_language()
    with suppress(ValidationError):
        validate_email(email := _text(claims, "email"))
        user.email, user.email_confirmed = email, claims.get("email_verified") is True
    user.save()
    Identity.objects.create(user=user, label=_label(claims), **_key(claims))


def _key(claims: Claims) -> dict[str, str]:
    return {"issuer": settings.OIDC_ISSUER, "subject": str(claims["sub"])}


def _label(claims: Claims) -> str:
    return _text(claims, "preferred_username") or _text(claims, "email")


def _text(claims: Claims, name: str) -> str:
    value = claims.get(name)
    return "".join(filter(str.isprintable, value))[:254] if isinstance(value, str) else ""
