from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.api import OldestFirst
from apps.core.deleting import delete_whole
from apps.core.limits import accepts_upload
from apps.jobs.api import AcceptedSerializer, accepted
from apps.materials import adding, search, syllabus
from apps.materials.models import Material, Passage
from apps.materials.uploads import FileOrTextSerializer
from apps.projects.api import ProjectView
from apps.projects.models import TITLE_LENGTH


class NewMaterialSerializer(FileOrTextSerializer):
    title = serializers.CharField(max_length=TITLE_LENGTH, allow_blank=True, default="")


class MaterialAcceptedSerializer(AcceptedSerializer):
    material_id = serializers.IntegerField()


class MaterialSerializer(serializers.ModelSerializer[Material]):
    class Meta:
        model = Material
        fields = (
            *("id", "project_id", "title", "kind", "job_id", "page_count", "passage_count"),
            *("pages_without_text", "problem", "created_at"),
        )


class PassageSerializer(serializers.ModelSerializer[Passage]):
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Passage
        fields = ("id", "material_id", "page", "heading", "text", "url")


class PassageQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=500)


class FoundSerializer(serializers.Serializer[Any]):
    results = PassageSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class SyllabusDraftSerializer(serializers.Serializer[Any]):
    source = serializers.ChoiceField(syllabus.SOURCES, default="goal")  # type: ignore[assignment]
    replace = serializers.BooleanField(default=False, help_text="Needed if there is a syllabus.")


@accepts_upload(adding.MOST_BYTES)
class Materials(ProjectView):
    @extend_schema(responses=MaterialSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.listed(self.get_object().materials.all(), MaterialSerializer)

    @extend_schema(request=NewMaterialSerializer, responses={202: MaterialAcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project, sent = self.get_object(), self.valid(NewMaterialSerializer)
        file = sent["file"] if "file" in sent else adding.notes_file(sent["text"])
        material = adding.add_material(project, file, sent["title"])
        assert material.job
        return accepted(material.job, material_id=material.pk)


class Search(ProjectView):
    @extend_schema(parameters=[PassageQuerySerializer], responses=FoundSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        project, query = self.get_object(), PassageQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        found = search.search(project, query.validated_data["q"])
        return Response(FoundSerializer({"results": found, "next": None}).data)


class DraftSyllabus(ProjectView):
    @extend_schema(request=SyllabusDraftSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project = self.get_object()
        return accepted(syllabus.start_draft(project, **self.valid(SyllabusDraftSerializer)))


class MaterialView(ApiView):
    queryset = Material.objects.all()
    lookup_url_kwarg = "material_id"
    serializer_class = MaterialSerializer


class MaterialDetail(MaterialView):
    def get(self, request: Request, material_id: int) -> Response:
        return Response(MaterialSerializer(self.get_object()).data)

    def delete(self, request: Request, material_id: int) -> Response:
        delete_whole(self.get_object())
        return Response(status=204)


class Passages(MaterialView):
    pagination_class = OldestFirst

    @extend_schema(responses=PassageSerializer(many=True))
    def get(self, request: Request, material_id: int) -> Response:
        return self.listed(self.get_object().passages.all(), PassageSerializer)


class ReadScans(MaterialView):
    @extend_schema(request=None, responses={202: AcceptedSerializer})
    def post(self, request: Request, material_id: int) -> Response:
        return accepted(adding.read_missing_pages(self.get_object()))
