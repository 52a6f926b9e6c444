"""What every API response has in common: the shape of lists and of errors."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, pagination
from rest_framework.response import Response

from apps.core import disk
from apps.core.errors import AppError, RateLimited
from apps.core.quoting import storable


class NewestFirst(pagination.CursorPagination):
    """A cursor, so that a page costs the same however long the list is."""

    ordering: Any = "-id"
    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 500

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        try:
            return super().paginate_queryset(queryset, request, view)
        except ValueError:
            raise exceptions.NotFound(self.invalid_cursor_message) from None

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        next_page = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": next_page},
        }


class OldestFirst(NewestFirst):
    ordering = "id"
    page_size = 200


def error_response(error: Exception, context: Any) -> Response | None:
    """Every refusal is `{"code", "detail"}`; invalid input also has `fields`."""
    headers = {}
    match error:
        case _ if disk.is_full_error(error):
            error = disk.DiskFull()
        case Http404():
            error = exceptions.NotFound()
        case PermissionDenied():
            error = exceptions.PermissionDenied()
        case RecursionError():
            error = exceptions.ParseError(_("The request is nested too deeply."))
        case SuspiciousOperation():
            error = exceptions.ParseError()
        case RateLimited():
            headers["Retry-After"] = "60"
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            headers["WWW-Authenticate"] = "Bearer"

    match error:
        case AppError():
            return Response(
                {"code": error.code, "detail": error.detail}, error.status, None, headers
            )
        case exceptions.ValidationError():
            # A message may quote the input, and JSON can carry what UTF-8 cannot.
            fields = json.loads(storable(json.dumps(error.detail, ensure_ascii=False)))
            detail = " ".join(_sentences(fields))
            return Response({"code": "invalid", "detail": detail, "fields": fields}, 400)
        case exceptions.APIException():
            body = {"code": error.get_codes(), "detail": str(error.detail)}
            return Response(body, error.status_code, headers=headers)
    return None


def _sentences(problems: Any, field: str = "") -> Iterator[str]:
    if isinstance(problems, dict):
        for name, inner in problems.items():
            named = field if name == "non_field_errors" else f"{field}.{name}".lstrip(".")
            yield from _sentences(inner, named)
    elif isinstance(problems, list):
        for inner in problems:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {problems}" if field else str(problems)
