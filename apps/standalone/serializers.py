from typing import Any

from rest_framework import serializers

from apps.standalone.importing import Imported


class PrivateExportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="The JSON file that private mode exported.")


class PrivateImportSerializer(serializers.Serializer[Imported]):
    projects = serializers.IntegerField(help_text="New projects.")
    sessions = serializers.IntegerField(help_text="Sessions that are new or have gone on.")
    messages = serializers.IntegerField(help_text="New messages.")
    already_there = serializers.IntegerField(help_text="Sessions that were imported before.")
