from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.study.access import ProjectView, StudyView
from apps.study.models import PracticeAnswer, PracticeTest, Question
from apps.study.questions import bank, placement, practice
from apps.study.questions.serializers import (
    GivenAnswersSerializer,
    MissedCardsSerializer,
    NewTestSerializer,
    OwnVerdictSerializer,
    PracticeTestSerializer,
    QuestionCountSerializer,
    StudyQuestionSerializer,
    TestQuestionSerializer,
)
from apps.study.serializers import LessonOnMistakeSerializer
from apps.study.teach import teach


class Questions(ProjectView):
    serializer_class = StudyQuestionSerializer

    @extend_schema(operation_id="questions_list", responses=StudyQuestionSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.listed(
            self.get_object().questions.select_related("subtopic"), StudyQuestionSerializer
        )

    @extend_schema(responses={201: StudyQuestionSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        question = Question(project=self.get_object(), owner=self.user)
        bank.save_question(question, **self.valid(StudyQuestionSerializer))
        return Response(StudyQuestionSerializer(question).data, 201)


class Generate(ProjectView):
    @extend_schema(request=QuestionCountSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Replace the generated questions. Those with `edited` are never touched."""
        project = self.get_object()
        return accepted(bank.request_questions(project, **self.valid(QuestionCountSerializer)))


class QuestionDetail(StudyView):
    queryset = Question.objects.all()
    serializer_class = StudyQuestionSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(StudyQuestionSerializer(self.get_object()).data)

    def patch(self, request: Request, pk: int) -> Response:
        question = self.get_object()
        bank.save_question(question, **self.valid(StudyQuestionSerializer, partial=True))
        return Response(StudyQuestionSerializer(question).data)

    def delete(self, request: Request, pk: int) -> Response:
        self.get_object().delete()
        return Response(status=204)


class Tests(ProjectView):
    @extend_schema(operation_id="tests_list", responses=PracticeTestSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        tests = self.get_object().tests.prefetch_related("answers__subtopic")
        return self.listed(tests, PracticeTestSerializer)

    @extend_schema(request=NewTestSerializer, responses={201: PracticeTestSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        test = practice.start_test(self.get_object(), **self.valid(NewTestSerializer))
        return Response(PracticeTestSerializer(test).data, 201)


class Placement(ProjectView):
    @extend_schema(
        request=None, responses={201: PracticeTestSerializer, 202: PracticeTestSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        """A test of the next eight subtopics. 202 while the job `job_id` writes its questions."""
        test = placement.start_placement(self.get_object())
        return Response(PracticeTestSerializer(test).data, 202 if test.status == "writing" else 201)


class TestView(StudyView):
    queryset = PracticeTest.objects.prefetch_related("answers__subtopic")
    serializer_class = PracticeTestSerializer

    def given(self) -> dict[int, str]:
        return {row["id"]: row["answer"] for row in self.valid(GivenAnswersSerializer)["answers"]}


class TestDetail(TestView):
    def get(self, request: Request, pk: int) -> Response:
        return Response(PracticeTestSerializer(self.get_object()).data)

    @extend_schema(request=GivenAnswersSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Keep answers without handing the test in."""
        practice.save_answers(self.get_object(), self.given())
        return self.get(request, pk)

    def delete(self, request: Request, pk: int) -> Response:
        practice.delete_test(self.get_object())
        return Response(status=204)


class Submit(TestView):
    @extend_schema(request=GivenAnswersSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return accepted(practice.hand_in(self.get_object(), self.given()))


class RetryGrading(TestView):
    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Grade again the answers that have `can_retry`."""
        return accepted(practice.retry(self.get_object()))


class ReviewMissed(TestView):
    @extend_schema(request=None, responses=MissedCardsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Make cards of the questions that were missed."""
        cards = practice.review_missed(self.get_object())
        return Response(MissedCardsSerializer({"cards": cards}).data)


class AnswerView(StudyView):
    queryset = PracticeAnswer.objects.all()
    owner_field = "test__owner"
    serializer_class = TestQuestionSerializer


class AppealAnswer(AnswerView):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        practice.appeal(self.get_object())
        return Response(TestQuestionSerializer(self.get_object()).data)


class TeachAnswer(AnswerView):
    @extend_schema(request=None, responses={201: LessonOnMistakeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a lesson on this missed answer."""
        return Response(LessonOnMistakeSerializer({"session": teach(self.get_object())}).data, 201)


class MarkAnswer(AnswerView):
    @extend_schema(request=OwnVerdictSerializer)
    def post(self, request: Request, pk: int) -> Response:
        row = self.get_object()
        practice.mark_own(row, **self.valid(OwnVerdictSerializer))
        return Response(TestQuestionSerializer(row).data)
