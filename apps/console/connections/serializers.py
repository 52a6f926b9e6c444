from typing import Any

from rest_framework import serializers

from apps.console.connections import downloads
from apps.providers.credentials import Source

SCOPES = [Source.USER.value, Source.ORGANIZATION.value]


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, max_length=1100, **options)


class ScopeSerializer(serializers.Serializer[Any]):
    scope = serializers.ChoiceField(SCOPES, default="user")


class ProviderSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="about.name")
    title = serializers.CharField(source="about.title")
    connected = serializers.BooleanField()
    metered = serializers.BooleanField()
    key_source = serializers.ChoiceField(Source.values, allow_null=True)
    model = serializers.CharField(source="model.value")
    model_source = serializers.ChoiceField(Source.values, source="model.source")
    address = serializers.CharField(source="address.value")
    address_source = serializers.ChoiceField(Source.values, source="address.source")
    stored_key = serializers.ChoiceField(["none", "in_force", "overridden", "unusable"])
    stored_model = serializers.CharField()
    listed_models = serializers.ListField(child=serializers.CharField())


class ProvidersSerializer(serializers.Serializer[Any]):
    results = ProviderSerializer(many=True)
    next = serializers.CharField(allow_null=True)
    choice = serializers.CharField()
    in_use = serializers.ListField(child=serializers.CharField())


class ProviderChoiceSerializer(serializers.Serializer[Any]):
    provider = serializers.CharField(max_length=40, help_text="A provider's name, or auto.")


class ProviderSettingsSerializer(serializers.Serializer[Any]):
    api_key = _text(default="")
    model = _text(required=False)


class ProviderAddressSerializer(serializers.Serializer[Any]):
    address = _text()
    model = _text(default="")


class ProviderConnectionSerializer(serializers.Serializer[Any]):
    api_key = _text(default="")
    address = _text(default="")
    model = _text(default="")


class ProviderTestSerializer(serializers.Serializer[Any]):
    ok = serializers.BooleanField()
    code = serializers.CharField(allow_null=True)
    detail = serializers.CharField(allow_null=True)


class ModelDownloadSerializer(serializers.Serializer[Any]):
    model = serializers.ChoiceField(list(downloads.MODELS), default="default")
