from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.choices import Language
from apps.prompts.library import matrix

BY_LANGUAGE = {"type": "object", "additionalProperties": {"type": "string"}}
BY_STEP = {"type": "object", "additionalProperties": BY_LANGUAGE}
BY_METHOD = {"type": "object", "additionalProperties": BY_STEP}


class MatrixQuery(serializers.Serializer):
    lang = serializers.ChoiceField(
        Language.choices,
        required=False,
        allow_blank=True,
        help_text="Every language if left out.",
        error_messages={"invalid_choice": _("Unknown language. Use one of en, es, de.")},
    )


class MatrixView(ApiView):
    @extend_schema(
        operation_id="prompts_matrix", parameters=[MatrixQuery], responses={200: BY_METHOD}
    )
    def get(self, request: Request) -> Response:
        """The tutor's cells as `{method: {step: {lang: text}}}`, with staff overrides applied."""
        query = MatrixQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        return Response(matrix(query.validated_data.get("lang")))
