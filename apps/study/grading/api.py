from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.choices import Language
from apps.study.grading.grade import grade
from apps.study.grading.types import LONGEST_ANSWER, LONGEST_QUESTION, Decider, Typed, Verdict


class TypedAnswerSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=LONGEST_QUESTION, allow_blank=True, default="")
    expected = serializers.CharField(max_length=LONGEST_QUESTION)
    answer = serializers.CharField(max_length=LONGEST_ANSWER, allow_blank=True)
    lang = serializers.ChoiceField(
        Language.choices, default="en", help_text="How numbers are read and feedback is written."
    )
    subject_is_language = serializers.BooleanField(default=False, help_text="Accents count.")
    appeal = serializers.BooleanField(default=False, help_text="Ask the model to look again.")


class TypedGradeSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    decided_by = serializers.ChoiceField([decider.value for decider in Decider])
    feedback = serializers.CharField()


class GradeView(ApiView):
    @extend_schema(
        operation_id="grade", request=TypedAnswerSerializer, responses=TypedGradeSerializer
    )
    def post(self, request: Request) -> Response:
        """Grade a typed answer. Rules cost nothing; a model's verdict costs one tutor turn."""
        fields = self.valid(TypedAnswerSerializer)
        appeal = fields.pop("appeal")
        return Response(TypedGradeSerializer(grade(self.user, Typed(**fields), appeal)).data)
