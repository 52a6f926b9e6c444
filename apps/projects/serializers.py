from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.projects import profile
from apps.projects.models import Note, Profile, Project, Subtopic
from apps.projects.syllabus import listed


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = (
            "id",
            "topic",
            "goal",
            "lang",
            "target_date",
            "daily_minutes",
            "current_problem",
            "learning_language",
            "tutor_note",
            "created_at",
        )


class SubtopicSerializer(serializers.ModelSerializer[Subtopic]):
    class Meta:
        model = Subtopic
        fields = ("id", "title", "position", "covered_at", "step", "level", "needs_work")
        read_only_fields = ("covered_at", "step", "level", "needs_work")


class SyllabusSerializer(serializers.Serializer[Any]):
    titles = serializers.ListField(child=serializers.CharField(allow_blank=True), write_only=True)
    subtopics = serializers.SerializerMethodField()

    @extend_schema_field(SubtopicSerializer(many=True))
    def get_subtopics(self, project: Project) -> Any:
        return SubtopicSerializer(listed(project.pk), many=True).data


class NoteSerializer(serializers.ModelSerializer[Note]):
    class Meta:
        model = Note
        fields = ("id", "kind", "text", "source", "created_at")


class ProfileSerializer(serializers.Serializer[Profile]):
    answers = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=5), min_length=12, max_length=12
    )
    weights = serializers.DictField(child=serializers.FloatField(), read_only=True)
    first_method = serializers.SerializerMethodField()
    statements = serializers.SerializerMethodField()

    def get_first_method(self, found: Profile) -> str:
        return profile.first_method(found)

    def get_statements(self, found: Profile) -> list[str]:
        return [str(statement) for _method, statement in profile.STATEMENTS]
