from typing import Any

from rest_framework import serializers

from apps.invitations import models
from apps.invitations.choices import FontPair, Section, Template
from apps.invitations.studio.generation import MAX_DESCRIPTION_LENGTH, MAX_REQUEST_LENGTH
from apps.invitations.theme import COLOUR
from apps.vision.cascade import AUTO


def sections_field(**options: Any) -> serializers.ListField:
    child = serializers.ChoiceField(Section.values)
    return serializers.ListField(child=child, required=False, max_length=50, **options)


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
    locked = sections_field()
    confirm = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Suspect phrases that are right."
    )


class SuspectSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    phrase = serializers.CharField()
    reason = serializers.ChoiceField(["invented", "outdated", "language"])
    suggestion = serializers.CharField()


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
    locked = sections_field()
    texts = serializers.DictField(child=serializers.CharField())
    invitation = serializers.DictField()
    unconfirmed = serializers.ListField(child=serializers.CharField())
    suspects = SuspectSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class DifferenceSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()


class ComparisonSerializer(serializers.Serializer[Any]):
    texts = DifferenceSerializer(many=True)
    theme = DifferenceSerializer(many=True)


class PublishSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(required=False, min_value=0)
    confirm = serializers.BooleanField(default=False, help_text="Every suspect phrase is right.")


class _JobSerializer(serializers.Serializer[Any]):
    event_id = serializers.IntegerField()
    provider = serializers.CharField(default=AUTO, max_length=60)
    fresh = serializers.BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Any:
        """Clients send null for what they mean to leave out."""
        if type(data) is dict:  # a form has no null
            data = {name: value for name, value in data.items() if value is not None}
        return super().to_internal_value(data)


class DescribeSerializer(_JobSerializer):
    event_id = serializers.IntegerField(required=False)
    description = serializers.CharField(max_length=MAX_DESCRIPTION_LENGTH)


class GenerateSerializer(_JobSerializer):
    prompt = serializers.CharField(max_length=MAX_REQUEST_LENGTH)


class ModifySerializer(_JobSerializer):
    instruction = serializers.CharField(max_length=MAX_REQUEST_LENGTH)


class FromDesignSerializer(_JobSerializer):
    file = serializers.FileField(allow_empty_file=True)
    prompt = serializers.CharField(max_length=MAX_REQUEST_LENGTH, default="", allow_blank=True)
    vision_provider = serializers.CharField(default="", allow_blank=True, max_length=60)
