from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.limits import accepts_upload
from apps.invitations.claims.review import unconfirmed
from apps.invitations.events.api import EventView
from apps.invitations.events.serializers import EventSerializer
from apps.invitations.models import Event, Version
from apps.invitations.placeholders import with_built_in
from apps.invitations.schema import invitation_of
from apps.invitations.sections import draft_sections, paths_of
from apps.invitations.studio import generation, serializers, versions
from apps.invitations.studio.advice import warnings_for
from apps.invitations.studio.diff import compare
from apps.jobs.api import accepted
from apps.jobs.models import Job
from apps.jobs.serializers import AcceptedSerializer
from apps.vision.intake import MAX_BYTES


def _shown(event: Event, version: Version) -> Response:
    texts, sections = with_built_in(event, version.texts), draft_sections(event)
    suspects = unconfirmed(event, version, sections)
    return Response(
        {
            "version": version.number,
            "published_version": event.published_version,
            "locked": event.locked,
            "texts": {path: texts[path] for path in paths_of(sections)},
            "invitation": invitation_of(event, version, sections),
            "unconfirmed": [suspect.phrase for suspect in suspects],
            "suspects": serializers.SuspectSerializer(suspects, many=True).data,
            "warnings": list(warnings_for(event)),
        }
    )


@extend_schema(responses=serializers.DraftSerializer)
class Draft(EventView):
    def get(self, request: Request, event_id: int) -> Response:
        event = self.get_object()
        return _shown(event, versions.draft_of(event))

    @extend_schema(request=serializers.EditSerializer)
    def patch(self, request: Request, event_id: int) -> Response:
        """Change texts, theme or locks by hand. What is not sent stays."""
        event, changes = self.get_object(), self.valid(serializers.EditSerializer)
        version = versions.edit(event, changes["texts"], changes["theme"])
        if "locked" in changes:
            versions.set_locks(event, changes["locked"])
        if changes["confirm"]:
            versions.confirm_phrases(event, changes["confirm"])
        event.refresh_from_db()
        return _shown(event, version)


class Versions(EventView):
    @extend_schema(operation_id="versions_list", responses=serializers.VersionSerializer(many=True))
    def get(self, request: Request, event_id: int) -> Response:
        return self.listed(self.get_object().versions.all(), serializers.VersionSerializer)


class VersionDetail(EventView):
    @extend_schema(responses=serializers.DraftSerializer)
    def get(self, request: Request, event_id: int, number: int) -> Response:
        event = self.get_object()
        return _shown(event, get_object_or_404(event.versions, number=number))


class Compare(EventView):
    @extend_schema(responses=serializers.ComparisonSerializer)
    def get(self, request: Request, event_id: int, number: int, other: int) -> Response:
        event = self.get_object()
        old, new = (get_object_or_404(event.versions, number=n) for n in (number, other))
        return Response(serializers.ComparisonSerializer(compare(event, old, new)).data)


class Restore(EventView):
    @extend_schema(request=None, responses=serializers.DraftSerializer)
    def post(self, request: Request, event_id: int, number: int) -> Response:
        event = self.get_object()
        return _shown(event, versions.restore(get_object_or_404(event.versions, number=number)))


class Publish(EventView):
    @extend_schema(request=serializers.PublishSerializer)
    def post(self, request: Request, event_id: int) -> Response:
        """Show guests this version, or with none the draft."""
        event = self.get_object()
        body = self.valid(serializers.PublishSerializer)
        number = body.get("version", versions.draft_of(event).number)
        versions.publish(event, get_object_or_404(event.versions, number=number), body["confirm"])
        return Response({**EventSerializer(event).data, "warnings": list(warnings_for(event))})

    def delete(self, request: Request, event_id: int) -> Response:
        versions.publish(self.get_object(), None)
        return Response(status=204)


@extend_schema(responses={202: AcceptedSerializer})
class _Generation(EventView):
    start: Callable[..., Job]

    def post(self, request: Request) -> Response:
        if isinstance(request.data, Mapping):  # another user's event is 404 whatever else is wrong
            with suppress(TypeError, ValueError, OverflowError):
                get_object_or_404(self.get_queryset(), pk=int(request.data.get("event_id", "")))
        body: dict[str, Any] = self.valid(self.get_serializer_class())
        event = get_object_or_404(self.get_queryset(), pk=body.pop("event_id"))
        return accepted(type(self).start(event, **body))


@extend_schema(responses={202: AcceptedSerializer})
class Describe(EventView):
    """Propose an event's facts from a paragraph, each with the words that it came from."""

    serializer_class = serializers.DescribeSerializer

    def post(self, request: Request) -> Response:
        body = self.valid(serializers.DescribeSerializer)
        if "event_id" in body:
            body["event"] = get_object_or_404(self.get_queryset(), pk=body.pop("event_id"))
        return accepted(generation.describe(self.user, **body))


class Generate(_Generation):
    """Write the texts of every section that is not locked."""

    serializer_class = serializers.GenerateSerializer
    start = generation.generate


class Modify(_Generation):
    """Change only what the instruction asks for."""

    serializer_class = serializers.ModifySerializer
    start = generation.modify


@accepts_upload(MAX_BYTES)
class GenerateFromDesign(_Generation):
    """Take colours and fonts from a picture, and write the texts in its mood."""

    parser_classes = [MultiPartParser]
    serializer_class = serializers.FromDesignSerializer
    start = generation.generate_from_design
