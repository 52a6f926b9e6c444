from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.jobs.api import AcceptedSerializer, accepted
from apps.ops.connections import connect, downloads
from apps.ops.connections.overview import overview
from apps.providers import editing
from apps.providers.chain import Source
from apps.providers.errors import ProviderError
from apps.providers.registry import canonical, providers
from apps.providers.types import Provider

SCOPES = [Source.USER.value, Source.ORGANIZATION.value]
SCOPED = [OpenApiParameter("scope", enum=SCOPES, default="user", description="Whose settings.")]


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


class ProviderView(ApiView):
    pagination_class = None

    @property
    def scope(self) -> Source:
        asked = ScopeSerializer(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        # Ignoring it there would store a key for somebody other than the caller meant.
        if isinstance(self.request.data, dict) and "scope" in self.request.data:
            raise serializers.ValidationError({"scope": _("Put this in the query string.")})
        return Source(asked.validated_data["scope"])

    @property
    def about(self) -> Provider:
        if about := providers().get(canonical(self.kwargs["name"])):
            return about
        raise NotFound

    def one(self, scope: Source) -> Response:
        standing = overview(self.user, scope).providers[self.about.name]
        return Response(ProviderSerializer(standing).data)

    def all(self) -> Response:
        seen = overview(self.user, self.scope)
        body = {
            "results": seen.providers.values(),
            "next": None,
            "choice": seen.choice,
            "in_use": [standing.about.name for standing in seen.in_use],
        }
        return Response(ProvidersSerializer(body).data)


class Providers(ProviderView):
    @extend_schema(operation_id="providers_list", parameters=SCOPED, responses=ProvidersSerializer)
    def get(self, request: Request) -> Response:
        return self.all()

    @extend_schema(
        operation_id="providers_choose",
        parameters=SCOPED,
        request=ProviderChoiceSerializer,
        responses=ProvidersSerializer,
    )
    def put(self, request: Request) -> Response:
        editing.choose(self.user, self.valid(ProviderChoiceSerializer)["provider"], self.scope)
        return self.all()


class ProviderDetail(ProviderView):
    @extend_schema(parameters=SCOPED, responses=ProviderSerializer)
    def get(self, request: Request, name: str) -> Response:
        return self.one(self.scope)

    @extend_schema(
        parameters=SCOPED, request=ProviderSettingsSerializer, responses=ProviderSerializer
    )
    def patch(self, request: Request, name: str) -> Response:
        about, given = self.about, self.valid(ProviderSettingsSerializer)
        connect.save(self.user, about, self.scope, given["api_key"], given.get("model"))
        return self.one(self.scope)


class Key(ProviderView):
    @extend_schema(parameters=SCOPED, responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        editing.remove_key(self.user, self.about, self.scope)
        return Response(status=204)


class Address(ProviderView):
    @extend_schema(request=ProviderAddressSerializer, responses=ProviderSerializer)
    def put(self, request: Request, name: str) -> Response:
        editing.set_address(self.user, self.about, **self.valid(ProviderAddressSerializer))
        return self.one(Source.USER)


class Check(ProviderView):
    @extend_schema(parameters=SCOPED, request=None, responses=ProviderTestSerializer)
    def post(self, request: Request, name: str) -> Response:
        try:
            connect.check(self.user, self.about, self.scope)
        except ProviderError as error:
            return Response({"ok": False, "code": error.code, "detail": error.detail})
        return Response({"ok": True, "code": None, "detail": None})


class Connect(ProviderView):
    @extend_schema(
        parameters=SCOPED, request=ProviderConnectionSerializer, responses=ProviderSerializer
    )
    def post(self, request: Request, name: str) -> Response:
        about, given = self.about, self.valid(ProviderConnectionSerializer)
        connect.connect(self.user, about, self.scope, given.pop("api_key"), **given)
        return self.one(self.scope)


class Download(ProviderView):
    @extend_schema(request=ModelDownloadSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request) -> Response:
        return accepted(downloads.start(self.user, self.valid(ModelDownloadSerializer)["model"]))
