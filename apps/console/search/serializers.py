from typing import Any

from rest_framework import serializers

from apps.console.search.finding import MAX_PAGE, MAX_QUERY_LENGTH, Kind


class SearchQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=MAX_QUERY_LENGTH, default="", allow_blank=True)
    kind = serializers.ChoiceField(Kind.choices, default="", allow_blank=True)
    page = serializers.IntegerField(min_value=1, max_value=MAX_PAGE, default=1)


class SearchResultSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Kind.choices, source="hit.kind")
    project_id = serializers.IntegerField(source="hit.project_id")
    title = serializers.CharField(source="hit.title")
    excerpt = serializers.CharField()
    url = serializers.CharField(source="hit.url")


class SearchPageSerializer(serializers.Serializer[Any]):
    results = SearchResultSerializer(many=True)
    next = serializers.URLField(allow_null=True)
