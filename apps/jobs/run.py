"""What a job's handler is given."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, NoReturn, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import Forbidden
from apps.jobs.lifecycle import advance_parts
from apps.jobs.models import OPEN, Checkpoint, Job, Status

T = TypeVar("T")

MIN_PAUSE, MAX_PAUSE, MAX_STALL = 3, 60, 15 * 60  # seconds


class Halted(BaseException):
    """This attempt is over: the job was cancelled, taken over, or now waits."""


class Run:
    """One attempt at a job. Its methods raise Halted once the job is no longer this attempt's."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.user = job.owner
        self.payload: dict[str, Any] = job.payload
        # `gather` counts its failed parts here. A handler that skips a piece adds to it.
        self.missing_parts = 0

    @property
    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk,
            status=Status.RUNNING,
            waiting=False,
            holder=self.job.holder,
            queued_at=self.job.queued_at,  # set by the claim, so it tells attempts apart
        )

    @property
    def _root(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.parent_id or self.job.pk)

    def check(self) -> None:
        owner_is_active = self.row.values_list("owner__is_active", flat=True).first()
        if owner_is_active is None:
            raise Halted
        if not owner_is_active:  # they could not cancel it, and it may spend their class's money
            raise Forbidden("account_inactive", _("This account was deactivated."))

    def hold(self) -> None:
        """Lock the row until the transaction ends, so that a cancel comes before or after."""
        self._update(waiting=False)

    def progress(self, done: float, total: float, note: str = "") -> None:
        percent = min(99, int(100 * done / total)) if total else 0
        self._update(progress=percent, note=note[:200])

    def postpone(self, seconds: float, note: str = "") -> NoReturn:
        """Give the thread back. The handler runs again from its start, no sooner than this."""
        self._update(
            status=Status.PENDING,
            not_before=timezone.now() + timedelta(seconds=seconds),
            note=note[:200],
            attempts=F("attempts") - 1,  # only interruptions use them up
            lease_until=None,
            holder="",
            queued_at=None,
        )
        raise Halted

    def back_off(self, at_least: float, note: str) -> None:
        """Postpone, for longer the longer the job has made no progress.

        It returns, so that the caller's error stands, if the stall would outlast MAX_STALL.
        """
        now = timezone.now()
        since = self._root.values_list("stalled_since", flat=True).first() or now
        stalled = (now - since).total_seconds()
        pause = max(at_least, min(max(MIN_PAUSE, stalled), MAX_PAUSE))
        if stalled + pause <= MAX_STALL:
            self._root.filter(status__in=OPEN).update(stalled_since=since, note=note[:200])
            self.postpone(pause, note)

    def end_stall(self) -> None:
        self._root.exclude(stalled_since=None).update(stalled_since=None, note="")

    def checkpoint(self, key: str, work: Callable[[], T]) -> T:
        """Do slow or paid work once, however often the job runs. Its value must be JSON."""
        if saved := self.job.checkpoints.filter(key=key).first():
            return saved.value  # type: ignore[return-value]
        self.check()
        value = work()
        # Kept even if the job was cancelled meanwhile: it is paid for, and a retry can use it.
        if Job.objects.filter(pk=self.job.pk).exists():
            Checkpoint.objects.get_or_create(job=self.job, key=key, defaults={"value": value})
        self.check()
        return value

    def store(self, key: str, write: Callable[[], T]) -> T:
        """Write to the database exactly once: the write and its checkpoint are one transaction."""
        with transaction.atomic():
            self.hold()
            return self.checkpoint(key, write)

    def gather(self, kind: str, payloads: Iterable[dict[str, Any]]) -> list[Job]:
        """Run one part per payload, side by side, and return them all once they have ended.

        The handler stops here, and runs again from its start after the last part. A part that
        failed does not fail the job: look at each one's `status` and `result`.
        """
        job = self.job
        with transaction.atomic():
            self.hold()
            if not job.parts.exists():
                shared = {"owner": job.owner, "language": job.language, "parent": job}
                shared["request_id"] = job.request_id
                Job.objects.bulk_create(
                    Job(kind=kind, payload=payload, position=position, waiting=True, **shared)
                    for position, payload in enumerate(payloads)
                )
            if not job.parts.filter(status__in=OPEN).exists():
                parts = list(job.parts.order_by("position"))
                self.missing_parts = sum(part.status != Status.COMPLETED for part in parts)
                return parts
            self._update(waiting=True, lease_until=None, holder="")
            advance_parts(job)
        raise Halted

    def _update(self, **fields: Any) -> None:
        if not self.row.update(**fields):
            raise Halted
