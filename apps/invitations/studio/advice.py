"""What the studio asks the host for, so that no section stays empty or vague."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.invitations.choices import Section, Source
from apps.invitations.claims.review import outdated
from apps.invitations.guests.households import households_of
from apps.invitations.guests.rsvp import today_at
from apps.invitations.models import Event
from apps.invitations.public.rendering import has_content
from apps.invitations.schema import invitation_of
from apps.invitations.studio.versions import draft_of


def warnings_for(event: Event) -> Iterator[str]:
    """What is probably a mistake in the details. The host may publish all the same."""
    today = today_at(event)
    if event.local_start.date() < today:
        yield _("The event's date has passed, so guests cannot answer.")
    elif event.rsvp_deadline and event.rsvp_deadline < today:
        yield _("The last day to answer has passed, so guests cannot answer.")
    if not event.places:
        yield _("The invitation names no place.")
    # These cannot be withheld from guests as a text can.
    labels = [event.dress_code, *(m.title for m in event.moments.all())]
    labels += [question["label"] for question in event.questions]
    for suspect in outdated(event, {f"label.{n}": text for n, text in enumerate(labels)}):
        yield _("“%(text)s” may still name an earlier time, date or place.") % {
            "text": suspect.text
        }
    if event.times_to_check:
        yield _("This event's times may disagree. Check them under Details, and save.")


def advice_for(event: Event) -> Iterator[tuple[str, str]]:
    """Sentences, each with the URL name of the tab where the host can act on it."""
    if any(not (moment.address or moment.map_url) for moment in event.places):
        yield _("Add the address, so that guests get directions."), "invitations:details"
    is_unlisted = any(moment.title and not moment.place_name for moment in event.moments.all())
    if is_unlisted and Section.ITINERARY not in event.sections:
        yield _("Switch the itinerary on, so that guests see every moment."), "invitations:details"
    for section in invitation_of(event, draft_of(event))["sections"]:
        name = section["type"]
        if name == Section.STORY and not event.story_notes:
            yield _("Add notes for the story, so that it can tell yours."), "invitations:details"
        elif name == Section.FAQ and not event.faq_notes:
            yield (
                _("Note what guests will ask, such as parking or children."),
                "invitations:details",
            )
        elif name not in (Section.STORY, Section.FAQ) and not has_content(section):
            sentence = _("“%(section)s” is hidden until you fill it in.")
            tab = "invitations:photos" if name == Section.GALLERY else "invitations:details"
            yield sentence % {"section": Section(name).label}, tab
    if not event.versions.filter(source=Source.EDITED).exists():
        yield _("Try another template, or adjust the colours."), "invitations:design"
    yield _next_for_the_guests(event)


def _next_for_the_guests(event: Event) -> tuple[str, str]:
    if not event.households.exists():
        return _("Add your guests, and see who is coming."), "invitations:guests"
    if households_of(event, "unsent").exists():
        return _("Send each household its link."), "invitations:share"
    return _("See who is coming."), "invitations:guests"
