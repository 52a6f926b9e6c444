from typing import Any

from rest_framework import serializers

from apps.core.choices import Method
from apps.projects.models import Attempt, Level, Subtopic
from apps.study.access import id_field
from apps.study.questions.serializers import PracticeTestSerializer, TestQuestionSerializer
from apps.study.reviews.serializers import ReviewSerializer


class MasteryRowSerializer(serializers.Serializer[Subtopic]):
    id = serializers.IntegerField()
    subtopic = serializers.CharField(source="title")
    level = serializers.ChoiceField(Level.choices)
    needs_work = serializers.BooleanField(help_text="Show it in place of the level.")
    slipping = serializers.SerializerMethodField()

    def get_slipping(self, subtopic: Subtopic) -> bool:
        return subtopic.pk in self.context["slipping"]


class MasteryMapSerializer(serializers.Serializer[Any]):
    subtopics = MasteryRowSerializer(many=True)


class EvidenceQuery(serializers.Serializer[Any]):
    subtopic = serializers.CharField(default="", allow_blank=True)
    subtopic_id = id_field(required=False)


class EvidenceAttemptSerializer(serializers.ModelSerializer[Attempt]):
    in_conversation = serializers.BooleanField()

    class Meta:
        model = Attempt
        fields = (
            "id",
            "origin",
            "in_conversation",
            "url",
            "question",
            "words",
            "outcome",
            "aided",
            "delayed",
            "overruled",
            "created_at",
        )


class TurnEvidenceSerializer(serializers.Serializer[Attempt]):
    session_id = serializers.IntegerField(source="origin_id")
    message_id = serializers.IntegerField(source="answer_id")
    message = serializers.CharField(source="words")
    evidence = serializers.CharField()
    created_at = serializers.DateTimeField()


class EvidenceCountsSerializer(serializers.Serializer[Any]):
    attempts = serializers.IntegerField()
    shown = serializers.IntegerField()
    retained = serializers.IntegerField()
    cards = serializers.IntegerField()


class EvidenceSerializer(serializers.Serializer[Any]):
    counts = EvidenceCountsSerializer()
    retained = ReviewSerializer(many=True)
    shown = TurnEvidenceSerializer(many=True)
    turns = TurnEvidenceSerializer(many=True)
    reviews = ReviewSerializer(many=True)
    test_answers = TestQuestionSerializer(many=True)


class DueDaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    cards = serializers.IntegerField()


class PastDaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    reviews = serializers.IntegerField()
    delayed = serializers.IntegerField()
    recalled = serializers.IntegerField()
    minutes = serializers.IntegerField()


class MethodRecallSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(Method.choices)
    reviews = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)
    best = serializers.BooleanField()


class TakenTestSerializer(PracticeTestSerializer):
    project_id = serializers.IntegerField()

    class Meta(PracticeTestSerializer.Meta):
        fields = ("id", "project_id", "placement", "score", "submitted_at")  # type: ignore[assignment]


class LearnerProgressSerializer(serializers.Serializer[Any]):
    due = DueDaySerializer(many=True)
    days = PastDaySerializer(many=True)
    tests = TakenTestSerializer(many=True)
    methods = MethodRecallSerializer(many=True)
