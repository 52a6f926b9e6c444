from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.jobs.serializers import AcceptedSerializer
from apps.materials import syllabus
from apps.materials.models import Kind, Material, Passage
from apps.materials.readers.pages import MAX_PAGES
from apps.projects.models import TITLE_LENGTH


def _page_numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(min_value=1), **options)


class FileOrTextSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False)
    text = serializers.CharField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            raise serializers.ValidationError(_("Send either a file or text."))
        return attrs


class NewMaterialSerializer(FileOrTextSerializer):
    title = serializers.CharField(max_length=TITLE_LENGTH, allow_blank=True, default="")


class MaterialAcceptedSerializer(AcceptedSerializer):
    material_id = serializers.IntegerField()


class MaterialSerializer(serializers.ModelSerializer[Material]):
    kind = serializers.ChoiceField(Kind.values, source="reported.kind")
    page_count = serializers.IntegerField(source="reported.page_count")
    passage_count = serializers.IntegerField(source="reported.passage_count")
    pages_without_text = _page_numbers(source="reported.pages_without_text")
    unreliable_pages = _page_numbers(source="reported.unreliable_pages")
    is_outdated = serializers.BooleanField(source="reported.is_outdated")

    class Meta:
        model = Material
        fields = (
            "id",
            "project_id",
            "title",
            "kind",
            "job_id",
            "page_count",
            "passage_count",
            "pages_without_text",
            "unreliable_pages",
            "is_outdated",
            "problem",
            "created_at",
        )


class PassageSerializer(serializers.ModelSerializer[Passage]):
    material_id = serializers.IntegerField()
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Passage
        fields = ("id", "material_id", "page", "heading", "text", "url")


class ReadAgainSerializer(serializers.Serializer[Any]):
    pages = _page_numbers(
        default=list, max_length=MAX_PAGES, help_text="By default, whatever is still unread."
    )


class PassageQuerySerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=500)


class FoundSerializer(serializers.Serializer[Any]):
    results = PassageSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class SyllabusDraftSerializer(serializers.Serializer[Any]):
    source = serializers.ChoiceField(syllabus.SOURCES, default="goal")  # type: ignore[assignment]
    replace = serializers.BooleanField(default=False, help_text="Needed if there is a syllabus.")
