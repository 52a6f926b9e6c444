from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.study.access import ProjectView
from apps.study.guide.document import export_guide, study_guide
from apps.study.guide.serializers import StudyGuideSerializer
from apps.study.guide.write import request_guide


class StudyGuide(ProjectView):
    @extend_schema(responses=StudyGuideSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(StudyGuideSerializer(study_guide(self.get_object())).data)

    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Have a model write, or rewrite, the guide's explanations."""
        return accepted(request_guide(self.get_object()))


class GuideFile(ProjectView):
    @extend_schema(
        responses={
            (200, "application/pdf"): bytes,
            (200, "text/markdown"): str,
            (200, "text/plain"): str,
        }
    )
    def get(self, request: Request, project_id: int, extension: str) -> HttpResponse:
        """`md` and `pdf` are the guide; `txt` is one source file for NotebookLM."""
        return export_guide(self.get_object(), extension)
