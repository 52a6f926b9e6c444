from typing import Any

from django.db.models import prefetch_related_objects
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.api import OldestFirst
from apps.core.limits import accepts_upload
from apps.invitations.events.api import EventView
from apps.invitations.guests import door, households, questions, serializers
from apps.invitations.guests.reading import Choices
from apps.invitations.guests.sheets import MAX_BYTES, content_of
from apps.invitations.guests.waiting import report_for
from apps.invitations.models import Household


class HouseholdView(EventView):
    serializer_class = serializers.HouseholdSerializer
    pagination_class = OldestFirst

    def household(self) -> Household:
        return get_object_or_404(self.get_object().households, pk=self.kwargs["household_id"])


class Guests(HouseholdView):
    @extend_schema(
        operation_id="guests_list",
        parameters=[OpenApiParameter("show", enum=list(households.FILTERS)), OpenApiParameter("q")],
        responses=serializers.HouseholdSerializer(many=True),
    )
    def get(self, request: Request, event_id: int) -> Response:
        event = self.get_object()
        prefetch_related_objects([event], "moments")
        rows = households.households_of(
            event, request.query_params.get("show", ""), request.query_params.get("q", "")
        )
        return self.listed(rows, serializers.HouseholdSerializer)

    @extend_schema(responses={201: serializers.HouseholdSerializer})
    def post(self, request: Request, event_id: int) -> Response:
        added = households.save_household(
            self.get_object(), self.valid(serializers.HouseholdSerializer)
        )
        return Response(serializers.HouseholdSerializer(added).data, 201)


class GuestDetail(HouseholdView):
    def get(self, request: Request, **ids: int) -> Response:
        return Response(serializers.HouseholdSerializer(self.household()).data)

    def patch(self, request: Request, **ids: int) -> Response:
        found = self.household()
        changes = self.valid(serializers.HouseholdSerializer, partial=True)
        saved = households.save_household(found.event, changes, found.pk)
        return Response(serializers.HouseholdSerializer(saved).data)

    def delete(self, request: Request, **ids: int) -> Response:
        self.household().delete()
        return Response(status=204)


class RenewLink(HouseholdView):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: int) -> Response:
        households.renew_link(found := self.household())
        return Response(serializers.HouseholdSerializer(found).data)


class Sent(HouseholdView):
    @extend_schema(request=serializers.SentSerializer)
    def post(self, request: Request, **ids: int) -> Response:
        """Note that the invitation, or a reminder, was sent."""
        households.mark_sent(found := self.household(), **self.valid(serializers.SentSerializer))
        return Response(serializers.HouseholdSerializer(found).data)


class CheckIn(HouseholdView):
    @extend_schema(request=serializers.CheckInSerializer)
    def post(self, request: Request, **ids: int) -> Response:
        """Let `count` people in; by default, all who are still expected."""
        door.check_in(found := self.household(), **self.valid(serializers.CheckInSerializer))
        return Response(serializers.HouseholdSerializer(found).data)


class Answers(EventView):
    @extend_schema(responses=dict[str, Any])
    def get(self, request: Request, event_id: int) -> Response:
        """The totals of the host's questions, and the seats at each table."""
        event = self.get_object()
        tables = [{"table": table, "seats": seats} for table, seats in door.seats_by_table(event)]
        return Response({"questions": questions.totals(event), "tables": tables})


@accepts_upload(MAX_BYTES)
class Import(EventView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        parameters=[OpenApiParameter("preview", bool)],
        request=serializers.ListUploadSerializer,
        responses=serializers.GuestImportSerializer,
    )
    def post(self, request: Request, event_id: int) -> Response:
        event, body = self.get_object(), self.valid(serializers.ListUploadSerializer)
        in_query = request.query_params.get("preview", "false").lower() not in ("false", "0")
        content, choices = content_of(body["file"]), Choices(**body["choices"])
        preview = body["preview"] or in_query
        return Response(report_for("api", event, content, choices, preview=preview))


class Totals(EventView):
    @extend_schema(responses=dict[str, int])
    def get(self, request: Request, event_id: int) -> Response:
        return Response(households.totals(self.get_object()))


class Export(EventView):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, event_id: int) -> HttpResponseBase:
        return households.export(self.get_object())
