import secrets
import uuid
from datetime import date, datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Owned
from apps.core.choices import Language
from apps.invitations.choices import Address, EventType, PlaceKind, Source, Tone

MAX_PASSES = 50
HOME_ZONE = "America/Mexico_City"
web_link = URLValidator(["http", "https"], message=_("A link must start with http:// or https://."))


def new_code() -> str:
    """130 random bits, in letters and digits only: chat apps cut a link at a final `-` or `_`."""
    return secrets.token_urlsafe(48).replace("-", "").replace("_", "")[:22]


@cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones())


def known_zone(name: str) -> None:
    if name not in zone_names():
        raise ValidationError(_("Use a time zone's name, such as America/Mexico_City."))


def plausible_date(day: date) -> None:
    if not 1970 <= day.year <= 2200:
        raise ValidationError(_("The year must be between 1970 and 2200."))


def _link(label: Any) -> Any:
    return models.CharField(label, max_length=1000, blank=True, validators=[web_link])


class Event(Owned):
    """The facts. An invitation's texts only point to them, so they are never out of date."""

    name = models.CharField(_("name of the event"), max_length=120)
    type = models.CharField(_("occasion"), max_length=12, choices=EventType)
    # Its time of day is the first moment's. `events.editing` keeps the two in step.
    starts_at = models.DateTimeField(_("date and time"), validators=[plausible_date])
    has_time = models.BooleanField(default=True)  # if not, only the day of `starts_at` counts
    # Set by an upgrade that found times which disagree, until the host has checked them.
    times_to_check = models.BooleanField(default=False)
    last_moment_number = models.PositiveIntegerField(default=0)
    sequence = models.PositiveIntegerField(default=0)  # the calendar file's revision
    timezone = models.CharField(
        _("time zone"), max_length=64, default=HOME_ZONE, validators=[known_zone]
    )
    description = models.TextField(_("about the event"), max_length=2000, blank=True)
    story_notes = models.TextField(_("notes for the story"), max_length=2000, blank=True)
    faq_notes = models.TextField(_("what guests will ask"), max_length=2000, blank=True)
    dress_code = models.CharField(_("dress code"), max_length=120, blank=True)
    capacity = models.PositiveIntegerField(
        _("capacity"), null=True, blank=True, validators=[MaxValueValidator(100_000)]
    )
    rsvp_deadline = models.DateField(
        _("last day to answer"), null=True, blank=True, validators=[plausible_date]
    )
    tone = models.CharField(_("tone"), max_length=8, choices=Tone, default=Tone.WARM)
    address_as = models.CharField(
        _("form of address"), max_length=5, choices=Address, default=Address.TU
    )
    language = models.CharField(
        _("language of the invitation"), max_length=2, choices=Language, default=Language.ES
    )
    share_message = models.TextField(_("WhatsApp message"), max_length=600, blank=True)
    reminder_message = models.TextField(_("Reminder message"), max_length=600, blank=True)
    questions = models.JSONField(default=list)  # see `guests.questions`
    former_facts = models.JSONField(default=list)  # see `claims.review`
    confirmed = models.JSONField(default=list)  # [path, phrase] of each that the host confirmed
    sections = models.JSONField(default=list)  # those that the host switched on
    locked = models.JSONField(default=list)  # those that no model may change

    code = models.CharField(max_length=22, unique=True, default=new_code)
    published_version = models.PositiveIntegerField(null=True)
    published_sections = models.JSONField(default=list)
    # Only while it differs from `language`: guests keep one language until the next publish.
    published_language = models.CharField(max_length=2, choices=Language, blank=True)

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")
        indexes = [models.Index(fields=["owner", "-id"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("invitations:studio", args=[self.pk])

    @property
    def local_start(self) -> datetime:
        return self.starts_at.astimezone(ZoneInfo(self.timezone))

    @property
    def start(self) -> datetime | date:
        """As much as the host has said: the local time, or only the day."""
        return self.local_start if self.has_time else self.local_start.date()

    @property
    def venue(self) -> str:
        return next((moment.place_name for moment in self.places), "")

    @property
    def places(self) -> list["Moment"]:
        return [moment for moment in self.moments.all() if moment.place_name]

    @property
    def itinerary(self) -> list["Moment"]:
        return [m for m in self.moments.all() if m.title and m.time is not None]

    @property
    def is_published(self) -> bool:
        return self.published_version is not None

    @property
    def link(self) -> str:
        """Shows the invitation to anyone, and takes no answers."""
        return settings.BASE_URL + reverse("invitations:guest", args=[self.code])


class Row(models.Model):
    """One line of an event's list. Saving the list replaces them all, so ids keep the order."""

    class Meta:
        abstract = True
        ordering = ["pk"]


class Moment(Row):
    """Something that happens, such as the mass. With no place, it is where the one before was."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="moments")
    # Its id in the API and in placeholders. It is never used again within the event.
    number = models.PositiveIntegerField(default=0)
    title = models.CharField(_("what happens"), max_length=120, blank=True)
    time = models.TimeField(pgettext_lazy("of day", "time"), null=True, blank=True)
    place_name = models.CharField(_("name of the place"), max_length=150, blank=True)
    address = models.CharField(_("street address"), max_length=250, blank=True)
    map_url = _link(_("link to a map"))
    kind = models.CharField(
        _("used for"), max_length=10, choices=PlaceKind, default=PlaceKind.VENUE
    )

    def __str__(self) -> str:
        return self.title or self.place_name


class Hotel(Row):
    event = models.ForeignKey(Event, models.CASCADE, related_name="hotels")
    name = models.CharField(_("hotel"), max_length=150)
    note = models.CharField(_("rate, code or phone"), max_length=250, blank=True)
    url = _link(_("link"))

    def __str__(self) -> str:
        return self.name


class Registry(Row):
    event = models.ForeignKey(Event, models.CASCADE, related_name="registries")
    name = models.CharField(_("shop or kind of gift"), max_length=150)
    note = models.CharField(_("number or note"), max_length=250, blank=True)
    url = _link(_("link"))

    def __str__(self) -> str:
        return self.name


class Sponsor(Row):
    event = models.ForeignKey(Event, models.CASCADE, related_name="sponsors")
    role = models.CharField(_("who they are"), max_length=80)
    names = models.CharField(_("their names"), max_length=250)

    def __str__(self) -> str:
        return self.names


def _photo_name(photo: "Photo", uploaded: str) -> str:
    return f"invitations/{uuid.uuid4().hex}.jpg"


class Photo(models.Model):
    class Use(models.TextChoices):
        COVER = "cover"
        GALLERY = "gallery"
        DESIGN = "design"  # waits for a model to look at it; never shown

    event = models.ForeignKey(Event, models.CASCADE, related_name="photos")
    use = models.CharField(max_length=7, choices=Use)
    file = models.FileField(upload_to=_photo_name)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    # Which part stays in view when a template crops it, in percent from the left and the top.
    focus_x = models.PositiveSmallIntegerField(default=50, validators=[MaxValueValidator(100)])
    focus_y = models.PositiveSmallIntegerField(default=30, validators=[MaxValueValidator(100)])
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Photo {self.pk}"


class Version(models.Model):
    """Never changed once saved. The highest number is the draft; 0 is the starting point."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    # By path, such as "hero.subtitle". A path that is missing takes the built-in wording.
    texts = models.JSONField(default=dict)
    languages = models.JSONField(default=dict)  # by path, the event's language when it was written
    suspects = models.JSONField(default=list)  # [path, phrase] of what a model may have made up
    theme = models.JSONField()
    changed = models.JSONField(default=list)  # the paths and theme keys that this version changed
    source = models.CharField(max_length=10, choices=Source)
    request = models.TextField(blank=True)  # in the host's words
    reply = models.TextField(blank=True)
    provider = models.CharField(max_length=60, blank=True)
    model = models.TextField(blank=True)
    asked_at = models.DateTimeField()  # for a job's version, when the host started the job
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("event", "number", name="one_version_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Household(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="households")
    name = models.CharField(_("family or guest"), max_length=150)
    passes = models.PositiveSmallIntegerField(
        _("passes"), default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_PASSES)]
    )
    phone = models.CharField(_("phone"), max_length=30, blank=True)
    email = models.EmailField(_("email"), blank=True)
    code = models.CharField(max_length=22, unique=True, default=new_code)
    table = models.CharField(pgettext_lazy("seating", "table"), max_length=20, blank=True)
    # Each field as the host's list last had it, so that an import keeps changes made by hand.
    imported = models.JSONField(default=dict)
    sent_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)

    attending = models.PositiveSmallIntegerField(null=True)  # 0 is a "no"
    message = models.TextField(max_length=500, blank=True)
    answers = models.JSONField(default=dict)  # by the id of the host's question
    answered_at = models.DateTimeField(null=True)

    arrived = models.PositiveSmallIntegerField(default=0)
    arrived_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["event", "answered_at"])]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(attending__lte=models.F("passes")), name="within_their_passes"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def link(self) -> str:
        return settings.BASE_URL + reverse("invitations:guest", args=[self.code])
