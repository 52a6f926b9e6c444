"""The base of every API view."""

from typing import Any, cast

from django.http import HttpResponse
from rest_framework import generics, serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import idempotency
from apps.accounts.models import FirstAnswer, User


class _Repeated(Exception):
    pass


class ApiView(generics.GenericAPIView[Any]):
    """Sees only the caller's own rows, and honours Idempotency-Key on POST.

    Set `queryset` for a model with an owner; `owner_field` is the path to that owner.
    """

    owner_field = "owner"
    remembers_answers = True
    _first: FirstAnswer | None = None

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def idempotency_digest(self) -> str | None:
        key = self.request.headers.get("Idempotency-Key")
        path = self.request.path.removesuffix("/stream")  # streamed or not, it is one request
        return idempotency.key_digest(self.user, path, key) if key else None

    def get_queryset(self) -> Any:
        rows = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows.none()
        return rows.filter(**{self.owner_field: self.user})

    def valid(self, serializer: type[serializers.BaseSerializer[Any]], **options: Any) -> Any:
        """The request's body, validated."""
        context = self.get_serializer_context()
        checked = serializer(data=self.request.data, context=context, **options)
        checked.is_valid(raise_exception=True)
        return checked.validated_data

    def listed(self, rows: Any, serializer: type[serializers.BaseSerializer[Any]]) -> Response:
        page = self.paginate_queryset(rows)
        context = self.get_serializer_context()
        return self.get_paginated_response(serializer(page, many=True, context=context).data)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that asks for a file by its type gets it, and not a 406."""
        return super().perform_content_negotiation(request, force=True)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST" and self.remembers_answers and self.idempotency_digest:
            self._first = idempotency.claim(self.user, self.idempotency_digest)
            if self._first.status:
                raise _Repeated

    def handle_exception(self, exc: Exception) -> Any:
        first, self._first = self._first, None
        if first and isinstance(exc, _Repeated):
            return HttpResponse(first.body, "application/json", first.status)
        if first:  # a refused request did nothing, so it may be sent again
            first.delete()
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if self._first:
            row = FirstAnswer.objects.filter(pk=self._first.pk)
            if isinstance(response, Response):
                body = JSONRenderer().render(response.data).decode()
                row.update(status=response.status_code, body=body)
            else:
                row.delete()
        return super().finalize_response(request, response, *args, **kwargs)
