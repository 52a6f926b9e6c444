"""A whole file, on one model."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from apps.accounts.models import User
from apps.providers.credentials import stored_for
from apps.providers.errors import NoProvider
from apps.providers.registry import provider_named
from apps.providers.routes import routes_from
from apps.providers.types import Route
from apps.study.evaluation.judging import Judged, judge
from apps.study.evaluation.metrics import Report, report
from apps.study.evaluation.rows import Dialogue, Row

CONCURRENT_CALLS = 4


def route_to_score(provider: str | None) -> Route | None:
    """The model that the first superuser, if any, would get. There is no fallback."""
    stored = stored_for(User.objects.filter(is_superuser=True).order_by("pk").first())
    try:
        return routes_from(stored, provider_named(provider) if provider else None)[0]
    except NoProvider:
        if provider:
            raise
        return None


def score(rows: Sequence[Row], route: Route | None, progress: Callable[[int], None]) -> Report:
    if route is None and isinstance(rows[0], Dialogue):
        raise NoProvider(
            "Dialogues need a model. Connect one, for example with PELDANO_OPENAI_API_KEY."
        )

    def in_thread(row: Row) -> Judged:
        try:
            return judge(row, route)
        finally:
            connection.close()

    results: list[Judged] = []
    with ThreadPoolExecutor(CONCURRENT_CALLS if route and not route.is_local else 1) as pool:
        for result in pool.map(in_thread, rows):  # leaving it cancels the rows not yet begun
            results.append(result)
            progress(len(results))
    return report(rows, route.model if route else None, results)
