from typing import Any

from rest_framework import serializers

from apps.projects.models import Exercise
from apps.sessions.homework.exercises import MAX_LENGTH


class ExerciseSerializer(serializers.Serializer[Exercise]):
    id = serializers.IntegerField(read_only=True)
    text = serializers.CharField(max_length=MAX_LENGTH)
    done = serializers.BooleanField(read_only=True)
    sheet = serializers.IntegerField(read_only=True, help_text="Those added together share it.")


class WorksheetSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
