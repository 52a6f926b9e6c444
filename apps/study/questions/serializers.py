from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.study.access import id_field
from apps.study.cards.serializers import CardSerializer
from apps.study.models import PracticeAnswer, PracticeTest, Question
from apps.study.questions import bank, practice
from apps.study.serializers import TypedAnswer
from apps.study.subtopics import SubtopicTitle


class StudyQuestionSerializer(serializers.ModelSerializer[Question]):
    subtopic = SubtopicTitle()
    subtopic_id = id_field(required=False, allow_null=True)

    class Meta:
        model = Question
        fields = ("id", "kind", "difficulty", "subtopic", "subtopic_id", "text", "answer", "edited")
        read_only_fields = ("edited",)


class QuestionCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(
        min_value=1, max_value=bank.MAX_AT_ONCE, default=bank.USUAL_COUNT
    )


class NewTestSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(
        min_value=1, max_value=practice.MAX_TEST_LENGTH, default=practice.USUAL_LENGTH
    )
    difficulty = serializers.ChoiceField(Question.Difficulty.choices, required=False)


class TestQuestionSerializer(serializers.ModelSerializer[PracticeAnswer]):
    """`expected` and the verdict are null until the whole test is graded."""

    subtopic = SubtopicTitle()
    subtopic_id = serializers.IntegerField(allow_null=True)
    expected = serializers.CharField(allow_null=True)
    verdict = serializers.ChoiceField(PracticeAnswer.Verdict.choices, allow_null=True)
    decided_by = serializers.ChoiceField(PracticeAnswer.Decider.choices, allow_null=True)
    feedback = serializers.CharField(allow_null=True)
    _SECRET = ("expected", "verdict", "decided_by", "feedback")

    class Meta:
        model = PracticeAnswer
        fields = (
            "id",
            "kind",
            "difficulty",
            "subtopic",
            "subtopic_id",
            "question",
            "answer",
            "appealed",
            "can_retry",
            "expected",
            "verdict",
            "decided_by",
            "feedback",
        )

    def to_representation(self, row: PracticeAnswer) -> dict[str, Any]:
        fields = super().to_representation(row)
        return fields if row.test.graded_at else fields | dict.fromkeys(self._SECRET)


class TestScoreSerializer(serializers.Serializer[Any]):
    points = serializers.FloatField()
    total = serializers.IntegerField()
    undecided = serializers.IntegerField()
    self_graded = serializers.IntegerField()


class PracticeTestSerializer(serializers.ModelSerializer[PracticeTest]):
    status = serializers.ChoiceField(["writing", "open", "grading", "graded"])
    job_id = serializers.IntegerField(allow_null=True)
    score = serializers.SerializerMethodField()
    questions = TestQuestionSerializer(source="answers", many=True)

    class Meta:
        model = PracticeTest
        fields = ("id", "placement", "status", "job_id", "score", "questions", "created_at")

    @extend_schema_field(TestScoreSerializer(allow_null=True))
    def get_score(self, test: PracticeTest) -> Any:
        score = practice.score_of(test)
        return score and vars(score)


class GivenAnswerSerializer(serializers.Serializer[Any]):
    id = id_field()
    answer = TypedAnswer()


class GivenAnswersSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(
        child=GivenAnswerSerializer(), max_length=practice.MAX_TEST_LENGTH, default=list
    )


class OwnVerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(practice.OWN_VERDICTS)


class MissedCardsSerializer(serializers.Serializer[Any]):
    cards = CardSerializer(many=True)
