"""A worker's side of a job: claim it, run it, record how it ended."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.preferences import as_seen_by
from apps.core import disk, logs
from apps.core.errors import AppError
from apps.core.process import this_process
from apps.jobs import queue
from apps.jobs.kinds import KINDS
from apps.jobs.lifecycle import end
from apps.jobs.models import Job, Status, due_jobs
from apps.jobs.run import Halted, Run

logger = logging.getLogger(__name__)
LEASE = timedelta(seconds=30)

running: set[Run] = set()
_claiming = threading.Lock()
closing = threading.Event()  # the process is shutting down, and leaves new jobs to the next


def run_job(job_id: int) -> None:
    """Safe to call twice for one job: only one call wins the claim."""
    if closing.is_set():
        return
    with _claiming:
        run = _claim(job_id)
        if run is None:
            return
        running.add(run)
    try:
        with as_seen_by(run.user, run.job.language), logs.for_request(run.job.request_id):
            _attempt(run)
    finally:
        with _claiming:
            running.discard(run)
    _wake_next()


def _claim(job_id: int) -> Run | None:
    now = timezone.now()
    due = due_jobs(now).filter(pk=job_id)
    claimed = due.exclude(_must_wait()).update(
        status=Status.RUNNING,
        attempts=F("attempts") + 1,
        holder=this_process(),
        queued_at=now,
        not_before=None,
        note="",
        lease_until=now + LEASE,
    )
    if claimed:
        return Run(Job.objects.select_related("owner").get(pk=job_id))
    due.update(not_before=now, queued_at=now)  # for `_wake_next`, or else the sweep
    return None


def _must_wait() -> Q:
    """The last free thread is kept for somebody who has nothing running.

    Parts are short and then give way, so they do not keep their owner's other jobs waiting.
    """
    busy = [run.job for run in running.copy()]
    if len(busy) < settings.WORKER_THREADS - 1:
        return Q(pk__in=[])
    with_a_whole_job = {job.owner_id for job in busy if job.parent_id is None}
    with_anything = {job.owner_id for job in busy}
    return Q(owner__in=with_a_whole_job) | Q(owner__in=with_anything, parent__isnull=False)


def _wake_next() -> None:
    """Queue the oldest jobs that were passed over and may run now."""
    passed_over = due_jobs(timezone.now()).exclude(not_before=None)
    allowed = passed_over.exclude(_must_wait()).order_by("pk")
    for job_id in allowed.values_list("pk", flat=True)[: settings.WORKER_THREADS]:
        queue.send(job_id)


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
    except Exception as error:
        if isinstance(error, OSError) and disk.is_full_error(error):
            full = disk.DiskFull()
            end(job, run.row, Status.FAILED, error=full.detail, error_code=full.code)
            return
        logger.exception("Job %s (%s) crashed.", job.pk, job.kind)
        detail = _("Something went wrong on our side. Try again in a moment.")
        end(job, run.row, Status.FAILED, error=detail, error_code="server_error")
