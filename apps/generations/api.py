from decimal import Decimal
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api import ApiView
from apps.generations import reports
from apps.generations.actions import can_act
from apps.generations.models import DailyTotal, Generation
from apps.quotas.models import Meter
from apps.quotas.refusals import next_reset
from apps.quotas.standing import standing_of, total_cost


class GenerationSerializer(serializers.ModelSerializer[Generation]):
    tokens_used = serializers.IntegerField()
    cost_usd = serializers.FloatField(allow_null=True, help_text="Null if the price is unknown.")

    class Meta:
        model = Generation
        fields: tuple[str, ...] = (
            *("id", "created_at", "status", "purpose", "provider", "model", "metered", "finish"),
            *("tokens_used", "input_tokens", "output_tokens", "reasoning_tokens"),
            *("cache_read_tokens", "cache_write_tokens", "estimated", "cost_usd", "latency_ms"),
            *("error_code", "error_message", "job_id"),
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
    total_cost_usd = serializers.FloatField()
    month_cost_usd = serializers.FloatField()
    month_budget_usd = serializers.FloatField(allow_null=True)


class TotalsSerializer(serializers.Serializer[Any]):
    calls = serializers.IntegerField()
    failed = serializers.IntegerField()
    cache_hits = serializers.IntegerField()
    unpriced_calls = serializers.IntegerField()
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


class Quota(ApiView):
    @extend_schema(parameters=[QuotaQuery], responses=QuotaSerializer)
    def get(self, request: Request) -> Response:
        query = QuotaQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        standing = standing_of(self.user, query.validated_data["meter"])
        organization_id = self.user.organization_id
        quota = {
            "meter": standing.meter,
            "can_generate": can_act(self.user, standing),
            "monthly_limit": standing.limits.monthly,
            "monthly_used": standing.monthly_used,
            "monthly_remaining": standing.monthly_remaining,
            "daily_limit": standing.limits.daily,
            "daily_used": standing.daily_used,
            "daily_remaining": standing.daily_remaining,
            "member_daily_limit": standing.limits.member,
            "member_daily_used": standing.member_used,
            "daily_resets_at": next_reset(),
            "total_cost_usd": total_cost(organization_id) if organization_id else Decimal(0),
            "month_cost_usd": standing.month_cost,
            "month_budget_usd": standing.limits.budget,
        }
        return Response(QuotaSerializer(quota).data)


class LedgerView(ApiView):
    queryset = Generation.objects.all()
    owner_field = "user"


class History(LedgerView):
    @extend_schema(operation_id="history_list", responses=GenerationSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.listed(self.get_queryset(), GenerationSerializer)


class HistoryDetail(LedgerView):
    serializer_class = GenerationDetailSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(GenerationDetailSerializer(self.get_object()).data)


class Stats(ApiView):
    serializer_class = StatsSerializer

    def get(self, request: Request) -> Response:
        stats = reports.stats(DailyTotal.objects.filter(user=self.user))
        return Response(StatsSerializer(stats).data)
