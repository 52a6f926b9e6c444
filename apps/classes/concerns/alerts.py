"""What contacts get of a concern: the one message in the app, and an email that quotes nothing."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.mail.sending import can_mail
from apps.accounts.models import User
from apps.classes.concerns.contacts import contacts_in
from apps.classes.mail import send_in_job
from apps.classes.models import Alert, Concern, SafeguardingContact
from apps.core.errors import Forbidden
from apps.jobs.lifecycle import submit
from apps.jobs.run import Run
from apps.sessions.models import Turn

MAIL_JOB = "classes.concern_mail"


@transaction.atomic
def raise_concern(turn: Turn, kind: str) -> None:
    author, message = turn.session.owner, turn.user_message
    contacts = list(contacts_in(author.organization_id))
    if not (contacts and message):
        return
    details = {"author": author, "message": message.content, "created_at": message.created_at}
    concern, is_new = Concern.objects.get_or_create(
        message_id=message.pk, defaults={"kind": str(kind), **details}
    )
    for contact in contacts if is_new else []:
        Alert.objects.create(concern=concern, contact=contact)
        if can_mail(contact.user):
            submit(contact.user, MAIL_JOB, {}, url=reverse("classes:concerns"))


def mail_contact(run: Run) -> None:
    send_in_job(run, "classes/mail/concern.txt", {"path": reverse("classes:concerns")})


def alerts_for(user: User) -> QuerySet[Alert]:
    if not SafeguardingContact.objects.filter(user=user).exists():
        detail = _("Only your organization's safeguarding contacts see concerns.")
        raise Forbidden("contacts_only", detail)
    return Alert.objects.filter(contact__user=user).select_related("concern__author")


def mark_seen(alerts: QuerySet[Alert], up_to: int) -> None:
    """Not those that came in after the list was drawn."""
    alerts.filter(pk__lte=up_to).update(seen=True)
