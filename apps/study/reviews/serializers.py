from typing import Any

from rest_framework import serializers

from apps.grading.types import MAX_ANSWER_LENGTH
from apps.study.access import id_field
from apps.study.models import Card, Review
from apps.study.reviews.schedule import Rating


class QueueQuery(serializers.Serializer[Any]):
    project_id = id_field(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=500, default=50)
    more = serializers.BooleanField(default=False, help_text="Go on past the day's share.")


class AskedCardSerializer(serializers.ModelSerializer[Card]):
    """A card without its answer."""

    project_id = serializers.IntegerField()
    kind = serializers.ChoiceField(["basic", "cloze"])
    question = serializers.CharField(source="draft.question")
    subtopic = serializers.CharField(source="setting")
    subtopic_id = serializers.IntegerField(allow_null=True)

    class Meta:
        model = Card
        fields = (
            "id",
            "project_id",
            "kind",
            "question",
            "subtopic",
            "subtopic_id",
            "origin",
            "due_on",
        )


class ReviewQueueSerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    due = serializers.IntegerField()
    new = serializers.IntegerField()
    done = serializers.IntegerField()
    results = AskedCardSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: rate cards and ask again.")


class ReviewSerializer(serializers.ModelSerializer[Review]):
    card_id = serializers.IntegerField()
    subtopic_id = serializers.IntegerField(allow_null=True)
    proposed_rating = serializers.ChoiceField(Rating.choices, allow_null=True)
    due_on = serializers.DateField(source="card.due_on", allow_null=True)

    class Meta:
        model = Review
        fields = (
            "id",
            "card_id",
            "subtopic_id",
            "question",
            "expected",
            "answer",
            "verdict",
            "decided_by",
            "feedback",
            "appealed",
            "proposed_rating",
            "rating",
            "delayed",
            "due_on",
            "created_at",
        )


class CardAnswerSerializer(serializers.Serializer[Any]):
    answer = serializers.CharField(max_length=MAX_ANSWER_LENGTH, allow_blank=True, default="")
    seconds = serializers.IntegerField(min_value=0, default=0)


class ReviewRatingSerializer(serializers.Serializer[Any]):
    rating = serializers.ChoiceField(
        Rating.choices, required=False, help_text="The proposed one if left out."
    )


class PlannedLessonSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    minutes = serializers.IntegerField()


class PlannedDaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    minutes = serializers.IntegerField()
    reviews = serializers.IntegerField()
    new_cards = serializers.IntegerField()
    lessons = PlannedLessonSerializer(many=True)


class StudyPlanSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()
    fits = serializers.BooleanField(allow_null=True)
    minutes_needed = serializers.IntegerField(allow_null=True)
    subtopics_left_out = serializers.ListField(child=serializers.CharField())
    new_cards_left_out = serializers.IntegerField()
    reviews_left_out = serializers.IntegerField()
    days = PlannedDaySerializer(many=True)
