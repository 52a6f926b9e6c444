from rest_framework import serializers

from apps.core.choices import Language
from apps.grading.types import MAX_ANSWER_LENGTH, MAX_QUESTION_LENGTH, Decider, Verdict


class TypedAnswerSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=MAX_QUESTION_LENGTH, allow_blank=True, default="")
    expected = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    answer = serializers.CharField(max_length=MAX_ANSWER_LENGTH, allow_blank=True)
    lang = serializers.ChoiceField(
        Language.choices, default="en", help_text="How numbers are read and feedback is written."
    )
    subject_is_language = serializers.BooleanField(default=False, help_text="Accents count.")
    appeal = serializers.BooleanField(default=False, help_text="Ask the model to look again.")


class TypedGradeSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    decided_by = serializers.ChoiceField([decider.value for decider in Decider])
    feedback = serializers.CharField()
    can_retry = serializers.BooleanField(help_text="The model failed; sending it again may help.")
