from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.api import OldestFirst
from apps.core.limits import accepts_upload
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.materials.serializers import FileOrTextSerializer
from apps.projects.api import ProjectView
from apps.projects.models import Exercise
from apps.sessions.homework import exercises, reading
from apps.sessions.homework.serializers import ExerciseSerializer, WorksheetSerializer
from apps.vision.intake import MAX_BYTES


@accepts_upload(MAX_BYTES)
class Exercises(ProjectView):
    pagination_class = OldestFirst

    @extend_schema(responses=ExerciseSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.listed(self.get_object().exercises.all(), ExerciseSerializer)

    @extend_schema(request=FileOrTextSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add a sheet of exercises, from typed text, a photo or a short document."""
        project, given = self.get_object(), self.valid(FileOrTextSerializer)
        if "file" in given:
            return accepted(reading.add_file(self.user, given["file"], project))
        return accepted(reading.add_typed(project, given["text"]))


@accepts_upload(MAX_BYTES)
class Homework(ApiView):
    @extend_schema(request=WorksheetSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request) -> Response:
        """Make a project from a sheet of homework. The job's result has its `project_id`."""
        return accepted(reading.add_file(self.user, self.valid(WorksheetSerializer)["file"]))


class ExerciseDetail(ApiView):
    queryset = Exercise.objects.all()
    serializer_class = ExerciseSerializer
    owner_field = "project__owner"
    lookup_url_kwarg = "exercise_id"

    def patch(self, request: Request, exercise_id: int) -> Response:
        exercise = exercises.reword(self.get_object(), self.valid(ExerciseSerializer)["text"])
        return Response(ExerciseSerializer(exercise).data)

    @extend_schema(responses={201: ExerciseSerializer})
    def post(self, request: Request, exercise_id: int) -> Response:
        """Add one that was missed to the end of this one's sheet."""
        beside, text = self.get_object(), self.valid(ExerciseSerializer)["text"]
        return Response(ExerciseSerializer(exercises.add_beside(beside, text)).data, 201)

    def delete(self, request: Request, exercise_id: int) -> Response:
        exercises.delete_exercise(self.get_object())
        return Response(status=204)
