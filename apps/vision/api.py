from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.limits import accepts_upload
from apps.vision.cascade import analyse_for
from apps.vision.intake import MAX_BYTES
from apps.vision.serializers import PictureAnalysisSerializer, PictureSerializer


@accepts_upload(MAX_BYTES)
class Analyze(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PictureSerializer, responses=PictureAnalysisSerializer)
    def post(self, request: Request) -> Response:
        """A picture's palette, scheme, design and fonts. Nothing is stored."""
        return Response(analyse_for(self.user, **self.valid(PictureSerializer)))
