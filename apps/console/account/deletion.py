"""Deleting an account. What it wrote goes; what it spent stays, without its name."""

import re
import secrets
from contextlib import suppress

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from apps.accounts.backend import confirm_identity, unlock
from apps.accounts.membership import is_last_owner, last_owner, lock_organization
from apps.accounts.models import Organization, User
from apps.core.errors import Conflict
from apps.generations.models import Generation
from apps.jobs import lifecycle
from apps.jobs.models import OPEN, Job
from apps.providers.models import Connection
from apps.sessions import live
from apps.sessions.models import Session, Turn


def obstacle(user: User) -> Conflict | None:
    """Why this user cannot leave yet."""
    others = User.objects.exclude(pk=user.pk)
    if user.is_superuser and not others.filter(is_superuser=True, is_active=True).exists():
        detail = _(
            "You are this site's only superuser. Make someone else one in the staff admin first."
        )
        return Conflict("last_superuser", detail)
    return last_owner() if is_last_owner(user) else None


def delete_account(user: User, password: str) -> None:
    confirm_identity(user, password)
    _deactivate(user)
    try:
        _stop_work(user)
        _erase(user)
    except BaseException:  # nothing was erased, so let them in to try again
        User.objects.filter(pk=user.pk).update(is_active=True)
        raise


@transaction.atomic
def _deactivate(user: User) -> None:
    """From here on no request of theirs starts new work."""
    # Locked, so that the last two owners or superusers cannot leave at the same moment.
    lock_organization(user)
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
    organization = lock_organization(user)
    # The ledger first: a call that is ending then either finishes before us or finds no user.
    Generation.objects.filter(user=user).update(user=None, made=None, error_message="")
    about_users = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User))
    about_users.filter(object_id=str(user.pk)).delete()
    unlock(user)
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
