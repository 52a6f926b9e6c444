from datetime import timedelta

import icalendar
import pytest
from django.test import Client
from django.utils import timezone

from apps.accounts.models import User
from apps.classes.assignments.lifecycle import set_due_date
from apps.classes.models import Reminder
from apps.classes.reminders.daily import queue_reminders
from tests.fixtures.people import api_as


@pytest.fixture
def ana(pupils, assignment):
    User.objects.filter(pk=pupils[0].pk).update(email="ana@example.org", email_confirmed=True)
    return api_as(pupils[0])


def test_one_email_a_day_while_something_is_due_until_one_click(ana, assignment, mailbox, run_jobs):
    def an_hour_passes(new_day=False):
        if new_day:
            Reminder.objects.update(checked_on=None)
        queue_reminders()
        run_jobs()

    assert ana.patch("/api/reminder", {"by_email": True, "hour": 0}).status_code == 200
    an_hour_passes()
    assert mailbox.is_empty()
    set_due_date(assignment, timezone.localdate() + timedelta(1))
    an_hour_passes(new_day=True)
    mail = mailbox.next()
    assert "Fractions (3B)" in mail.get_content()
    an_hour_passes()
    assert mailbox.is_empty()

    stop, mail_program = mail["List-Unsubscribe"].strip(" <>"), Client(enforce_csrf_checks=True)
    assert mail_program.get(stop).status_code == 200 and Reminder.objects.get().by_email
    mail_program.post(stop, {"List-Unsubscribe": "One-Click"})
    an_hour_passes(new_day=True)
    assert mailbox.is_empty()


def test_without_email_there_is_a_calendar_file(ana, assignment):
    assert ana.patch("/api/reminder", {"by_email": True}).json()["code"] == "no_email"
    ana.patch("/api/reminder", {"hour": 18})
    set_due_date(assignment, day := timezone.localdate() + timedelta(3))
    daily, due = icalendar.Calendar.from_ical(ana.get("/api/reminder.ics").content).events
    assert (daily.start.hour, daily["rrule"]["freq"]) == (18, ["DAILY"])
    assert (due.start, due["summary"]) == (day, "Due: Fractions")
