from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.limits import accepts_upload
from apps.vision.cascade import AUTO, analyse_for
from apps.vision.intake import MAX_BYTES


class PictureSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    provider = serializers.CharField(default=AUTO, max_length=60)


class PictureAnalysisSerializer(serializers.Serializer[Any]):
    colors = serializers.ListField(child=serializers.CharField())
    dominant_color = serializers.CharField()
    palette = serializers.DictField(child=serializers.CharField())
    shares = serializers.ListField(child=serializers.FloatField())
    design = serializers.DictField()
    scheme = serializers.DictField()
    fonts = serializers.DictField(child=serializers.CharField())
    provider = serializers.CharField()


@accepts_upload(MAX_BYTES)
class Analyze(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PictureSerializer, responses=PictureAnalysisSerializer)
    def post(self, request: Request) -> Response:
        """A picture's palette, scheme, design and fonts. Nothing is stored."""
        return Response(analyse_for(self.user, **self.valid(PictureSerializer)))
