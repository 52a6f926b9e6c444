from datetime import date
from typing import Any

from django.utils.dateparse import parse_date, parse_datetime
from rest_framework import serializers

from apps.invitations import models, sharing
from apps.invitations.choices import FontPair, Section, Template
from apps.invitations.events import MOST_ROWS
from apps.invitations.generation import LONGEST_REQUEST
from apps.invitations.theme import COLOUR
from apps.vision.cascade import AUTO


class LocalTimeField(serializers.DateTimeField):
    """With no offset, it stays naive here and means the time at the event's place."""

    def to_internal_value(self, value: Any) -> Any:
        try:
            parsed = parse_datetime(value) if ":" in value else parse_date(value)
        except (TypeError, ValueError):
            parsed = None
        return parsed or self.fail("invalid", format="YYYY-MM-DD[Thh:mm[+hh:mm]]")

    def to_representation(self, value: date) -> str:
        return value.isoformat()

    def get_attribute(self, instance: models.Event) -> Any:
        return instance.start


def _rows(row: type[models.Row]) -> Any:
    meta = type("Meta", (), {"model": row, "exclude": ["id", "event"]})
    serializer = type(f"{row.__name__}Serializer", (serializers.ModelSerializer,), {"Meta": meta})
    return serializer(many=True, required=False, max_length=MOST_ROWS)


def _sections(**options: Any) -> serializers.ListField:
    child = serializers.ChoiceField(Section.values)
    return serializers.ListField(child=child, required=False, max_length=50, **options)


class EventSerializer(serializers.ModelSerializer[models.Event]):
    starts_at = LocalTimeField(validators=[models.plausible_date])
    timezone = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, validators=[models.known_zone]
    )
    venue = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=150)
    sections = _sections(allow_null=True)
    places = _rows(models.Place)
    itinerary = _rows(models.Moment)
    hotels = _rows(models.Hotel)
    registries = _rows(models.Registry)
    sponsors = _rows(models.Sponsor)
    link = serializers.CharField(read_only=True)

    class Meta:
        model = models.Event
        exclude = ["owner", "code", "has_time", "locked", "published_sections"]
        read_only_fields = ["published_version"]

    def validate(self, facts: dict[str, Any]) -> dict[str, Any]:
        """Clients send null for what they mean to leave out."""
        if not facts.get("timezone"):
            facts.pop("timezone", None)
        if facts.get("sections") is None:
            facts.pop("sections", None)
        return facts


class ThemeSerializer(serializers.Serializer[Any]):
    template = serializers.ChoiceField(Template.values, required=False)
    font_pair = serializers.ChoiceField(FontPair.values, required=False, allow_blank=True)
    primary = serializers.RegexField(COLOUR, required=False)
    secondary = serializers.RegexField(COLOUR, required=False)
    accent = serializers.RegexField(COLOUR, required=False)
    background = serializers.RegexField(COLOUR, required=False)
    text = serializers.RegexField(COLOUR, required=False)


class EditSerializer(serializers.Serializer[Any]):
    texts = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    theme = ThemeSerializer(default=dict)
    locked = _sections()


class VersionSerializer(serializers.ModelSerializer[models.Version]):
    class Meta:
        model = models.Version
        fields = [
            "number",
            "source",
            "request",
            "reply",
            "changed",
            "provider",
            "model",
            "created_at",
        ]


class DraftSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    published_version = serializers.IntegerField(allow_null=True)
    locked = _sections()
    texts = serializers.DictField(child=serializers.CharField())
    invitation = serializers.DictField()


class DifferenceSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class ComparisonSerializer(serializers.Serializer[Any]):
    texts = DifferenceSerializer(many=True)
    theme = DifferenceSerializer(many=True)


class PublishSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(required=False, min_value=0)


class _JobSerializer(serializers.Serializer[Any]):
    event_id = serializers.IntegerField()
    provider = serializers.CharField(default=AUTO, max_length=60)
    fresh = serializers.BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Any:
        """Clients send null for what they mean to leave out."""
        if type(data) is dict:  # a form has no null
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


class GenerateSerializer(_JobSerializer):
    prompt = serializers.CharField(max_length=LONGEST_REQUEST)


class ModifySerializer(_JobSerializer):
    instruction = serializers.CharField(max_length=LONGEST_REQUEST)


class FromDesignSerializer(_JobSerializer):
    file = serializers.FileField(allow_empty_file=True)
    prompt = serializers.CharField(max_length=LONGEST_REQUEST, default="", allow_blank=True)
    vision_provider = serializers.CharField(default="", allow_blank=True, max_length=60)


class PhotoSerializer(serializers.ModelSerializer[models.Photo]):
    file = serializers.FileField(write_only=True, allow_empty_file=True)
    use = serializers.ChoiceField(["gallery", "cover"], default="gallery")

    class Meta:
        model = models.Photo
        fields = ["id", "use", "file", "width", "height"]
        read_only_fields = ["width", "height"]


class HouseholdSerializer(serializers.ModelSerializer[models.Household]):
    phone = serializers.CharField(max_length=30, required=False, allow_blank=True, allow_null=True)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, allow_null=True
    )
    link = serializers.CharField(read_only=True)
    whatsapp_url = serializers.SerializerMethodField()

    class Meta:
        model = models.Household
        exclude = ["event", "code"]
        read_only_fields = ["message", "answered_at", "sent_at"]

    def get_whatsapp_url(self, household: models.Household) -> str:
        return sharing.whatsapp_link(household.event, household)

    def to_representation(self, household: models.Household) -> dict[str, Any]:
        return super().to_representation(household) | contact_of(household)


def contact_of(household: models.Household) -> dict[str, Any]:
    contact = {"phone": household.phone or None, "email": household.email or None}
    return {"name": household.name, "passes": household.passes, **contact}


class ListUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    preview = serializers.BooleanField(default=False, help_text="Read the list and store nothing.")


class GuestImportSerializer(serializers.Serializer[Any]):
    households = serializers.ListField(child=serializers.DictField())
    row_problems = serializers.ListField(child=serializers.DictField())
    new = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
