from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.classes.reminders import daily
from apps.classes.reminders.calendar import calendar_download
from apps.classes.serializers import ReminderSerializer


class OwnReminder(ApiView):
    serializer_class = ReminderSerializer

    def get(self, request: Request) -> Response:
        return Response(ReminderSerializer(daily.reminder_of(self.user)).data)

    def patch(self, request: Request) -> Response:
        saved = daily.set_reminder(self.user, **self.valid(ReminderSerializer, partial=True))
        return Response(ReminderSerializer(saved).data)


class Calendar(ApiView):
    @extend_schema(responses={(200, "text/calendar"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        return calendar_download(self.user)
