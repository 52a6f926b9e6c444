from typing import Any

from rest_framework import serializers

from apps.console.connections import downloads
from apps.generations.models import Price
from apps.generations.prices import PriceSource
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
    price_source = serializers.ChoiceField(["server", *map(str, PriceSource)], allow_null=True)
    problem = serializers.CharField(help_text="Why its last call failed, if settings must change.")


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
    test = serializers.BooleanField(default=False, help_text="Store them only if they work.")


class PriceSerializer(serializers.ModelSerializer[Price]):
    class Meta:
        model = Price
        fields = ("input", "output")


class ServerSerializer(serializers.Serializer[Any]):
    address = _text(default="", help_text="By default, the Ollama on the server's own machine.")
    api_key = _text(default="")


class InstalledModelsSerializer(serializers.Serializer[Any]):
    address = serializers.CharField()
    models = serializers.ListField(child=serializers.CharField(), allow_null=True)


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
