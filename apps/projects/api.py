from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.choices import current_language
from apps.core.deletion import delete_with_retry
from apps.projects import profile
from apps.projects.models import Project
from apps.projects.serializers import (
    NoteSerializer,
    ProfileSerializer,
    ProjectSerializer,
    SyllabusSerializer,
)
from apps.projects.syllabus import replace_syllabus


class ProjectView(ApiView):
    queryset = Project.objects.all()
    lookup_url_kwarg = "project_id"


class Projects(ProjectView):
    serializer_class = ProjectSerializer

    @extend_schema(operation_id="projects_list", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), ProjectSerializer)

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        fields = {"lang": current_language(), **self.valid(ProjectSerializer)}
        project = Project.objects.create(owner=self.user, **fields)
        return Response(ProjectSerializer(project).data, 201)


class ProjectDetail(ProjectView):
    serializer_class = ProjectSerializer

    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectSerializer(self.get_object()).data)

    def patch(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        ProjectSerializer().update(project, self.valid(ProjectSerializer, partial=True))
        return Response(ProjectSerializer(project).data)

    def delete(self, request: Request, project_id: int) -> Response:
        delete_with_retry(self.get_object())
        return Response(status=204)


class Syllabus(ProjectView):
    serializer_class = SyllabusSerializer

    def get(self, request: Request, project_id: int) -> Response:
        return Response(SyllabusSerializer(self.get_object()).data)

    def put(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        replace_syllabus(project, self.valid(SyllabusSerializer)["titles"])
        return Response(SyllabusSerializer(project).data)


class Notes(ProjectView):
    @extend_schema(responses=NoteSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.listed(self.get_object().notes.all(), NoteSerializer)


class OwnProfile(ApiView):
    serializer_class = ProfileSerializer

    def get(self, request: Request) -> Response:
        return Response(ProfileSerializer(profile.profile_of(self.user)).data)

    def put(self, request: Request) -> Response:
        saved = profile.answer_questionnaire(self.user, self.valid(ProfileSerializer)["answers"])
        return Response(ProfileSerializer(saved).data)
