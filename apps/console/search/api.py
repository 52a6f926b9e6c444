from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from apps.accounts.api_base import ApiView
from apps.console.search.finding import search
from apps.console.search.serializers import SearchPageSerializer, SearchQuerySerializer


class Search(ApiView):
    @extend_schema(parameters=[SearchQuerySerializer], responses=SearchPageSerializer)
    def get(self, request: Request) -> Response:
        """Your lessons, cards and materials that hold every word of `q`."""
        query = SearchQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        groups = search(self.user, **query.validated_data)
        next_page = replace_query_param(
            request.build_absolute_uri(), "page", query.validated_data["page"] + 1
        )
        page = {
            "results": [result for group in groups for result in group.results],
            "next": next_page if any(group.has_more for group in groups) else None,
        }
        return Response(SearchPageSerializer(page).data)
