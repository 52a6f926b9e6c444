"""The reminder as a calendar file, which needs no mail server."""

from datetime import datetime, time, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.classes.access import works_of
from apps.classes.reminders.daily import reminder_of
from apps.core.downloads import download
from apps.study.reviews.queue import now_for


def calendar_download(user: User) -> HttpResponse:
    """A daily event and the due dates. Importing it again updates them, since the UIDs stay."""
    import icalendar

    calendar = icalendar.Calendar(prodid="-//Peldano//Reminders//EN", version="2.0")

    def add(uid: str, summary: str, path: str, warning: timedelta, **when: object) -> None:
        event, alarm, link = icalendar.Event(), icalendar.Alarm(), settings.BASE_URL + path
        uid = f"{uid}@{urlsplit(settings.BASE_URL).hostname}"
        about = {"uid": uid, "dtstamp": timezone.now(), "summary": summary, "description": link}
        for name, value in {**about, "url": link, **when}.items():
            event.add(name, value)
        for name, value in {
            "action": "DISPLAY",
            "description": summary,
            "trigger": -warning,
        }.items():
            alarm.add(name, value)
        event.add_component(alarm)
        calendar.add_component(event)

    # With no zone, it keeps its hour wherever the device is, and through daylight saving.
    start = datetime.combine(now_for(user).date(), time(reminder_of(user).hour))
    daily = {"dtstart": start, "duration": timedelta(minutes=15), "rrule": {"freq": "daily"}}
    add(f"daily-{user.pk}", _("Peldaño: today's reviews"), "/review", timedelta(), **daily)
    for work in works_of(user).exclude(assignment__due_on=None).select_related("assignment"):
        summary = _("Due: %(title)s") % {"title": work.assignment.title}
        day = {"dtstart": work.assignment.due_on, "duration": timedelta(days=1)}
        add(f"work-{work.pk}", summary, f"/projects/{work.project_id}", timedelta(hours=8), **day)
    return download(calendar.to_ical(), "peldano.ics", "text/calendar; charset=utf-8")
