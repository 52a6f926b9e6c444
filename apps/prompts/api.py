from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.prompts.library import matrix
from apps.prompts.serializers import MatrixQuery

BY_LANGUAGE = {"type": "object", "additionalProperties": {"type": "string"}}
BY_STEP = {"type": "object", "additionalProperties": BY_LANGUAGE}
BY_METHOD = {"type": "object", "additionalProperties": BY_STEP}


class MatrixView(ApiView):
    @extend_schema(
        operation_id="prompts_matrix", parameters=[MatrixQuery], responses={200: BY_METHOD}
    )
    def get(self, request: Request) -> Response:
        """The tutor's cells as `{method: {step: {lang: text}}}`, with staff overrides applied."""
        query = MatrixQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(matrix(query.validated_data.get("lang")))
