from typing import Any

from rest_framework import serializers

from apps.generations.models import Generation
from apps.quotas.models import Meter


class GenerationSerializer(serializers.ModelSerializer[Generation]):
    tokens_used = serializers.IntegerField()
    cost_usd = serializers.FloatField(
        allow_null=True, help_text="Null if the price is unknown, on your own key."
    )

    class Meta:
        model = Generation
        fields: tuple[str, ...] = (
            "id",
            "created_at",
            "status",
            "purpose",
            "provider",
            "model",
            "metered",
            "finish",
            "tokens_used",
            "input_tokens",
            "output_tokens",
            "reasoning_tokens",
            "cache_read_tokens",
            "cache_write_tokens",
            "estimated",
            "cost_usd",
            "price_estimated",
            "latency_ms",
            "error_code",
            "error_message",
            "job_id",
        )


class GenerationDetailSerializer(GenerationSerializer):
    invitation_version = serializers.SerializerMethodField()

    class Meta(GenerationSerializer.Meta):
        fields = (*GenerationSerializer.Meta.fields, "invitation_version")

    def get_invitation_version(self, row: Generation) -> dict[str, Any] | None:
        return (row.made or {}).get("invitation_version")


class QuotaQuery(serializers.Serializer[None]):
    meter = serializers.ChoiceField(Meter.choices, default=Meter.GENERATIONS.value)


class QuotaSerializer(serializers.Serializer[Any]):
    """A limit that is null does not apply."""

    meter = serializers.CharField()
    can_generate = serializers.BooleanField()
    monthly_limit = serializers.IntegerField(allow_null=True)
    monthly_used = serializers.IntegerField()
    monthly_remaining = serializers.IntegerField(allow_null=True)
    daily_limit = serializers.IntegerField(allow_null=True)
    daily_used = serializers.IntegerField()
    daily_remaining = serializers.IntegerField(allow_null=True)
    member_daily_limit = serializers.IntegerField(allow_null=True)
    member_daily_used = serializers.IntegerField()
    daily_resets_at = serializers.DateTimeField()
    monthly_resets_at = serializers.DateTimeField()
    total_cost_usd = serializers.FloatField()
    month_cost_usd = serializers.FloatField()
    month_cost_is_estimate = serializers.BooleanField()
    month_budget_usd = serializers.FloatField(allow_null=True)


class TotalsSerializer(serializers.Serializer[Any]):
    calls = serializers.IntegerField()
    failed = serializers.IntegerField()
    cache_hits = serializers.IntegerField()
    unpriced_calls = serializers.IntegerField()
    price_estimated_calls = serializers.IntegerField()
    tokens_used = serializers.IntegerField()
    cost_usd = serializers.FloatField()
    average_latency_ms = serializers.IntegerField(allow_null=True)


class GroupSerializer(TotalsSerializer):
    name = serializers.CharField()


class StatsSerializer(TotalsSerializer):
    by_provider = GroupSerializer(many=True)
    by_model = GroupSerializer(many=True)
    by_purpose = GroupSerializer(many=True)
    by_day = GroupSerializer(many=True, help_text="The last 30 days.")
