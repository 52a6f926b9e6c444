from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.api import OldestFirst
from apps.core.choices import Language, Method
from apps.projects.models import Project
from apps.sessions import composing, lessons, live
from apps.sessions.context import lesson_of
from apps.sessions.export import markdown_download
from apps.sessions.models import Session
from apps.sessions.shapes import MessageSerializer, SessionSerializer
from apps.sessions.switching import recommendation


class StartSerializer(serializers.Serializer[Any]):
    project_id = serializers.IntegerField()
    method = serializers.ChoiceField(Method.values, required=False, allow_null=True)
    cycle_step = serializers.IntegerField(min_value=1, max_value=7, required=False, allow_null=True)
    lang = serializers.ChoiceField(Language.values, required=False, allow_null=True)
    conversation_id = serializers.IntegerField(required=False, allow_null=True)


class StartedSerializer(serializers.Serializer[Any]):
    session = SessionSerializer()
    system_prompt = serializers.CharField()


class SessionsQuery(serializers.Serializer[Any]):
    project_id = serializers.IntegerField(required=False)


class RatingSerializer(serializers.Serializer[Any]):
    understanding = serializers.IntegerField(min_value=1, max_value=5)
    stress = serializers.IntegerField(min_value=1, max_value=5)
    method_fit = serializers.IntegerField(min_value=1, max_value=5)
    notes = serializers.CharField(max_length=2000, required=False, allow_blank=True)


class SwitchSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(Method.values)


class RecommendationSerializer(serializers.Serializer[Any]):
    recommended = serializers.BooleanField()
    method = serializers.ChoiceField(Method.values, allow_null=True)
    reason = serializers.CharField()


class SessionView(ApiView):
    queryset = Session.objects.all()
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
        session = lessons.start_session(project, **given)
        lesson = lesson_of(session)
        prompt = composing.system_prompt(lesson, composing.prompts_for(lesson))
        return Response(StartedSerializer({"session": session, "system_prompt": prompt}).data, 201)


class SessionDetail(SessionView):
    def get(self, request: Request, session_id: int) -> Response:
        return self.shown(self.get_object())

    def delete(self, request: Request, session_id: int) -> Response:
        lessons.delete_session(self.get_object())
        return Response(status=204)


class Messages(SessionView):
    pagination_class = OldestFirst

    @extend_schema(responses=MessageSerializer(many=True))
    def get(self, request: Request, session_id: int) -> Response:
        return self.listed(self.get_object().messages.all(), MessageSerializer)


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
        lessons.rate(session, **self.valid(RatingSerializer))
        return self.shown(session)


class End(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: int) -> Response:
        return self.shown(lessons.end_session(self.get_object()))


class NextCycle(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: int) -> Response:
        return self.shown(lessons.go_on(self.get_object()))


class Switch(SessionView):
    @extend_schema(request=SwitchSerializer)
    def post(self, request: Request, session_id: int) -> Response:
        session = self.get_object()
        return self.shown(lessons.switch_method(session, self.valid(SwitchSerializer)["method"]))


class SwitchRecommendation(SessionView):
    @extend_schema(responses=RecommendationSerializer)
    def get(self, request: Request, session_id: int) -> Response:
        return Response(RecommendationSerializer(recommendation(self.get_object())).data)
