from drf_spectacular.utils import extend_schema
from rest_framework import parsers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.limits import accepts_upload
from apps.projects.models import Project
from apps.speech.phrases import new_phrase
from apps.speech.pronunciation import check_pronunciation
from apps.speech.recogniser import text_of
from apps.speech.recording import MAX_BYTES
from apps.speech.serializers import (
    DictatedSerializer,
    DictationSerializer,
    PhraseRequestSerializer,
    PhraseSerializer,
    PronunciationSerializer,
    SpokenSerializer,
)


class ProjectApiView(ApiView):
    queryset = Project.objects.all()
    lookup_url_kwarg = "project_id"


class PhraseView(ProjectApiView):
    @extend_schema(
        operation_id="pronunciation_phrase",
        request=PhraseRequestSerializer,
        responses=PhraseSerializer,
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Write a phrase to practise. It costs one generation."""
        project = self.get_object()
        made = new_phrase(project, self.valid(PhraseRequestSerializer)["recent"])
        return Response(PhraseSerializer(made).data)


@accepts_upload(MAX_BYTES)
class PronunciationView(ProjectApiView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(
        operation_id="pronunciation_check",
        request=SpokenSerializer,
        responses=PronunciationSerializer,
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Whether a recording of the phrase was understood. It costs one tutor turn."""
        project = self.get_object()
        spoken = self.valid(SpokenSerializer)
        attempt = check_pronunciation(project, spoken["phrase"], spoken["file"])
        return Response(PronunciationSerializer(attempt).data)


@accepts_upload(MAX_BYTES)
class DictationView(ApiView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(
        operation_id="dictation", request=DictationSerializer, responses=DictatedSerializer
    )
    def post(self, request: Request) -> Response:
        """The words of a recording, which is not kept. It costs one tutor turn."""
        sent = self.valid(DictationSerializer)
        return Response({"text": text_of(self.user, sent["file"], sent["language"])})
