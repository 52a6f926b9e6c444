from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.classes import access, serializers
from apps.classes.assignments.api import AssignmentView
from apps.classes.board import marking, misconceptions
from apps.classes.board.grid import board_of, works_in
from apps.classes.board.marks import WORKBOOK, marks_as_csv, marks_as_workbook
from apps.classes.models import Work
from apps.classes.serializers import PupilAnswerSerializer, PupilWorkSerializer
from apps.jobs.serializers import AcceptedSerializer
from apps.sessions.record import with_conversations_marked


class Board(AssignmentView):
    serializer_class = serializers.BoardSerializer

    def get(self, request: Request, assignment_id: int) -> Response:
        return Response(self.get_serializer(board_of(self.taught())).data)


class Marks(AssignmentView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, assignment_id: int) -> FileResponse:
        return marks_as_csv(self.taught())


class MarksWorkbook(AssignmentView):
    @extend_schema(responses={(200, WORKBOOK): OpenApiTypes.BINARY})
    def get(self, request: Request, assignment_id: int) -> FileResponse:
        return marks_as_workbook(self.taught())


class Misconceptions(AssignmentView):
    serializer_class = serializers.MisconceptionsSerializer

    def get(self, request: Request, assignment_id: int) -> Response:
        findings = misconceptions.findings_of(self.taught())
        return Response(self.get_serializer({"results": findings}).data)

    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, assignment_id: int) -> Response:
        """Group the class's mistakes anew."""
        job = misconceptions.request_grouping(self.user, self.taught())
        return Response({"job_id": job.pk}, 202)


class Practice(ApiView):
    @extend_schema(request=None, responses=serializers.PracticeGivenSerializer)
    def post(self, request: Request, misconception_id: int) -> Response:
        found = get_object_or_404(access.misconceptions_for(self.user), pk=misconception_id)
        pupils = misconceptions.assign_practice(found)
        return Response({"usernames": [pupil.username for pupil in pupils]})


class WorkView(AssignmentView):
    def work(self) -> Work:
        return get_object_or_404(works_in(self.taught()), pupil__id=self.kwargs["user_id"])


class PupilWork(WorkView):
    serializer_class = PupilWorkSerializer

    def get(self, request: Request, assignment_id: int, user_id: int) -> Response:
        return Response(PupilWorkSerializer(self.work()).data)

    @extend_schema(request=serializers.TeachersNoteSerializer)
    def patch(self, request: Request, assignment_id: int, user_id: int) -> Response:
        work = self.work()
        marking.leave_note(self.user, work, **self.valid(serializers.TeachersNoteSerializer))
        return Response(PupilWorkSerializer(work).data)


class Answers(WorkView):
    @extend_schema(
        parameters=[OpenApiParameter("subtopic_id", int)],
        responses=PupilAnswerSerializer(many=True),
    )
    def get(self, request: Request, assignment_id: int, user_id: int) -> Response:
        rows = access.answers_in(self.work(), request.query_params.get("subtopic_id", ""))
        return self.listed(rows, PupilAnswerSerializer)


class Overrule(ApiView):
    @extend_schema(request=serializers.OverruleSerializer, responses=PupilAnswerSerializer)
    def post(self, request: Request, attempt_id: int) -> Response:
        rows = access.attempts_in(access.works_taught_by(self.user))
        attempt = get_object_or_404(with_conversations_marked(rows), pk=attempt_id)
        marking.overrule(attempt, **self.valid(serializers.OverruleSerializer))
        return Response(PupilAnswerSerializer(attempt).data)
