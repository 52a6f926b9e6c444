from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.api import OldestFirst
from apps.projects.models import Project
from apps.sessions import lifecycle, live, prompting
from apps.sessions.access import messages_for, readable_by
from apps.sessions.context import context_of
from apps.sessions.export import markdown_download
from apps.sessions.models import Session
from apps.sessions.recap import recap_of
from apps.sessions.serializers import (
    MessageSerializer,
    RatingSerializer,
    RecapSerializer,
    RecommendationSerializer,
    SessionSerializer,
    SessionsQuery,
    StartedSerializer,
    StartSerializer,
    SwitchSerializer,
)
from apps.sessions.switching import recommendation


class SessionView(ApiView):
    queryset = Session.objects.select_related("project", "subtopic")
    serializer_class = SessionSerializer
    lookup_url_kwarg = "session_id"

    def shown(self, session: Session) -> Response:
        return Response(SessionSerializer(session).data)


class Sessions(SessionView):
    @extend_schema(
        operation_id="sessions_list",
        parameters=[SessionsQuery],
        responses=SessionSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        query = SessionsQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        sessions = self.get_queryset()
        if "project_id" in query.validated_data:
            project = Project.objects.filter(pk=query.validated_data["project_id"])
            sessions = sessions.filter(project__in=project)
        return self.listed(sessions, SessionSerializer)

    @extend_schema(request=StartSerializer, responses={201: StartedSerializer})
    def post(self, request: Request) -> Response:
        given = {name: v for name, v in self.valid(StartSerializer).items() if v is not None}
        project = get_object_or_404(Project.objects.of(self.user), pk=given.pop("project_id"))
        session = lifecycle.start_session(project, **given)
        prompt = prompting.opening_prompt(context_of(session).lesson)
        return Response(StartedSerializer({"session": session, "system_prompt": prompt}).data, 201)


class SessionDetail(SessionView):
    def get(self, request: Request, session_id: int) -> Response:
        return self.shown(self.get_object())

    def delete(self, request: Request, session_id: int) -> Response:
        lifecycle.delete_session(self.get_object())
        return Response(status=204)


class Messages(SessionView):
    pagination_class = OldestFirst

    @extend_schema(responses=MessageSerializer(many=True))
    def get(self, request: Request, session_id: int) -> Response:
        session = get_object_or_404(readable_by(self.user), pk=session_id)
        return self.listed(messages_for(self.user, session), MessageSerializer)


class Picture(SessionView):
    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, session_id: int, message_id: int) -> FileResponse:
        session = get_object_or_404(readable_by(self.user), pk=session_id)
        message = get_object_or_404(
            messages_for(self.user, session).exclude(picture=""), pk=message_id
        )
        return FileResponse(message.picture.open("rb"), content_type="image/jpeg")


class Recap(SessionView):
    @extend_schema(responses=RecapSerializer)
    def get(self, request: Request, session_id: int) -> Response:
        return Response(RecapSerializer(recap_of(self.get_object())).data)


class Export(SessionView):
    @extend_schema(responses={(200, "text/markdown"): OpenApiTypes.STR})
    def get(self, request: Request, session_id: int) -> HttpResponse:
        return markdown_download(self.get_object())


class Stop(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: int) -> Response:
        live.stop(self.get_object())
        return self.shown(self.get_object())


class Rate(SessionView):
    @extend_schema(request=RatingSerializer)
    def post(self, request: Request, session_id: int) -> Response:
        session = self.get_object()
        lifecycle.rate(session, **self.valid(RatingSerializer))
        return self.shown(session)


class End(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: int) -> Response:
        return self.shown(lifecycle.end_session(self.get_object()))


class NextCycle(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: int) -> Response:
        return self.shown(lifecycle.go_on(self.get_object()))


class Switch(SessionView):
    @extend_schema(request=SwitchSerializer)
    def post(self, request: Request, session_id: int) -> Response:
        session = self.get_object()
        return self.shown(lifecycle.switch_method(session, self.valid(SwitchSerializer)["method"]))


class SwitchRecommendation(SessionView):
    @extend_schema(responses=RecommendationSerializer)
    def get(self, request: Request, session_id: int) -> Response:
        return Response(RecommendationSerializer(recommendation(self.get_object())).data)
