"""A guest's answer."""

from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict
from apps.core.limits import check_rate
from apps.invitations.guests.questions import Answers, checked_answers
from apps.invitations.models import Event, Household
from apps.invitations.voice import voice_of

ANSWERS_A_MINUTE = 20


def today_at(event: Event) -> date:
    return timezone.localdate(timezone=event.local_start.tzinfo)


def takes_answers(event: Event) -> bool:
    """Through the whole of the last day, where the event is."""
    return today_at(event) <= (event.rsvp_deadline or event.local_start.date())


def answer(
    event: Event, household: Household, attending: int, message: str, answers: Answers
) -> None:
    """An answer replaces the one before it, so two tabs cannot add up to more than the passes."""
    check_rate(f"rsvp:{household.pk}", ANSWERS_A_MINUTE)
    if not takes_answers(event):
        raise Conflict("rsvp_closed", voice_of(event).words["closed"])
    answers = checked_answers(event, answers, attending)
    # One conditional UPDATE, in case the host lowers the passes while the guest has the page open.
    within = Household.objects.filter(pk=household.pk, passes__gte=attending)
    if not within.update(
        attending=attending, message=message, answers=answers, answered_at=timezone.now()
    ):
        detail = _("That is more people than this invitation has seats for.")
        raise AppError("too_many_guests", detail)
