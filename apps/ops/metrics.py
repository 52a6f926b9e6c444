"""Prometheus metrics. They come from what all processes share, so any of them gives the same."""

from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Min, Sum
from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from apps.generations.models import DailyTotal
from apps.jobs.models import OPEN, Job, Status
from apps.ops import request_counts
from apps.providers import breaker
from apps.quotas import counters
from apps.sessions.models import Turn

# The name, what it counts, the column of the daily totals, and how many of that make one.
_OF_THE_LEDGER = [
    ("calls", "Model calls", "calls", 1),
    ("failures", "Failed model calls", "failed", 1),
    ("unpriced_calls", "Model calls of unknown cost", "unpriced", 1),
    ("tokens", "Tokens", "tokens", 1),
    ("cost_dollars", "US dollars spent", "nanodollars", 10**9),
    ("seconds", "Time spent in model calls", "latency_ms", 1000),
]


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _requests()
        yield from _model_calls()
        yield from _work()
        yield _breakers()


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Site())
    return generate_latest(registry)


def _requests() -> Iterator[Metric]:
    totals = request_counts.totals()
    requests = CounterMetricFamily(
        "peldano_http_requests", "Requests answered.", labels=["method", "route", "status"]
    )
    durations = HistogramMetricFamily(
        "peldano_http_request_seconds", "Time until a response ends.", labels=["route"]
    )
    bounds = [*map(str, request_counts.BUCKETS), "+Inf"]
    for (kind, *labels), amount in sorted(totals.items()):
        if kind == "requests":
            requests.add_metric(labels, amount)
        elif kind == "ms":
            within = (totals.get(("bucket", *labels, str(n)), 0) for n in range(len(bounds)))
            buckets = list(zip(bounds, accumulate(within), strict=True))
            durations.add_metric(labels, buckets, amount / 1000)
    yield from (requests, durations)


def _model_calls() -> Iterator[Metric]:
    """Since the start of the month, so that a scrape does not get slower with the years."""
    labels = ["provider", "model", "purpose"]
    month = DailyTotal.objects.filter(day__gte=counters.today().replace(day=1))
    sums = {f"sum_{column}": Sum(column) for _name, _about, column, _unit in _OF_THE_LEDGER}
    rows = list(month.values(*labels).annotate(**sums).order_by(*labels))
    for name, about, column, unit in _OF_THE_LEDGER:
        metric = CounterMetricFamily(f"peldano_model_{name}", f"{about} this month.", labels=labels)
        for row in rows:
            metric.add_metric([row[label] for label in labels], row[f"sum_{column}"] / unit)
        yield metric


def _work() -> Iterator[Metric]:
    running = Turn.objects.filter(status=Turn.Status.RUNNING).count()
    yield GaugeMetricFamily("peldano_turns_running", "Replies in progress.", running)

    shown = (*OPEN, Status.FAILED)
    whole = Job.objects.filter(status__in=shown, parent=None)
    found = dict(whole.values_list("status").annotate(Count("pk")))
    jobs = GaugeMetricFamily("peldano_jobs", "Jobs by status.", labels=["status"])
    for status in shown:
        jobs.add_metric([status.value], found.get(status, 0))
    yield jobs

    never_begun = Job.objects.filter(status=Status.PENDING, parent=None, attempts=0, progress=0)
    oldest = never_begun.aggregate(at=Min("created_at"))["at"]
    waited = (timezone.now() - oldest).total_seconds() if oldest else 0
    yield GaugeMetricFamily("peldano_job_wait_seconds", "Age of the oldest waiting job.", waited)


def _breakers() -> Metric:
    states = breaker.states()
    metric = GaugeMetricFamily("peldano_breakers_open", "Paused credentials.", labels=["provider"])
    for provider in sorted({each.provider for each in states}):
        paused = sum(each.provider == provider and each.state == "open" for each in states)
        metric.add_metric([provider], paused)
    return metric
