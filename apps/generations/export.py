"""The ledger as rows of plain values."""

from collections.abc import Iterator
from datetime import UTC

from django.db.models import QuerySet

from apps.generations.models import Generation

# Not `error_message` nor `made`: staff read this, and those may quote a user.
COLUMNS = (
    "id",
    "created_at",
    "organization__name",
    "user__username",
    "purpose",
    "provider",
    "model",
    "metered",
    "status",
    "error_code",
    "finish",
    "input_tokens",
    "output_tokens",
    "reasoning_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "estimated",
    "latency_ms",
    "cost_usd",
    "price_estimated",
)


def ledger_table(rows: QuerySet[Generation]) -> Iterator[list[object]]:
    """A header, and then each row. Times are in UTC."""
    yield [column.partition("__")[0] for column in COLUMNS]
    for pk, created_at, *middle, cost, estimate in rows.values_list(*COLUMNS).iterator():
        when = f"{created_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
        yield [pk, when, *middle, "unknown" if cost is None else f"{cost:f}", estimate]
