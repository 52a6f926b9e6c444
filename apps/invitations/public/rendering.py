"""An invitation as the page that a guest opens."""

import base64
import calendar
import hashlib
import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import translation

from apps.invitations.guests import questions
from apps.invitations.guests.rsvp import takes_answers, today_at
from apps.invitations.models import Event, Household
from apps.invitations.placeholders import all_facts, fill
from apps.invitations.public.masthead import masthead, title_fit
from apps.invitations.schema import Invitation, theme_in
from apps.invitations.theme import fonts_of, inks_of
from apps.invitations.voice import voice_of

PRIVATE = {
    "Referrer-Policy": "no-referrer",  # the address is the guest's secret
    "X-Robots-Tag": "noindex, nofollow",
}
_POLICY = (
    "default-src 'none'; style-src 'self' 'sha256-{}'; font-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors {}"
)


@dataclass(frozen=True)
class Sheet:
    event: Event
    invitation: Invitation
    home: str  # the address under which its photos, card and calendar file are
    household: Household | None = None
    is_preview: bool = False

    @property
    def stylesheet(self) -> str:
        return static(f"invitations/guest/{self.invitation['theme']['template']}.css")

    @property
    def revision(self) -> str:
        """Changes with what the link's preview shows, since chat apps cache it by address."""
        shown = json.dumps(
            [self.invitation["language"], self.invitation["event"], self.invitation["theme"]]
        )
        return hashlib.sha256(shown.encode()).hexdigest()[:12]

    @property
    def theme_css(self) -> str:
        """Only validated colours and our own font files go into it."""
        theme = theme_in(self.invitation)
        context = {
            "ink": inks_of(theme),
            "fonts": fonts_of(theme),
            "fit": title_fit(self.event.name),
            "photos": self.event.photos.all(),
        }
        with translation.override("en"):  # or German would write 1,25 for a size
            return render_to_string("invitations/guest/theme.css", context)

    def body(self, typed: QueryDict | None = None, **more: Any) -> str:
        with translation.override(self.event.language):
            return render_to_string("invitations/guest/body.html", self._context(typed) | more)

    def response(self, status: int = 200, **more: Any) -> HttpResponse:
        css = self.theme_css
        context = {"sheet": self, "css": css, "body": self.body(**more), **self.invitation}
        digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
        headers = {
            **PRIVATE,
            "Content-Security-Policy": _POLICY.format(
                digest, "'self'" if self.is_preview else "'none'"
            ),
            "X-Frame-Options": "SAMEORIGIN" if self.is_preview else "DENY",
            "Content-Language": self.event.language,
            "Cache-Control": "private, no-cache",
        }
        page = render_to_string("invitations/guest/page.html", context)
        return HttpResponse(page, status=status, headers=headers)

    def _context(self, typed: QueryDict | None) -> dict[str, Any]:
        hero, *sections = self.invitation["sections"]
        return {
            "sheet": self,
            "template": self.invitation["theme"]["template"],
            "event": self.invitation["event"],
            "hero": hero,
            "sections": [section for section in sections if has_content(section)],
            "has_dress_section": any(section["type"] == "dress_code" for section in sections),
            "head": masthead(self.event, self.household),
            "ink": inks_of(theme_in(self.invitation)),
            "words": voice_of(self.event).words,
            "countdown": _countdown(self.event),
            "month": _month(self.event),
            "rsvp": _rsvp(self.event, self.household, typed),
        }


def has_content(section: dict[str, Any]) -> bool:
    """A heading over an empty list would look broken, so such a section waits for its facts."""
    return all(section.get(part, True) for part in ("items", "dress_code")) and bool(
        section.get("items") or section.get("dress_code") or section.get("text", True)
    )


def _countdown(event: Event) -> str:
    voice, days = voice_of(event), (event.local_start.date() - today_at(event)).days
    if days <= 0:
        return "" if days else voice.words["today"]
    return voice.counted(days, "one_day", "days")


def _month(event: Event) -> dict[str, Any]:
    from babel import Locale

    locale, start = Locale.parse(voice_of(event).locale), event.local_start
    grid = calendar.Calendar(locale.first_week_day)
    return {
        "initials": [locale.days["stand-alone"]["narrow"][day] for day in grid.iterweekdays()],
        "days": list(grid.itermonthdays(start.year, start.month)),
        "chosen": start.day,
    }


def _rsvp(event: Event, household: Household | None, typed: QueryDict | None) -> dict[str, Any]:
    voice = voice_of(event)
    passes, attending = (household.passes, household.attending) if household else (0, None)
    options = [(str(n), voice.counted(n, "one_person", "people")) for n in range(passes, 0, -1)]
    thanks = voice.counted(attending, "one_coming", "coming") if attending else ""
    answers = household.answers if household else {}
    form = {"chosen": str(attending), "message": household.message if household else ""}
    if typed is not None:  # a refused answer is shown again as it was sent
        answers = questions.answers_in(event, typed)
        form = {"chosen": typed.get("attending", ""), "message": typed.get("message", "")}
    return {
        **form,
        "questions": questions.fields_for(event, answers),
        "stands": ""
        if attending is None
        else voice.counted(attending, "still_coming", "still_coming"),
        "is_open": takes_answers(event),
        "by": fill(voice.words["rsvp_by"], all_facts(event)) if event.rsvp_deadline else "",
        "options": [*options, ("0", voice.words["cannot"])],
        "thanks": voice.words["not_coming"] if attending == 0 else thanks,
    }
