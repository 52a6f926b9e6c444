"""What the studio asks the host for, so that no section stays empty or vague."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.invitations.choices import Section
from apps.invitations.models import Event
from apps.invitations.rendering import has_content
from apps.invitations.schema import invitation_of
from apps.invitations.versions import draft_of


def advice_for(event: Event) -> Iterator[tuple[str, str]]:
    """Sentences, each with the URL name of the tab where the host can act on it."""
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
