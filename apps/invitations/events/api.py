from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.deletion import delete_with_retry
from apps.core.limits import accepts_upload
from apps.invitations.events import editing, photos
from apps.invitations.events.serializers import EventSerializer, FocusSerializer, PhotoSerializer
from apps.invitations.models import Event, Photo
from apps.invitations.public import files
from apps.vision.intake import MAX_BYTES


class EventView(ApiView):
    queryset = Event.objects.all()
    serializer_class: Any = EventSerializer
    lookup_url_kwarg = "event_id"


class Events(EventView):
    @extend_schema(operation_id="events_list", responses=EventSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset().prefetch_related(*editing.LISTS), EventSerializer)

    @extend_schema(responses={201: EventSerializer})
    def post(self, request: Request) -> Response:
        event = editing.create_event(self.user, self.valid(EventSerializer))
        return Response(EventSerializer(event).data, 201)


class EventDetail(EventView):
    def get(self, request: Request, event_id: int) -> Response:
        return Response(EventSerializer(self.get_object()).data)

    def patch(self, request: Request, event_id: int) -> Response:
        """A list that is sent replaces the whole list."""
        event = self.get_object()
        checked = EventSerializer(data=request.data)
        for field in checked.fields.values():  # `partial` would let a list's rows be partial too
            field.required = False
        checked.is_valid(raise_exception=True)
        return Response(EventSerializer(editing.update_event(event, checked.validated_data)).data)

    def delete(self, request: Request, event_id: int) -> Response:
        delete_with_retry(self.get_object())
        return Response(status=204)


@accepts_upload(MAX_BYTES)
class Photos(EventView):
    parser_classes = [MultiPartParser]
    serializer_class = PhotoSerializer

    @extend_schema(responses=PhotoSerializer(many=True))
    def get(self, request: Request, event_id: int) -> Response:
        return self.listed(self.get_object().photos.exclude(use=Photo.Use.DESIGN), PhotoSerializer)

    @extend_schema(responses={201: PhotoSerializer})
    def post(self, request: Request, event_id: int) -> Response:
        photo = photos.add_photo(self.get_object(), **self.valid(PhotoSerializer))
        return Response(PhotoSerializer(photo).data, 201)


class PhotoDetail(EventView):
    @extend_schema(responses={(200, "image/jpeg"): bytes})
    def get(self, request: Request, event_id: int, photo_id: int) -> HttpResponseBase:
        return photos.served(get_object_or_404(self.get_object().photos, pk=photo_id))

    @extend_schema(request=FocusSerializer, responses=PhotoSerializer)
    def patch(self, request: Request, event_id: int, photo_id: int) -> Response:
        """Choose the part that stays in view when a template crops the photo."""
        photo = get_object_or_404(self.get_object().photos, pk=photo_id)
        photos.move_focus(photo, **self.valid(FocusSerializer))
        return Response(PhotoSerializer(photo).data)

    def delete(self, request: Request, event_id: int, photo_id: int) -> Response:
        get_object_or_404(self.get_object().photos, pk=photo_id).delete()
        return Response(status=204)


class File(EventView):
    @extend_schema(responses={(200, "*/*"): bytes})
    def get(
        self, request: Request, name: str, household_id: int = 0, **ids: int
    ) -> HttpResponseBase:
        event = self.get_object()
        household = get_object_or_404(event.households, pk=household_id) if household_id else None
        return files.hosts_file(name, event, household)
