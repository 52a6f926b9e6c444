"""Settling the actions of jobs, and of processes that died."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from apps.generations import actions, ledger
from apps.generations.models import Generation
from apps.generations.models import Status as CallStatus
from apps.jobs import signals
from apps.jobs.models import OPEN, Job, Status
from apps.providers.errors import NoProvider
from apps.providers.routes import routes_for
from apps.quotas import reserve
from apps.quotas.limits import limits_for
from apps.quotas.models import Reservation

# Turns and jobs have leases. This is for a request that died with its whole machine.
MAX_CALL_DURATION = timedelta(hours=1)
FREE_FAILURES = 4  # billed ones, after which a retry is no longer part of the same unit


@receiver(signals.job_ended)
def settle_job(job: Job, **_: Any) -> None:
    if job.reservation_id:
        # To delete what a job was for is to cancel it: its paid answer stays in the cache.
        failed = job.status == Status.FAILED and job.error_code != "not_found"
        actions.settle(job.reservation_id, succeeded=not failed)


@receiver(signals.job_restarting)
def reserve_again(job: Job, **_: Any) -> None:
    """A retry needs a unit only if the first try's was refunded, is in use, or is worn out."""
    if (previous := job.reservation) is None:
        return
    try:
        routes = routes_for(job.owner, job.payload.get("provider", "auto"))
    except NoProvider:  # the job may need no further call; if it makes one, that takes the unit
        job.reservation = reserve.reserve(job.owner, previous.meter, None, holder="")
        return
    in_flight = Generation.objects.filter(reservation=previous, status=CallStatus.PENDING)
    refunded = previous.state == Reservation.State.REFUNDED
    if refunded or in_flight.exists() or actions.count_billed_failures(previous.pk) > FREE_FAILURES:
        action = actions.begin(job.owner, previous.meter, routes, holder="")
        job.reservation = action.reservation
        actions.check_budget(action)
    elif routes[0].metered:
        limits = limits_for(job.owner, previous.meter)
        actions.check_budget(actions.Action(job.owner, routes, limits, previous))


@receiver(signals.job_interrupted)
def abandon_job_calls(job: Job, **_: Any) -> None:
    ledger.abandon(Generation.objects.filter(job_id=job.pk))


@receiver(signals.sweeping)
def abandon_dead_work(dead: list[str], **_: Any) -> None:
    orphaned = Q(holder__in=dead) | Q(created_at__lt=timezone.now() - MAX_CALL_DURATION)
    ledger.abandon(Generation.objects.filter(orphaned))
    of_live_jobs = Job.objects.filter(status__in=OPEN, reservation__isnull=False)
    reservations = Reservation.objects.filter(orphaned, state=Reservation.State.OPEN)
    for reservation in reservations.exclude(pk__in=of_live_jobs.values("reservation")):
        reserve.refund(reservation.pk)
