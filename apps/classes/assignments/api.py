from django.db.models import IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.accounts.models import User
from apps.classes import access
from apps.classes.assignments import lifecycle
from apps.classes.models import Assignment
from apps.classes.people.api import ClassView
from apps.classes.serializers import (
    AssignmentSerializer,
    DueDateSerializer,
    NewAssignmentSerializer,
)
from apps.projects.models import Project


def as_seen_by(user: User) -> QuerySet[Assignment]:
    work = access.works_of(user).filter(assignment=OuterRef("pk"))
    source = Project.objects.of(user).filter(pk=OuterRef("source"))
    project = Coalesce(work.values("project"), source.values("pk"), output_field=IntegerField())
    rows = access.assignments_of(user).select_related("school_class")
    return rows.annotate(project_id=project, note=Subquery(work.values("note")))


class AssignmentView(ApiView):
    def taught(self) -> Assignment:
        rows = access.assignments_taught_by(self.user)
        return get_object_or_404(rows, pk=self.kwargs["assignment_id"])


class ClassAssignments(ClassView):
    @extend_schema(request=NewAssignmentSerializer, responses={201: AssignmentSerializer})
    def post(self, request: Request, class_id: int) -> Response:
        school_class, given = self.taught(), self.valid(NewAssignmentSerializer)
        source = get_object_or_404(Project.objects.of(self.user), pk=given["project_id"])
        made = lifecycle.assign(school_class, source, given["due_on"])
        return Response(AssignmentSerializer(as_seen_by(self.user).get(pk=made.pk)).data, 201)


class Assignments(ApiView):
    @extend_schema(operation_id="assignments_list", responses=AssignmentSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(as_seen_by(self.user), AssignmentSerializer)


class AssignmentDetail(AssignmentView):
    serializer_class = AssignmentSerializer

    def get(self, request: Request, assignment_id: int) -> Response:
        found = get_object_or_404(as_seen_by(self.user), pk=assignment_id)
        return Response(AssignmentSerializer(found).data)

    @extend_schema(request=DueDateSerializer)
    def patch(self, request: Request, assignment_id: int) -> Response:
        lifecycle.set_due_date(self.taught(), **self.valid(DueDateSerializer))
        return self.get(request, assignment_id)

    def delete(self, request: Request, assignment_id: int) -> Response:
        """Withdraw it. The pupils keep their projects, which teachers no longer see."""
        lifecycle.withdraw(self.taught())
        return Response(status=204)
