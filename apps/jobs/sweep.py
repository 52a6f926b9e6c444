"""Finding the work that a dead process or a lost message left behind, or that is due again."""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.accounts.idempotency import forget_old_answers, free_keys_of
from apps.core.process import dead_neighbours
from apps.jobs import queue, signals
from apps.jobs.lifecycle import end
from apps.jobs.models import Job, Status, due_jobs

MAX_ATTEMPTS = 3
SEND_AGAIN_AFTER = timedelta(seconds=30)


def sweep(at_start: bool = False) -> None:
    recover_orphans()
    _send_pending(timedelta(0) if at_start else SEND_AGAIN_AFTER)


def recover_orphans(known_dead: Iterable[str] = ()) -> None:
    """Any number of processes may sweep at once: each change is a conditional UPDATE."""
    with dead_neighbours() as found:
        dead = [*found, *known_dead]
        orphans = Job.objects.filter(
            Q(lease_until__lt=timezone.now()) | Q(holder__in=dead),
            status=Status.RUNNING,
            waiting=False,
        )
        for job in orphans:
            _recover(job, orphans)
        if dead:
            free_keys_of(dead)
        signals.sweeping.send(Job, dead=dead)


def housekeeping() -> None:
    forget_old_answers()
    SessionStore.clear_expired()
    signals.housekeeping.send_robust(Job)


@transaction.atomic
def _recover(job: Job, orphans: QuerySet[Job]) -> None:
    if job.attempts < MAX_ATTEMPTS:
        recovered = bool(orphans.filter(pk=job.pk).update(status=Status.PENDING, queued_at=None))
    else:  # it may be this very job that kills its workers
        with translation.override(job.language):
            detail = _("This job was interrupted three times, so it was stopped. You can retry it.")
        recovered = end(job, orphans, Status.FAILED, error=detail, error_code="interrupted")
    if recovered:
        signals.job_interrupted.send(Job, job=job)


def _send_pending(unclaimed_for: timedelta) -> None:
    now = timezone.now()
    lost = due_jobs(now).filter(Q(queued_at=None) | Q(queued_at__lt=now - unclaimed_for))
    for job_id in lost.order_by("pk").values_list("pk", flat=True)[:200]:
        if not queue.send(job_id):
            return
