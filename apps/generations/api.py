from decimal import Decimal

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.api_base import ApiView
from apps.generations import reports
from apps.generations.actions import can_act
from apps.generations.models import DailyTotal, Generation
from apps.generations.serializers import (
    GenerationDetailSerializer,
    GenerationSerializer,
    QuotaQuery,
    QuotaSerializer,
    StatsSerializer,
)
from apps.quotas.refusals import next_monthly_reset, next_reset
from apps.quotas.usage import total_cost, usage_of


class Quota(ApiView):
    @extend_schema(parameters=[QuotaQuery], responses=QuotaSerializer)
    def get(self, request: Request) -> Response:
        query = QuotaQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        usage = usage_of(self.user, query.validated_data["meter"])
        organization_id = self.user.organization_id
        quota = {
            "meter": usage.meter,
            "can_generate": can_act(self.user, usage),
            "monthly_limit": usage.limits.monthly,
            "monthly_used": usage.monthly_used,
            "monthly_remaining": usage.monthly_remaining,
            "daily_limit": usage.limits.daily,
            "daily_used": usage.daily_used,
            "daily_remaining": usage.daily_remaining,
            "member_daily_limit": usage.limits.member,
            "member_daily_used": usage.member_used,
            "daily_resets_at": next_reset(),
            "monthly_resets_at": next_monthly_reset(),
            "total_cost_usd": total_cost(organization_id) if organization_id else Decimal(0),
            "month_cost_usd": usage.month_cost,
            "month_cost_is_estimate": reports.month_has_estimates(organization_id),
            "month_budget_usd": usage.limits.budget,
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
