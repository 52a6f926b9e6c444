from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.grading.grade import grade
from apps.grading.serializers import TypedAnswerSerializer, TypedGradeSerializer
from apps.grading.types import Typed


class GradeView(ApiView):
    @extend_schema(
        operation_id="grade", request=TypedAnswerSerializer, responses=TypedGradeSerializer
    )
    def post(self, request: Request) -> Response:
        """Grade a typed answer. Rules cost nothing; a model's verdict costs one tutor turn."""
        fields = self.valid(TypedAnswerSerializer)
        appeal = fields.pop("appeal")
        return Response(TypedGradeSerializer(grade(self.user, Typed(**fields), appeal)).data)
