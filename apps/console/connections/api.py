from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.console.connections import connect, downloads, pricing
from apps.console.connections.overview import overview
from apps.console.connections.serializers import (
    SCOPES,
    InstalledModelsSerializer,
    ModelDownloadSerializer,
    PriceSerializer,
    ProviderAddressSerializer,
    ProviderChoiceSerializer,
    ProviderConnectionSerializer,
    ProviderSerializer,
    ProviderSettingsSerializer,
    ProvidersSerializer,
    ProviderTestSerializer,
    ScopeSerializer,
    ServerSerializer,
)
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.providers import editing, ollama
from apps.providers.credentials import Source
from apps.providers.errors import ProviderError
from apps.providers.registry import canonical, providers
from apps.providers.types import Provider

SCOPED = [OpenApiParameter("scope", enum=SCOPES, default="user", description="Whose settings.")]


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
        status = overview(self.user, scope).providers[self.about.name]
        return Response(ProviderSerializer(status).data)

    def all(self) -> Response:
        seen = overview(self.user, self.scope)
        body = {
            "results": seen.providers.values(),
            "next": None,
            "choice": seen.choice,
            "in_use": [status.about.name for status in seen.in_use],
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
        save = connect.save_tested if given["test"] else connect.save
        save(self.user, about, self.scope, given["api_key"], given.get("model"))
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


class ModelPrice(ProviderView):
    @extend_schema(parameters=SCOPED, request=PriceSerializer, responses=ProviderSerializer)
    def put(self, request: Request, name: str) -> Response:
        editing.check_allowed(self.user, Source.SITE)
        route = connect.route_in(self.user, self.about, self.scope)
        pricing.set_price(self.user, route, **self.valid(PriceSerializer))
        return self.one(self.scope)


class InstalledModels(ProviderView):
    @extend_schema(request=ServerSerializer, responses=InstalledModelsSerializer)
    def post(self, request: Request) -> Response:
        given, about = self.valid(ServerSerializer), providers()["compatible"]
        address = given["address"] or ollama.local_address()
        models = connect.installed_models(self.user, about, address, given["api_key"])
        return Response({"address": address, "models": models})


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
