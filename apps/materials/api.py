from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.core.api import OldestFirst
from apps.core.deletion import delete_with_retry
from apps.core.limits import accepts_upload
from apps.jobs.api import accepted
from apps.jobs.serializers import AcceptedSerializer
from apps.materials import intake, search, syllabus
from apps.materials.detection import MAX_BYTES
from apps.materials.models import Material
from apps.materials.serializers import (
    FoundSerializer,
    MaterialAcceptedSerializer,
    MaterialSerializer,
    NewMaterialSerializer,
    PassageQuerySerializer,
    PassageSerializer,
    ReadAgainSerializer,
    SyllabusDraftSerializer,
)
from apps.projects.api import ProjectView


@accepts_upload(MAX_BYTES)
class Materials(ProjectView):
    @extend_schema(responses=MaterialSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        materials = self.get_object().materials.select_related("document", "job")
        return self.listed(materials, MaterialSerializer)

    @extend_schema(request=NewMaterialSerializer, responses={202: MaterialAcceptedSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        project, sent = self.get_object(), self.valid(NewMaterialSerializer)
        file = sent["file"] if "file" in sent else intake.notes_file(sent["text"])
        material = intake.add_material(project, file, sent["title"])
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
    queryset = Material.objects.select_related("document", "job")
    lookup_url_kwarg = "material_id"
    serializer_class = MaterialSerializer


class MaterialDetail(MaterialView):
    def get(self, request: Request, material_id: int) -> Response:
        return Response(MaterialSerializer(self.get_object()).data)

    def delete(self, request: Request, material_id: int) -> Response:
        delete_with_retry(self.get_object())
        return Response(status=204)


class Passages(MaterialView):
    pagination_class = OldestFirst

    @extend_schema(responses=PassageSerializer(many=True))
    def get(self, request: Request, material_id: int) -> Response:
        return self.listed(self.get_object().passages.all(), PassageSerializer)


class ReadAgain(MaterialView):
    @extend_schema(request=ReadAgainSerializer, responses={202: AcceptedSerializer})
    def post(self, request: Request, material_id: int) -> Response:
        material = self.get_object()
        return accepted(intake.read_again(material, **self.valid(ReadAgainSerializer)))
