from datetime import datetime

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Owned
from apps.jobs.kinds import KINDS
from apps.quotas.models import Reservation


class Status(models.TextChoices):
    PENDING = "pending", pgettext_lazy("job", "Waiting")
    RUNNING = "running", pgettext_lazy("job", "Running")
    COMPLETED = "completed", pgettext_lazy("job", "Done")
    FAILED = "failed", pgettext_lazy("job", "Failed")
    CANCELLED = "cancelled", pgettext_lazy("job", "Cancelled")


OPEN = (Status.PENDING, Status.RUNNING)
UNFINISHED = (Status.FAILED, Status.CANCELLED)


class Job(Owned):
    """Background work. This row is the truth; a message in the queue only says to look at it."""

    kind = models.CharField(_("kind"), max_length=60)
    subject = models.CharField(max_length=120, blank=True)  # the owner's words: not for staff
    payload = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    progress = models.PositiveSmallIntegerField(_("progress"), default=0)  # percent
    note = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    error = models.TextField(blank=True)
    error_code = models.CharField(_("cause"), max_length=40, blank=True)
    url = models.CharField(max_length=200, blank=True)  # the page that shows the outcome
    language = models.CharField(max_length=2, default="en")
    request_id = models.CharField(max_length=64, default="-")  # for its lines in the log
    reservation = models.ForeignKey(Reservation, models.SET_NULL, null=True, related_name="+")

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    position = models.PositiveIntegerField(default=0)
    # A parent waits for its parts to end, and a part for its turn.
    waiting = models.BooleanField(default=False)
    # Of a completed job, how many parts failed. A retry does only those.
    missing_parts = models.PositiveIntegerField(default=0)
    # Set while a pending job is postponed, for its provider or for a free thread.
    not_before = models.DateTimeField(null=True)
    # Since when its provider has put off every call. A parent keeps it for its parts.
    stalled_since = models.DateTimeField(null=True)

    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    holder = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        indexes = [models.Index(fields=["status", "id"]), models.Index(fields=["owner", "-id"])]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def label(self) -> str:
        return str(KINDS[self.kind].label) if self.kind in KINDS else self.kind

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_partial(self) -> bool:
        return self.status == Status.COMPLETED and self.missing_parts > 0

    @property
    def has_parts_to_retry(self) -> bool:
        return self.is_partial and self.kind in KINDS and KINDS[self.kind].retries_parts

    @property
    def status_label(self) -> str:
        return str(_("Partly done")) if self.is_partial else self.get_status_display()

    @property
    def badge(self) -> str:
        """The CSS class of its status."""
        return "warning" if self.is_partial else self.status


def due_jobs(now: datetime) -> models.QuerySet[Job]:
    """The jobs that a worker may start."""
    pending = Job.objects.filter(status=Status.PENDING, waiting=False)
    return pending.filter(models.Q(not_before=None) | models.Q(not_before__lte=now))


class Checkpoint(models.Model):
    """The outcome of one piece of a job, so that a second attempt does not pay for it again."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="checkpoints")
    key = models.CharField(max_length=100)
    value = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    class Meta:
        constraints = [models.UniqueConstraint("job", "key", name="one_checkpoint_per_key")]

    def __str__(self) -> str:
        return self.key
