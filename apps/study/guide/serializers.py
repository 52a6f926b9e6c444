from typing import Any

from rest_framework import serializers


class GuideSectionSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    body = serializers.CharField()


class StudyGuideSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    sections = GuideSectionSerializer(many=True)
    markdown = serializers.CharField()
