from typing import Any

from rest_framework import serializers

from apps.core.choices import Method
from apps.sessions.models import Turn
from apps.study.progress import mastery
from apps.study.questions.serializers import TestQuestionSerializer
from apps.study.reviews.serializers import ReviewSerializer


class ClaimSerializer(serializers.Serializer[Any]):
    subtopic = serializers.CharField()
    level = serializers.ChoiceField(mastery.Level.choices)
    slipping = serializers.BooleanField()


class MasteryMapSerializer(serializers.Serializer[Any]):
    subtopics = ClaimSerializer(many=True)


class EvidenceQuery(serializers.Serializer[Any]):
    subtopic = serializers.CharField(default="", allow_blank=True)


class TurnEvidenceSerializer(serializers.Serializer[Turn]):
    session_id = serializers.IntegerField()
    message_id = serializers.IntegerField(source="user_message_id")
    message = serializers.CharField(source="user_message.content")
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


class LearnerProgressSerializer(serializers.Serializer[Any]):
    due = DueDaySerializer(many=True)
    days = PastDaySerializer(many=True)
    methods = MethodRecallSerializer(many=True)
