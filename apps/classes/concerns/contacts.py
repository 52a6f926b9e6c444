"""Who is told of a concern. By default nobody is, since in a family the owner may be the danger."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.accounts.password_links import revoke_delegated_links
from apps.classes.models import SafeguardingContact
from apps.classes.people.members import member_named
from apps.core.errors import AppError

MAX_CONTACTS = 10


def contacts_in(organization_id: int | None) -> QuerySet[SafeguardingContact]:
    contacts = SafeguardingContact.objects.filter(organization=organization_id or 0)
    return contacts.filter(user__is_active=True).select_related("user").order_by("pk")


def contacts_of(organization_id: int | None) -> list[User]:
    return [contact.user for contact in contacts_in(organization_id)]


@transaction.atomic
def set_contacts(organization: Organization, usernames: Iterable[str]) -> None:
    """Somebody who is taken off the list loses the concerns that they were told of."""
    names = list(dict.fromkeys(usernames))
    if len(names) > MAX_CONTACTS:
        raise AppError("invalid", _("Name at most %(most)s contacts.") % {"most": MAX_CONTACTS})
    users = [member_named(organization.pk, name) for name in names]
    SafeguardingContact.objects.filter(organization=organization).exclude(user__in=users).delete()
    for user in users:
        if SafeguardingContact.objects.get_or_create(organization=organization, user=user)[1]:
            revoke_delegated_links(user)  # a teacher's link must not open a contact's account
