from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class EventType(models.TextChoices):
    WEDDING = "wedding", _("Wedding")
    XV = "xv", _("XV años")
    BAPTISM = "baptism", _("Baptism")
    BIRTHDAY = "birthday", _("Birthday")
    GRADUATION = "graduation", _("Graduation")
    STUDY_GROUP = "study_group", _("Study group")
    OTHER = "other", _("Another event")


class Tone(models.TextChoices):
    FORMAL = "formal", pgettext_lazy("tone", "Formal")
    WARM = "warm", pgettext_lazy("tone", "Warm")
    PLAYFUL = "playful", pgettext_lazy("tone", "Playful")


class Address(models.TextChoices):
    TU = "tu", _("Familiar (tú, du)")
    USTED = "usted", _("Polite (usted, Sie)")


class PlaceKind(models.TextChoices):
    VENUE = "venue", _("The whole event")
    CEREMONY = "ceremony", _("Ceremony")
    RECEPTION = "reception", _("Reception")


class Section(models.TextChoices):
    """In the order of the page."""

    HERO = "hero", pgettext_lazy("section", "Opening")
    PRAYER = "prayer", pgettext_lazy("section", "Prayer")
    STORY = "story", pgettext_lazy("section", "Story")
    SPONSORS = "sponsors", pgettext_lazy("section", "Parents and padrinos")
    EVENT_DETAILS = "event_details", pgettext_lazy("section", "Date and time")
    LOCATION = "location", pgettext_lazy("section", "Places")
    ITINERARY = "itinerary", pgettext_lazy("section", "Itinerary")
    DRESS_CODE = "dress_code", pgettext_lazy("section", "Dress code")
    GALLERY = "gallery", pgettext_lazy("section", "Photos")
    ACCOMMODATION = "accommodation", pgettext_lazy("section", "Hotels")
    REGISTRY = "registry", pgettext_lazy("section", "Gifts")
    FAQ = "faq", pgettext_lazy("section", "Questions")
    THANK_YOU = "thank_you", pgettext_lazy("section", "Thanks")


class Template(models.TextChoices):
    CLASSIC = "classic", pgettext_lazy("template", "Classic")
    BOTANICAL = "botanical", pgettext_lazy("template", "Botanical")
    MODERN = "modern", pgettext_lazy("template", "Modern")
    FESTIVE = "festive", pgettext_lazy("template", "Festive")


class FontPair(models.TextChoices):
    ELEGANT = "elegant", pgettext_lazy("lettering", "Elegant")
    CLASSIC = "classic", pgettext_lazy("lettering", "Classic")
    ROMANTIC = "romantic", pgettext_lazy("lettering", "Romantic")
    NATURAL = "natural", pgettext_lazy("lettering", "Natural")
    MODERN = "modern", pgettext_lazy("lettering", "Modern")
    MINIMAL = "minimal", pgettext_lazy("lettering", "Minimal")
    PLAYFUL = "playful", pgettext_lazy("lettering", "Playful")


class Source(models.TextChoices):
    BUILT_IN = "built_in", _("Built-in wording")
    GENERATED = "generated", _("Written by the model")
    DESIGN = "design", _("Made from a photo")
    MODIFIED = "modified", _("Changed on request")
    EDITED = "edited", _("Edited by hand")
    RESTORED = "restored", _("Restored from an earlier version")
