"""A worker's side of a job: claim it, run it, record how it ended."""

import logging
import threading
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.preferences import as_seen_by
from apps.core import logs
from apps.core.errors import AppError
from apps.core.process import this_process
from apps.jobs.kinds import KINDS
from apps.jobs.lifecycle import end
from apps.jobs.models import Job, Status
from apps.jobs.run import Halted, Run

logger = logging.getLogger(__name__)
LEASE = timedelta(seconds=30)

running: set[Run] = set()
closing = threading.Event()  # the process is shutting down, and leaves new jobs to the next


def run_job(job_id: int) -> None:
    """Safe to call twice for one job: only one call wins the claim."""
    if closing.is_set():
        return
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, status=Status.PENDING, waiting=False).update(
        status=Status.RUNNING,
        attempts=F("attempts") + 1,
        holder=this_process(),
        queued_at=now,
        lease_until=now + LEASE,
    )
    if not claimed:
        return
    run = Run(Job.objects.select_related("owner").get(pk=job_id))
    running.add(run)
    try:
        with as_seen_by(run.user, run.job.language), logs.for_request(run.job.request_id):
            _attempt(run)
    finally:
        running.discard(run)


def renew_leases() -> None:
    for run in list(running):
        run.row.update(lease_until=timezone.now() + LEASE)


def _attempt(run: Run) -> None:
    job = run.job
    logger.info("Job %s (%s) begins attempt %s.", job.pk, job.kind, job.attempts)
    try:
        result = KINDS[job.kind].handler(run)
        outcome = {"result": result or {}, "missing_parts": run.missing_parts}
        end(job, run.row, Status.COMPLETED, progress=100, note="", **outcome)
    except Halted:
        pass
    except AppError as error:
        logger.warning("Job %s (%s) failed: %s.", job.pk, job.kind, error.code)
        end(job, run.row, Status.FAILED, error=error.detail, error_code=error.code)
    except (OperationalError, InterfaceError):
        logger.warning("Job %s lost the database; it runs again when its lease ends.", job.pk)
    except Exception:
        logger.exception("Job %s (%s) crashed.", job.pk, job.kind)
        detail = _("Something went wrong on our side. Try again in a moment.")
        end(job, run.row, Status.FAILED, error=detail, error_code="server_error")
