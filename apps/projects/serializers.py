from typing import Any

from rest_framework import serializers

from apps.projects import profile
from apps.projects.models import Note, Profile, Project, Subtopic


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
            "created_at",
        )


class SubtopicSerializer(serializers.ModelSerializer[Subtopic]):
    class Meta:
        model = Subtopic
        fields = ("title", "covered_at")


class SyllabusSerializer(serializers.Serializer[Any]):
    titles = serializers.ListField(child=serializers.CharField(allow_blank=True), write_only=True)
    subtopics = SubtopicSerializer(many=True, read_only=True)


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
