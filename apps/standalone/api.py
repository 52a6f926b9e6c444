from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.limits import accepts_upload
from apps.standalone.archive import LARGEST_FILE
from apps.standalone.importing import Imported, import_archive


class PrivateExportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="The JSON file that private mode exported.")


class PrivateImportSerializer(serializers.Serializer[Imported]):
    projects = serializers.IntegerField(help_text="New projects.")
    sessions = serializers.IntegerField(help_text="Sessions that are new or have gone on.")
    messages = serializers.IntegerField(help_text="New messages.")
    already_there = serializers.IntegerField(help_text="Sessions that were imported before.")


@accepts_upload(LARGEST_FILE)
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
