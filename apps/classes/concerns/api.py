from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.classes.concerns import alerts, contacts
from apps.classes.serializers import ConcernSerializer, ConcernsSeenSerializer, PersonSerializer


class Concerns(ApiView):
    @extend_schema(responses=ConcernSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(alerts.alerts_for(self.user), ConcernSerializer)


class Seen(ApiView):
    @extend_schema(request=ConcernsSeenSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        rows = alerts.alerts_for(self.user)
        alerts.mark_seen(rows, **self.valid(ConcernsSeenSerializer))
        return Response(status=204)


class Contacts(ApiView):
    @extend_schema(responses=PersonSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Who would be told of a concern in your lessons."""
        return self.listed(contacts.contacts_in(self.user.organization_id), PersonSerializer)
