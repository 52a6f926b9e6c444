"""The OpenAPI description: every operation may answer with the common error body."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {"code": {"type": "string"}, "detail": {"type": "string"}},
}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        if self.method != "POST":
            return []
        description = "A request repeated with the same key returns the first result."
        return [OpenApiParameter("Idempotency-Key", str, "header", description=description)]

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        refusal = {"description": "Refused", "content": {"application/json": {"schema": ERROR}}}
        return {**super()._get_response_bodies(direction), "4XX": refusal}
