from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.study.access import ProjectView, StudyView
from apps.study.progress import activity, mastery
from apps.study.progress.evidence import evidence_for
from apps.study.progress.methods import recall_by_method
from apps.study.progress.serializers import (
    EvidenceQuery,
    EvidenceSerializer,
    LearnerProgressSerializer,
    MasteryMapSerializer,
)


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
