"""The endpoints that take a turn. The page uses the same ones."""

from typing import Any

from django.http import Http404, HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import renderers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from apps.accounts.api_base import ApiView
from apps.core.limits import accepts_upload
from apps.sessions import stream, turn
from apps.sessions.lifecycle import last_turn
from apps.sessions.models import Session, Turn
from apps.sessions.serializers import SendMessageSerializer, TurnSerializer, valid_message
from apps.vision.intake import MAX_BYTES

EVENTS = {
    (200, "text/event-stream"): OpenApiResponse(
        OpenApiTypes.STR,
        "`start` {user_message}, `verdict` {step_evaluation, move}, `chunk` {delta}, "
        "and `done` with the whole turn.",
    )
}


class EventStream(renderers.JSONRenderer):
    """Lets a client ask for events. A refusal comes before any stream, and is JSON."""

    media_type = "text/event-stream"

    def render(self, data: Any, media_type: Any = None, renderer_context: Any = None) -> bytes:
        renderer_context["response"]["Content-Type"] = "application/json"
        return super().render(data)


class TurnView(ApiView):
    is_turn = True  # the server runs these on its few database threads
    remembers_answers = False  # a repeated request follows the first one's turn instead
    queryset = Session.objects.all()
    lookup_url_kwarg = "session_id"

    @property
    def asker(self) -> turn.Asker:
        return turn.Asker(
            self.user, self.kwargs["session_id"], self.idempotency_digest, self.page_after
        )

    @property
    def page_after(self) -> int | None:
        after = self.request.headers.get("X-Page-After", "")
        return int(after) if after.isascii() and after.isdigit() and len(after) < 19 else None

    def send(self) -> Turn:
        try:
            message = valid_message(self.request.data)
        except ValidationError:
            self.get_object()  # another user's session is not found, whatever was sent
            raise
        return turn.send(self.asker, **message)

    def whole(self, started: Turn) -> HttpResponseBase:
        return StreamingHttpResponse(stream.as_json(started), content_type="application/json")


class StreamView(TurnView):
    renderer_classes = (renderers.JSONRenderer, EventStream)

    def events(self, started: Turn) -> HttpResponseBase:
        return StreamingHttpResponse(
            stream.as_events(started, for_page=self.page_after is not None),
            content_type="text/event-stream",
            headers={"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"},
        )


@accepts_upload(MAX_BYTES)
class SendMessage(TurnView):
    @extend_schema(request=SendMessageSerializer, responses=TurnSerializer)
    def post(self, request: Request, session_id: int) -> HttpResponseBase:
        return self.whole(self.send())


@accepts_upload(MAX_BYTES)
class SendMessageStreaming(StreamView):
    @extend_schema(request=SendMessageSerializer, responses=EVENTS)
    def post(self, request: Request, session_id: int) -> HttpResponseBase:
        return self.events(self.send())


class Open(StreamView):
    @extend_schema(request=None, responses=EVENTS)
    def post(self, request: Request, session_id: int) -> HttpResponseBase:
        return self.events(turn.open_cycle(self.asker))


class Retry(TurnView):
    @extend_schema(request=None, responses=TurnSerializer)
    def post(self, request: Request, session_id: int) -> HttpResponseBase:
        return self.whole(turn.retry(self.asker))


class RetryStreaming(StreamView):
    @extend_schema(request=None, responses=EVENTS)
    def post(self, request: Request, session_id: int) -> HttpResponseBase:
        return self.events(turn.retry(self.asker))


class Resume(StreamView):
    @extend_schema(responses=EVENTS)
    def get(self, request: Request, session_id: int) -> HttpResponseBase:
        """The session's last turn from its start, whether it is still running or not."""
        if last := last_turn(self.get_object()):
            return self.events(last)
        raise Http404
