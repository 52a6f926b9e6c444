from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.sessions.record import with_conversations_marked
from apps.study.access import ProjectView, StudyView
from apps.study.progress import activity, mastery
from apps.study.progress.evidence import Evidence, subtopic_of
from apps.study.progress.methods import recall_by_method
from apps.study.progress.serializers import (
    EvidenceAttemptSerializer,
    EvidenceQuery,
    EvidenceSerializer,
    LearnerProgressSerializer,
    MasteryMapSerializer,
)


class Mastery(ProjectView):
    serializer_class = MasteryMapSerializer

    def get(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        rows, context = mastery.mastery_map(project), {"slipping": mastery.slipping(project)}
        return Response(MasteryMapSerializer({"subtopics": rows}, context=context).data)


class LatestEvidence(ProjectView):
    @extend_schema(parameters=[EvidenceQuery], responses=EvidenceSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The latest answers behind one subtopic's level."""
        subtopic = subtopic_of(self.get_object(), **self.query(EvidenceQuery))
        return Response(EvidenceSerializer(Evidence(subtopic)).data)


class Attempts(ProjectView):
    @extend_schema(parameters=[EvidenceQuery], responses=EvidenceAttemptSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """Every answer on one subtopic."""
        subtopic = subtopic_of(self.get_object(), **self.query(EvidenceQuery))
        return self.listed(
            with_conversations_marked(subtopic.attempts.all()), EvidenceAttemptSerializer
        )


class Progress(StudyView):
    serializer_class = LearnerProgressSerializer

    def get(self, request: Request) -> Response:
        found = {
            "due": activity.due_days(self.user),
            "days": activity.past_days(self.user),
            "tests": activity.graded_tests(self.user),
            "methods": recall_by_method(self.user),
        }
        return Response(LearnerProgressSerializer(found).data)
