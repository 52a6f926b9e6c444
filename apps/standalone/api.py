from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.limits import accepts_upload
from apps.standalone.archive import MAX_FILE_BYTES
from apps.standalone.importing import import_archive
from apps.standalone.serializers import PrivateExportSerializer, PrivateImportSerializer


@accepts_upload(MAX_FILE_BYTES)
class Import(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="private_import",
        request=PrivateExportSerializer,
        responses={200: PrivateImportSerializer},
    )
    def post(self, request: Request) -> Response:
        """Add an export from private mode to the account, as history and never as mastery."""
        content = self.valid(PrivateExportSerializer)["file"].read()
        return Response(PrivateImportSerializer(import_archive(self.user, content)).data)
