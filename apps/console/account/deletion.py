"""Deleting an account. What it wrote goes; what it spent stays, without its name."""

import re
import secrets
from contextlib import suppress

from axes.utils import reset as forget_failed_sign_ins
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.core.errors import AppError, Conflict
from apps.core.limits import check_rate
from apps.generations.models import Generation
from apps.jobs import lifecycle
from apps.jobs.models import OPEN, Job
from apps.providers.models import Connection
from apps.sessions import live
from apps.sessions.models import Session, Turn

TRIES, IN_SECONDS = 5, 60


def obstacle(user: User) -> Conflict | None:
    """Why this user cannot leave yet."""
    others = User.objects.exclude(pk=user.pk)
    if user.is_superuser and not others.filter(is_superuser=True, is_active=True).exists():
        detail = _(
            "You are this site's only superuser. Make someone else one in the staff admin first."
        )
        return Conflict("last_superuser", detail)
    if user.is_owner and user.organization_id:
        members = others.filter(organization=user.organization_id)
        if members.exists() and not members.filter(is_owner=True, is_active=True).exists():
            detail = _(
                "You are your organization's only owner. "
                "Make another member an owner on the Organization page first."
            )
            return Conflict("last_owner", detail)
    return None


def delete_account(user: User, password: str) -> None:
    check_rate(f"leave:{user.pk}", TRIES, IN_SECONDS)
    if not user.check_password(password):
        raise AppError("wrong_password", _("That is not your password."))
    _shut_out(user)
    try:
        _stop_work(user)
        _erase(user)
    except BaseException:  # nothing was erased, so let them in to try again
        User.objects.filter(pk=user.pk).update(is_active=True)
        raise


@transaction.atomic
def _shut_out(user: User) -> None:
    """From here on no request of theirs starts new work."""
    # Locked, so that the last two owners or superusers cannot leave at the same moment.
    _lock_organization(user)
    peers = User.objects.filter(Q(is_superuser=True) | Q(pk=user.pk))
    list(peers.order_by("pk").select_for_update(no_key=True))
    if refusal := obstacle(user):
        raise refusal
    User.objects.filter(pk=user.pk).update(is_active=False)


def _stop_work(user: User) -> None:
    for session in Session.objects.of(user).filter(turns__status=Turn.Status.RUNNING):
        live.stop(session)
    for job in Job.objects.of(user).filter(status__in=OPEN, parent=None):
        with suppress(Conflict):  # it has just ended by itself
            lifecycle.cancel(job)


@transaction.atomic
def _erase(user: User) -> None:
    organization = _lock_organization(user)
    # The ledger first: a call that is ending then either finishes before us or finds no user.
    Generation.objects.filter(user=user).update(user=None, made=None, error_message="")
    about_users = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User))
    about_users.filter(object_id=str(user.pk)).delete()
    forget_failed_sign_ins(username=user.username.casefold())
    User.objects.filter(pk=user.pk).delete()
    if organization and not organization.members.exists():
        _close(organization, user.username)


def _close(organization: Organization, last_member: str) -> None:
    """It stays for the ledger's sake, with no key, no way in, and nobody's name."""
    Connection.objects.filter(organization=organization).delete()
    organization.invites.all().delete()
    if re.search(rf"(?<!\w){re.escape(last_member)}(?!\w)", organization.name, re.IGNORECASE):
        organization.name = f"#{organization.pk}-{secrets.token_hex(2)}"
        organization.save(update_fields=["name"])


def _lock_organization(user: User) -> Organization | None:
    locked = Organization.objects.select_for_update(no_key=True)
    return locked.filter(pk=user.organization_id or 0).first()
