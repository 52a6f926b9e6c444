"""The reminder by email: off until asked for, at most one a day, and only if something is due."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.mail.sending import can_mail, mail_is_on
from apps.accounts.models import User
from apps.accounts.preferences import as_seen_by
from apps.classes.assignments.due import tasks_of
from apps.classes.mail import send_in_job
from apps.classes.models import Reminder
from apps.core.errors import Conflict
from apps.jobs.lifecycle import submit
from apps.jobs.run import Run
from apps.study.reviews.queue import Queue, now_for

JOB = "classes.reminder"
DAYS_AROUND = 7  # an assignment is named from this long before its due date to this long after


def reminder_of(user: User) -> Reminder:
    return Reminder.objects.filter(user=user).first() or Reminder(user=user)


def set_reminder(user: User, **changes: Any) -> Reminder:
    if changes.get("by_email") and not can_mail(user):
        detail = _("Confirm an email address in your settings first.")
        raise Conflict("no_email", detail if mail_is_on() else _("This site sends no email."))
    return Reminder.objects.update_or_create(user=user, defaults=changes)[0]


def unsubscribe(reminder: Reminder) -> None:
    reminder.by_email = False
    reminder.save(update_fields=["by_email"])


def queue_reminders() -> None:
    """Called every hour."""
    for reminder in Reminder.objects.filter(by_email=True).select_related("user"):
        user, now = reminder.user, now_for(reminder.user)
        if now.hour < reminder.hour or reminder.checked_on == now.date() or not can_mail(user):
            continue
        with transaction.atomic():
            # A conditional UPDATE, so that two servers do not both send it.
            unchecked = Reminder.objects.filter(pk=user.pk).exclude(checked_on=now.date())
            if unchecked.update(checked_on=now.date()) and any(_due(user).values()):
                submit(user, JOB, {}, url=reverse("classes:reminders"))


def send_reminder(run: Run) -> None:
    reminder, due = reminder_of(run.user), _due(run.user)
    if reminder.by_email and any(due.values()):
        stop = settings.BASE_URL + reverse("classes:unsubscribe", args=[reminder.code])
        headers = {
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
        send_in_job(run, "classes/mail/reminder.txt", {**due, "stop": stop}, headers)


def _due(user: User) -> dict[str, Any]:
    with as_seen_by(user):
        works = [
            task.work
            for task in tasks_of(user)
            if (days := task.work.assignment.days_left) is not None
            and abs(days) <= DAYS_AROUND
            and not task.is_done
        ]
    return {"cards": Queue(user).counts.due, "works": works}
