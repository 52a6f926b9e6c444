from datetime import date
from typing import Any

from django.utils.dateparse import parse_date, parse_datetime
from rest_framework import serializers

from apps.invitations import models
from apps.invitations.events.editing import MAX_ROWS
from apps.invitations.studio.serializers import (
    sections_field,
)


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
    return serializer(many=True, required=False, max_length=MAX_ROWS)


class EventSerializer(serializers.ModelSerializer[models.Event]):
    starts_at = LocalTimeField(validators=[models.plausible_date])
    timezone = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, validators=[models.known_zone]
    )
    venue = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=150)
    sections = sections_field(allow_null=True)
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


class PhotoSerializer(serializers.ModelSerializer[models.Photo]):
    file = serializers.FileField(write_only=True, allow_empty_file=True)
    use = serializers.ChoiceField(["gallery", "cover"], default="gallery")

    class Meta:
        model = models.Photo
        fields = ["id", "use", "file", "width", "height"]
        read_only_fields = ["width", "height"]
