from typing import Any

from rest_framework import serializers

from apps.jobs.serializers import AcceptedSerializer
from apps.transcripts import analysis
from apps.transcripts.models import Analysis, ChatImport, Conversation, Message


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


class ImportSerializer(serializers.ModelSerializer[ChatImport]):
    skipped = serializers.IntegerField()
    not_picked = serializers.IntegerField()

    class Meta:
        model = ChatImport
        fields = (
            "id",
            "name",
            "state",
            "job_id",
            "found",
            "imported",
            "not_picked",
            "skipped",
            "skip_reasons",
            "created_at",
        )


class ImportAcceptedSerializer(AcceptedSerializer):
    import_id = serializers.IntegerField()


class KeepSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=_id(), max_length=20_000, required=False, help_text="Without it, all are kept."
    )


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    class Meta:
        model = Conversation
        fields = ("id", "title", "opening", "source", "started_at", "message_count", "project_id")


class ImportedMessageSerializer(serializers.ModelSerializer[Message]):
    class Meta:
        model = Message
        fields = ("position", "role", "text")


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    class Meta:
        model = Analysis
        exclude = ("id", "conversation")


class AnalysisEstimateSerializer(serializers.Serializer[analysis.Estimate]):
    chunks = serializers.IntegerField()
    tokens = serializers.IntegerField()
    provider = serializers.CharField()
    model = serializers.CharField()
    metered = serializers.BooleanField()
    cost_usd = serializers.FloatField(allow_null=True)
    price_estimated = serializers.BooleanField(
        help_text="The model has no known price, so `cost_usd` uses the cautious estimate."
    )


class StartFromChatSerializer(serializers.Serializer[Any]):
    project_id = _id(required=False)
