from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.choices import current_language
from apps.core.deletion import delete_with_retry
from apps.projects import profile
from apps.projects.editing import update_project
from apps.projects.models import Project, Subtopic
from apps.projects.serializers import (
    NoteSerializer,
    ProfileSerializer,
    ProjectSerializer,
    SubtopicSerializer,
    SyllabusSerializer,
)
from apps.projects.syllabus import change_subtopic, remove_subtopic, replace_syllabus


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
        project = update_project(
            self.get_object().pk, **self.valid(ProjectSerializer, partial=True)
        )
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


class SubtopicDetail(ApiView):
    queryset = Subtopic.objects.all()
    serializer_class = SubtopicSerializer
    owner_field = "project__owner"
    lookup_url_kwarg = "subtopic_id"

    def patch(self, request: Request, subtopic_id: int) -> Response:
        """Rename it, or move it to a `position` in the syllabus, counted from 0."""
        subtopic = self.get_object()
        change_subtopic(subtopic, **self.valid(SubtopicSerializer, partial=True))
        return Response(SubtopicSerializer(subtopic).data)

    def delete(self, request: Request, subtopic_id: int) -> Response:
        """Take it out of the syllabus. Its cards and its record stay."""
        remove_subtopic(self.get_object())
        return Response(status=204)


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
