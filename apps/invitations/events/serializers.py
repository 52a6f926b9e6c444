from datetime import date
from typing import Any

from django.utils.dateparse import parse_date, parse_datetime
from rest_framework import serializers

from apps.invitations import models
from apps.invitations.events.editing import MAX_MOMENTS, MAX_ROWS
from apps.invitations.guests import questions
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


class MomentSerializer(serializers.ModelSerializer[models.Moment]):
    id = serializers.IntegerField(source="number", required=False, allow_null=True)

    class Meta:
        model = models.Moment
        exclude = ["event", "number"]

    def to_internal_value(self, data: Any) -> Any:
        """Clients send null for what they mean to leave out."""
        if type(data) is dict:
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


class PlaceSerializer(serializers.ModelSerializer[models.Moment]):
    name = serializers.CharField(source="place_name", max_length=150)

    class Meta:
        model = models.Moment
        fields = ["name", "kind", "time", "address", "map_url"]


class ItineraryRowSerializer(serializers.Serializer[Any]):
    time = serializers.TimeField()
    title = serializers.CharField(max_length=120)


class GuestQuestionSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(required=False, max_length=20)
    label = serializers.CharField(max_length=questions.MAX_LABEL_LENGTH)  # type: ignore[assignment]
    kind = serializers.ChoiceField(questions.Kind.choices, default=questions.Kind.TEXT.value)
    options = serializers.ListField(child=serializers.CharField(), default=list)


class EventSerializer(serializers.ModelSerializer[models.Event]):
    starts_at = LocalTimeField(validators=[models.plausible_date])
    timezone = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, validators=[models.known_zone]
    )
    venue = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=150)
    sections = sections_field(allow_null=True)
    moments = serializers.ListSerializer[Any](
        child=MomentSerializer(), required=False, max_length=MAX_MOMENTS
    )
    places = serializers.ListSerializer[Any](
        child=PlaceSerializer(), required=False, max_length=MAX_MOMENTS
    )
    itinerary = serializers.ListSerializer[Any](
        child=ItineraryRowSerializer(), required=False, max_length=MAX_MOMENTS
    )
    questions = serializers.ListSerializer[Any](child=GuestQuestionSerializer(), required=False)
    hotels = _rows(models.Hotel)
    registries = _rows(models.Registry)
    sponsors = _rows(models.Sponsor)
    link = serializers.CharField(read_only=True)

    class Meta:
        model = models.Event
        exclude = [
            "owner",
            "code",
            "has_time",
            "locked",
            "published_sections",
            "published_language",
            "last_moment_number",
            "sequence",
            "former_facts",
            "confirmed",
        ]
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
        fields = ["id", "use", "file", "width", "height", "focus_x", "focus_y"]
        read_only_fields = ["width", "height", "focus_x", "focus_y"]


class FocusSerializer(serializers.ModelSerializer[models.Photo]):
    class Meta:
        model = models.Photo
        fields = ["focus_x", "focus_y"]
