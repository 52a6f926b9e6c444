from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from apps.speech.alignment import Status
from apps.speech.phrases import MAX_RECENT
from apps.speech.pronunciation import MAX_PHRASE_LENGTH


class PhraseRequestSerializer(serializers.Serializer):
    recent = serializers.ListField(
        child=serializers.CharField(max_length=MAX_PHRASE_LENGTH),
        max_length=MAX_RECENT,
        default=list,
        help_text="Phrases not to repeat.",
    )


class PhraseSerializer(serializers.Serializer):
    phrase = serializers.CharField()
    translation = serializers.CharField(allow_blank=True)
    tip = serializers.CharField(allow_blank=True)


class SpokenSerializer(serializers.Serializer):
    phrase = serializers.CharField(max_length=MAX_PHRASE_LENGTH)
    file = serializers.FileField(help_text="WAV, WebM, Ogg, MP3, M4A or FLAC; 30 seconds at most.")


class HeardWordSerializer(serializers.Serializer):
    word = serializers.CharField(allow_blank=True)
    heard = serializers.CharField(allow_blank=True)
    outcome = serializers.ChoiceField([status.value for status in Status], source="status")


class PronunciationSerializer(serializers.Serializer):
    matches = serializers.BooleanField(help_text="Whether the score is at least 0.7.")
    score = serializers.FloatField(min_value=0, max_value=1)
    feedback = serializers.CharField()
    missed_sounds = serializers.ListField(child=serializers.CharField())
    transcript = serializers.CharField(allow_blank=True)
    words = HeardWordSerializer(many=True)


class DictationSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="WAV, WebM, Ogg, MP3, M4A or FLAC; 60 seconds at most.")
    language = serializers.RegexField(
        r"^[A-Za-z]{2}([-_][A-Za-z0-9]{2,8}){0,2}$",
        default="",
        allow_blank=True,
        error_messages={"invalid": _("Give a two-letter language code, such as “de”.")},
        help_text="ISO 639-1, such as `de`. Without it, the recogniser detects the language.",
    )

    def validate_language(self, tag: str) -> str:
        return tag[:2].lower()


class DictatedSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="Empty if no speech was heard.")
