from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.core.limits import accepts_upload
from apps.projects.models import Project
from apps.study.speech.alignment import Status
from apps.study.speech.attempt import LONGEST_PHRASE, check_pronunciation
from apps.study.speech.phrases import MOST_RECENT, new_phrase
from apps.study.speech.recording import LARGEST


class PhraseWishSerializer(serializers.Serializer):
    recent = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_PHRASE),
        max_length=MOST_RECENT,
        default=list,
        help_text="Phrases not to repeat.",
    )


class PhraseSerializer(serializers.Serializer):
    phrase = serializers.CharField()
    translation = serializers.CharField(allow_blank=True)
    tip = serializers.CharField(allow_blank=True)


class SpokenSerializer(serializers.Serializer):
    phrase = serializers.CharField(max_length=LONGEST_PHRASE)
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


class OfProject(ApiView):
    queryset = Project.objects.all()
    lookup_url_kwarg = "project_id"


class PhraseView(OfProject):
    @extend_schema(
        operation_id="pronunciation_phrase",
        request=PhraseWishSerializer,
        responses=PhraseSerializer,
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Write a phrase to practise. It costs one generation."""
        project = self.get_object()
        made = new_phrase(project, self.valid(PhraseWishSerializer)["recent"])
        return Response(PhraseSerializer(made).data)


@accepts_upload(LARGEST)
class PronunciationView(OfProject):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(
        operation_id="pronunciation_check",
        request=SpokenSerializer,
        responses=PronunciationSerializer,
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Whether a recording of the phrase was understood. It costs one tutor turn."""
        project = self.get_object()
        spoken = self.valid(SpokenSerializer)
        attempt = check_pronunciation(project, spoken["phrase"], spoken["file"])
        return Response(PronunciationSerializer(attempt).data)
