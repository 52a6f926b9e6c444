"""For a request that must answer with the result of heavy work: a worker does it, and it waits."""

import time
from collections.abc import Mapping
from typing import Any

from django.db import connection
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.errors import AppError, Conflict
from apps.jobs import lifecycle
from apps.jobs.models import Job, Status

POLL, MAX_QUEUED = 0.2, 120  # seconds
_STATUSES = {"account_inactive": 403, "disk_full": 507, "server_error": 500}


def run_and_wait(
    owner: User, kind: str, payload: dict[str, Any], subject: str, statuses: Mapping[str, int] = {}
) -> Any:
    """The job's result. Nothing of the job is kept."""
    job = lifecycle.submit(owner, kind, payload, subject=subject)
    try:
        return result_of(job, statuses)
    finally:
        lifecycle.discard(job.pk)


def result_of(job: Job, statuses: Mapping[str, int]) -> Any:
    """Raises what the job failed with. `statuses` has the codes whose HTTP status is not 400."""
    rows = Job.objects.filter(pk=job.pk).defer("payload")
    deadline = time.monotonic() + MAX_QUEUED
    while (latest := rows.first()) and latest.is_open:
        if latest.status == Status.RUNNING:
            deadline = time.monotonic() + MAX_QUEUED
        elif time.monotonic() > deadline:
            detail = _("The server is too busy for a file this large. Try again in a few minutes.")
            raise AppError("busy", detail, status=503)
        connection.close_if_unusable_or_obsolete()  # gives it back to PostgreSQL's pool
        time.sleep(POLL)
    if latest is None or latest.status == Status.CANCELLED:
        raise Conflict("cancelled", _("This import was cancelled."))
    if latest.status == Status.FAILED:
        status = {**_STATUSES, **statuses}.get(latest.error_code)
        raise AppError(latest.error_code, latest.error, status=status)
    return latest.result
