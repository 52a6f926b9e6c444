from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.projects.models import TITLE_LENGTH
from apps.study.access import id_field
from apps.study.cards.columns import Role
from apps.study.cards.draft import Draft
from apps.study.cards.media import prefetch_urls
from apps.study.models import Card
from apps.study.subtopics import SubtopicTitle

DECISIONS = [Card.Status.ACTIVE, Card.Status.SUSPENDED, Card.Status.REJECTED]


def api_media(card: Card, shown: Draft) -> dict[str, str]:
    return {name: f"/api{url}" for name, url in card.media_urls.items() if name in shown.media}


class CardListSerializer(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> Any:
        prefetch_urls(cards := list(data))
        return super().to_representation(cards)


class CardSerializer(serializers.ModelSerializer[Card]):
    project_id = serializers.IntegerField(read_only=True)
    kind = serializers.ChoiceField(["basic", "cloze"], read_only=True)
    tags = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    subtopic = SubtopicTitle()
    subtopic_id = id_field(required=False, allow_null=True)
    media = serializers.SerializerMethodField(help_text="The address of each file that it names.")

    class Meta:
        model = Card
        list_serializer_class = CardListSerializer
        read_only_fields = (
            "id",
            "status",
            "origin",
            "source_url",
            "method",
            "due_on",
            "stability",
            "difficulty",
            "reviewed_at",
            "created_at",
        )
        fields = (
            *read_only_fields,
            "project_id",
            "kind",
            "front",
            "back",
            "extra",
            "tags",
            "subtopic",
            "subtopic_id",
            "media",
        )

    def get_media(self, card: Card) -> dict[str, str]:
        return api_media(card, card.visible)

    def to_representation(self, card: Card) -> dict[str, Any]:
        shown = card.visible
        sides = {"front": shown.front, "back": shown.back, "extra": shown.extra}
        return super().to_representation(card) | sides


class CardChangeSerializer(CardSerializer):
    status = serializers.ChoiceField(DECISIONS, required=False)


class CardsQuery(serializers.Serializer[Any]):
    status = serializers.ChoiceField(
        Card.Status.choices, required=False, help_text="All but the rejected ones if left out."
    )
    q = serializers.CharField(max_length=TITLE_LENGTH, default="", allow_blank=True)


class CardDecisionSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(DECISIONS, write_only=True)
    ids = serializers.ListField(
        child=id_field(),
        max_length=500,
        required=False,
        write_only=True,
        help_text="Every candidate if left out.",
    )
    changed = serializers.IntegerField(read_only=True)


class CardSourceSerializer(serializers.Serializer[Any]):
    session_id = id_field(required=False)
    conversation_id = id_field(required=False)
    material_id = id_field(required=False)

    def validate(self, given: dict[str, int]) -> dict[str, int]:
        if len(given) != 1:
            raise serializers.ValidationError(
                _("Give one of session_id, conversation_id and material_id.")
            )
        return given


class VocabularyCardsSerializer(serializers.Serializer[Any]):
    conversation_id = id_field()
    both_ways = serializers.BooleanField(default=False)


class CardFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    front = serializers.IntegerField(min_value=1, required=False, help_text="A column, from 1.")
    back = serializers.IntegerField(min_value=1, required=False, help_text="A column, from 1.")
    columns = serializers.ListField(
        child=serializers.ChoiceField(Role.choices),
        required=False,
        help_text="The role of each column, from the first.",
    )
    header = serializers.BooleanField(
        allow_null=True, required=False, help_text="Whether the first row names the columns."
    )
    preview = serializers.BooleanField(default=False, help_text="Store nothing.")


class CardRowProblemSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    detail = serializers.CharField()


class ImportedCardsSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    duplicates = serializers.IntegerField()
    row_problems = CardRowProblemSerializer(many=True)


class ImportedFileSerializer(ImportedCardsSerializer):
    updated = serializers.IntegerField()
    reviews = serializers.IntegerField()
    missing_media = serializers.ListField(child=serializers.CharField())
    notices = serializers.ListField(child=serializers.CharField())


class CardColumnSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.CharField()
    samples = serializers.ListField(child=serializers.CharField())


class PreviewedCardSerializer(serializers.Serializer[Any]):
    front = serializers.CharField(source="draft.front")
    back = serializers.CharField(source="draft.back")
    extra = serializers.CharField(source="draft.extra")
    tags = serializers.ListField(child=serializers.CharField(), source="draft.tags")
    subtopic = serializers.CharField()


class CardPreviewSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    cards = PreviewedCardSerializer(many=True)
    columns = CardColumnSerializer(many=True)
    header = serializers.BooleanField()
    row_problems = CardRowProblemSerializer(many=True)
    missing_media = serializers.ListField(child=serializers.CharField())
    notices = serializers.ListField(child=serializers.CharField())
