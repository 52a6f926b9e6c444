from typing import Any

from rest_framework import serializers

from apps.grading.types import MAX_ANSWER_LENGTH
from apps.sessions.serializers import SessionSerializer


class TypedAnswer(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            max_length=MAX_ANSWER_LENGTH, allow_blank=True, trim_whitespace=False, **options
        )


class LessonOnMistakeSerializer(serializers.Serializer[Any]):
    session = SessionSerializer()
