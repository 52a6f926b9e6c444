from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.choices import Method
from apps.sessions.models import Turn
from apps.study.access import ProjectView, StudyView
from apps.study.progress import activity, mastery
from apps.study.progress.evidence import evidence_for
from apps.study.progress.methods import recall_by_method
from apps.study.questions.api import TestQuestionSerializer
from apps.study.reviews.api import ReviewSerializer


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


class Mastery(ProjectView):
    serializer_class = MasteryMapSerializer

    def get(self, request: Request, project_id: int) -> Response:
        claims = mastery.mastery_map(self.get_object())
        return Response(MasteryMapSerializer({"subtopics": claims}).data)


class Evidence(ProjectView):
    @extend_schema(parameters=[EvidenceQuery], responses=EvidenceSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The latest answers behind one subtopic's level."""
        found = evidence_for(self.get_object(), self.query(EvidenceQuery)["subtopic"])
        return Response(EvidenceSerializer(found).data)


class Progress(StudyView):
    serializer_class = LearnerProgressSerializer

    def get(self, request: Request) -> Response:
        found = {
            "due": activity.due_days(self.user),
            "days": activity.past_days(self.user),
            "methods": recall_by_method(self.user),
        }
        return Response(LearnerProgressSerializer(found).data)
