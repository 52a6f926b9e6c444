"""How this app's pages and API views reach the caller's own rows."""

from typing import Any, TypeVar

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from apps.accounts.api_base import ApiView
from apps.accounts.models import Owned
from apps.accounts.requests import UserRequest
from apps.projects.models import Project

M = TypeVar("M", bound=Owned)
MAX_ID = 2**63 - 1


def own(request: UserRequest, model: type[M], pk: int) -> M:
    return get_object_or_404(model.objects.of(request.user), pk=pk)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ID, **options)


class StudyView(ApiView):
    def query(self, serializer: type[serializers.Serializer[Any]]) -> Any:
        checked = serializer(data=self.request.query_params)
        checked.is_valid(raise_exception=True)
        return checked.validated_data


class ProjectView(StudyView):
    queryset = Project.objects.all()
    lookup_url_kwarg = "project_id"
