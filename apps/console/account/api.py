from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.console.account import deletion, exporting
from apps.console.account.serializers import DeleteAccountSerializer
from apps.core.limits import hashes_password
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer


class Export(ApiView):
    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request) -> Response:
        """Start a job that puts all of your data in a zip."""
        return accepted(exporting.start_export(self.user))

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> Any:
        """Download the last zip. It is kept for a day."""
        return exporting.download(self.user)


@hashes_password
class Delete(ApiView):
    remembers_answers = False  # there is nobody left to remember it for

    @extend_schema(request=DeleteAccountSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete your account, with everything in it."""
        deletion.delete_account(self.user, self.valid(DeleteAccountSerializer)["password"])
        return Response(status=204)
