from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from apps.classes.assignments import lifecycle
from apps.classes.board import misconceptions
from apps.classes.concerns import alerts
from apps.classes.models import Concern
from apps.classes.reminders import daily
from apps.jobs.kinds import job_kind
from apps.jobs.signals import housekeeping

job_kind(lifecycle.CARDS_JOB, _("Giving your cards to the pupils"))(lifecycle.copy_cards)
job_kind(lifecycle.LATE_CARDS_JOB, _("Getting your teacher's cards"))(lifecycle.copy_late_cards)
job_kind(misconceptions.JOB, _("Grouping the class's mistakes"))(misconceptions.group_mistakes)
job_kind(alerts.MAIL_JOB, _("Sending you an email"))(alerts.mail_contact)
job_kind(daily.JOB, _("Sending you an email"))(daily.send_reminder)


@receiver(housekeeping)
def every_hour(**kwargs: Any) -> None:
    daily.queue_reminders()
    Concern.objects.filter(alerts=None).delete()  # nobody is left who may read these
    # In case a process died between a teacher's edit and passing it on.
    for source_id in set(lifecycle.live().exclude(source=None).values_list("source", flat=True)):
        lifecycle.follow(source_id)
