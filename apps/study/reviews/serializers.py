from typing import Any

from rest_framework import serializers

from apps.study.access import id_field
from apps.study.cards.draft import Draft
from apps.study.cards.serializers import api_media
from apps.study.models import Card, Review
from apps.study.reviews.asked import Asked
from apps.study.reviews.schedule import Rating
from apps.study.serializers import TypedAnswer


class QueueQuery(serializers.Serializer[Any]):
    project_id = id_field(required=False)
    limit = serializers.IntegerField(min_value=1, max_value=500, default=50)
    more = serializers.BooleanField(default=False, help_text="Go on past the day's share.")


class AskedCardSerializer(serializers.Serializer[Asked]):
    """A card without its answer."""

    id = serializers.IntegerField(source="card.pk")
    project_id = serializers.IntegerField(source="card.project_id")
    kind = serializers.ChoiceField(["basic", "cloze"], source="card.kind")
    question = serializers.CharField()
    new_problem = serializers.SerializerMethodField()
    version = serializers.CharField(help_text="Send it back with the answer.")
    subtopic = serializers.CharField(source="setting")
    subtopic_id = serializers.IntegerField(source="card.subtopic_id", allow_null=True)
    origin = serializers.ChoiceField(Card.Origin.choices, source="card.origin")
    due_on = serializers.DateField(source="card.due_on", allow_null=True)
    media = serializers.SerializerMethodField(help_text="The address of each file that it names.")

    def get_media(self, asked: Asked) -> dict[str, str]:
        return api_media(asked.card, Draft(asked.question))

    def get_new_problem(self, asked: Asked) -> bool:
        return asked.problem is not None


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
            "can_retry",
            "new_problem",
            "proposed_rating",
            "rating",
            "delayed",
            "due_on",
            "created_at",
        )


class CardAnswerSerializer(serializers.Serializer[Any]):
    answer = TypedAnswer(default="")
    seconds = serializers.IntegerField(min_value=0, default=0)
    version = serializers.CharField(default="", help_text="From the queue. 409 if it is stale.")


class ReviewRatingSerializer(serializers.Serializer[Any]):
    rating = serializers.ChoiceField(
        Rating.choices, required=False, help_text="The proposed one if left out."
    )


class PlannedLessonSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    minutes = serializers.IntegerField()
    revision = serializers.BooleanField()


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
