from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.api import OldestFirst
from apps.core.deletion import delete_with_retry
from apps.core.limits import accepts_upload
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.materials.serializers import FileOrTextSerializer
from apps.projects.models import Project
from apps.sessions.serializers import SessionSerializer
from apps.transcripts import analysis, importing
from apps.transcripts.models import Analysis, ChatImport, Conversation
from apps.transcripts.readers import limits
from apps.transcripts.serializers import (
    AnalysisEstimateSerializer,
    AnalysisSerializer,
    ConversationSerializer,
    ImportAcceptedSerializer,
    ImportedMessageSerializer,
    ImportSerializer,
    KeepSerializer,
    StartFromChatSerializer,
)
from apps.transcripts.start_lesson import start_from

_SEARCH = [OpenApiParameter("q", str, description="Words that a chat must hold.")]


class ImportView(ApiView):
    queryset = ChatImport.objects.all()
    lookup_url_kwarg = "import_id"
    serializer_class = ImportSerializer


@accepts_upload(limits.ZIP)
class Imports(ImportView):
    @extend_schema(operation_id="imports_list", responses=ImportSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), ImportSerializer)

    @extend_schema(request=FileOrTextSerializer, responses={202: ImportAcceptedSerializer})
    def post(self, request: Request) -> Response:
        sent = self.valid(FileOrTextSerializer)
        if "file" in sent:
            batch = importing.start_import(self.user, sent["file"])
        else:
            batch = importing.start_paste(self.user, sent["text"])
        assert batch.job
        return accepted(batch.job, import_id=batch.pk)


class ImportDetail(ImportView):
    def get(self, request: Request, import_id: int) -> Response:
        return Response(ImportSerializer(self.get_object()).data)

    def delete(self, request: Request, import_id: int) -> Response:
        importing.delete_import(self.get_object())
        return Response(status=204)


class Candidates(ImportView):
    @extend_schema(parameters=_SEARCH, responses=ConversationSerializer(many=True))
    def get(self, request: Request, import_id: int) -> Response:
        candidates, query = self.get_object().candidates.all(), request.query_params.get("q", "")
        return self.listed(importing.matching(candidates, query), ConversationSerializer)


class Keep(ImportView):
    @extend_schema(request=KeepSerializer)
    def post(self, request: Request, import_id: int) -> Response:
        batch, sent = self.get_object(), self.valid(KeepSerializer)
        chosen = importing.named(batch, sent["ids"]) if "ids" in sent else batch.candidates.all()
        return Response(ImportSerializer(importing.keep(batch, chosen)).data)


class ConversationView(ApiView):
    queryset = Conversation.objects.defer("words")
    lookup_url_kwarg = "conversation_id"
    serializer_class = ConversationSerializer


class Conversations(ConversationView):
    @extend_schema(
        operation_id="conversations_list",
        parameters=_SEARCH,
        responses=ConversationSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        chats = importing.matching(self.get_queryset(), request.query_params.get("q", ""))
        return self.listed(chats, ConversationSerializer)


class ConversationDetail(ConversationView):
    def get(self, request: Request, conversation_id: int) -> Response:
        return Response(ConversationSerializer(self.get_object()).data)

    def delete(self, request: Request, conversation_id: int) -> Response:
        delete_with_retry(self.get_object())
        return Response(status=204)


class ByPosition(OldestFirst):
    ordering = "position"


class Messages(ConversationView):
    """Also of a chat that waits to be picked, as its preview."""

    queryset = Conversation.with_candidates.defer("words")
    pagination_class = ByPosition

    @extend_schema(responses=ImportedMessageSerializer(many=True))
    def get(self, request: Request, conversation_id: int) -> Response:
        return self.listed(self.get_object().messages.all(), ImportedMessageSerializer)


class Estimate(ConversationView):
    @extend_schema(responses=AnalysisEstimateSerializer)
    def get(self, request: Request, conversation_id: int) -> Response:
        return Response(AnalysisEstimateSerializer(analysis.estimate(self.get_object())).data)


class ConversationAnalysis(ConversationView):
    @extend_schema(responses=AnalysisSerializer)
    def get(self, request: Request, conversation_id: int) -> Response:
        report = get_object_or_404(Analysis, conversation=self.get_object())
        return Response(AnalysisSerializer(report).data)

    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, conversation_id: int) -> Response:
        return accepted(analysis.start_analysis(self.get_object()))


class RetryChunk(ConversationView):
    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, conversation_id: int, number: int) -> Response:
        return accepted(analysis.retry_chunk(self.get_object(), number))


class Start(ConversationView):
    @extend_schema(request=StartFromChatSerializer, responses={201: SessionSerializer})
    def post(self, request: Request, conversation_id: int) -> Response:
        chat, chosen = self.get_object(), self.valid(StartFromChatSerializer).get("project_id")
        project = get_object_or_404(Project.objects.of(self.user), pk=chosen) if chosen else None
        return Response(SessionSerializer(start_from(chat, project)).data, 201)
