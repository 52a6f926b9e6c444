from typing import Any

from rest_framework import serializers

from apps.vision.cascade import AUTO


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
