"""Submitting, ending, cancelling and retrying a job."""

from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.core.choices import current_language
from apps.core.errors import Conflict
from apps.core.logs import request_id
from apps.core.quoting import storable
from apps.jobs import signals
from apps.jobs.models import OPEN, UNFINISHED, Job, Status
from apps.jobs.queue import enqueue
from apps.quotas.models import Reservation

# Fewer than a worker's threads, so that one long job leaves room for everyone else's.
PARTS_AT_ONCE = 3
_RESTARTED = {
    "status": Status.PENDING,
    "attempts": 0,
    "error": "",
    "error_code": "",
    "queued_at": None,
    "ended_at": None,
    "missing_parts": 0,
    "not_before": None,
    "stalled_since": None,
    "note": "",
}


def submit(
    owner: User,
    kind: str,
    payload: dict[str, Any],
    *,
    url: str = "",
    subject: str = "",
    reservation: Reservation | None = None,
) -> Job:
    """Store a job and queue it.

    `url` is where its page leads once it is done. `subject` names what it works on, such as a
    file or a project, to its owner.
    """
    job = Job.objects.create(
        owner=owner,
        kind=kind,
        payload=payload,
        url=url,
        subject=Truncator(" ".join(storable(subject).split())).chars(120)[:120],
        reservation=reservation,
        request_id=request_id.get(),
        language=current_language(),
    )
    enqueue(job.pk)
    return job


def under_way(owner: User, kind: str, payload: dict[str, Any]) -> Job | None:
    """The open job that does just this. Others who ask wait until the transaction ends."""
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    jobs = Job.objects.filter(owner=owner, kind=kind, status__in=OPEN)
    return next((job for job in jobs if job.payload == payload), None)


@transaction.atomic
def end(job: Job, still: QuerySet[Job], status: Status, **outcome: Any) -> bool:
    """End the job if it is still among `still`; otherwise someone else got there first."""
    parent = _locked(job.parent_id) if job.parent_id else None
    if not still.filter(pk=job.pk).update(
        status=status, waiting=False, lease_until=None, ended_at=timezone.now(), **outcome
    ):
        return False
    job.refresh_from_db()
    if parent:
        advance_parts(parent)
    else:
        job.parts.filter(status__in=OPEN).update(status=Status.CANCELLED, lease_until=None)
        if status == Status.COMPLETED and not job.is_partial:
            job.checkpoints.all().delete()
        signals.job_ended.send(Job, job=job)
    return True


def cancel(job: Job) -> Job:
    """A running handler stops at its next checkpoint, and stores nothing more."""
    if not end(job, Job.objects.filter(status__in=OPEN), Status.CANCELLED):
        raise Conflict("job_ended", _("This job has already ended."))
    return job


def discard(job_id: int | None) -> None:
    """Stop and delete a job whose subject is gone, with whatever its parts hold of it."""
    for job in Job.objects.filter(pk=job_id or 0):
        end(job, Job.objects.filter(status__in=OPEN), Status.CANCELLED)
        job.delete()


@transaction.atomic
def retry(job: Job, position: int | None = None) -> Job:
    """Run again what did not finish, or only the part at `position`."""
    job = _locked(job.pk)
    parts = job.parts.filter(status__in=UNFINISHED)
    if position is not None:
        parts = parts.filter(position=position)
    incomplete = job.status in UNFINISHED or (job.is_partial and position is None)
    if job.is_open or not (incomplete or parts.exists()):
        raise Conflict("nothing_to_retry", _("This job has nothing to retry."))
    signals.job_restarting.send(Job, job=job)
    parts.update(**_RESTARTED, waiting=True)
    Job.objects.filter(pk=job.pk).update(**_RESTARTED, reservation=job.reservation)
    enqueue(job.pk)
    job.refresh_from_db()
    return job


def advance_parts(parent: Job) -> None:
    """Let the next parts start, or wake the parent after the last. Call with the parent locked."""
    if not parent.is_open:
        return
    counts = parent.parts.aggregate(
        total=Count("pk"),
        open=Count("pk", filter=Q(status__in=OPEN)),
        active=Count("pk", filter=Q(status__in=OPEN, waiting=False)),
    )
    row = Job.objects.filter(pk=parent.pk)
    row.update(progress=95 * (counts["total"] - counts["open"]) // counts["total"])
    if not counts["open"]:
        woken = {"status": Status.PENDING, "waiting": False, "queued_at": None}
        row.filter(waiting=True).update(**woken, attempts=F("attempts") - 1)
        enqueue(parent.pk)
    next_up = parent.parts.filter(status=Status.PENDING, waiting=True).order_by("position")
    for pk in next_up.values_list("pk", flat=True)[: max(0, PARTS_AT_ONCE - counts["active"])]:
        Job.objects.filter(pk=pk).update(waiting=False)
        enqueue(pk)


def _locked(job_id: int) -> Job:
    return Job.objects.select_for_update().get(pk=job_id)
