from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Owned
from apps.core.choices import Language, Method, Step
from apps.projects.models import TITLE_LENGTH, Project
from apps.quotas.models import Reservation

MAX_MESSAGE_LENGTH = 20_000


class Session(Owned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="sessions")
    method = models.CharField(max_length=12, choices=Method)
    lang = models.CharField(max_length=2, choices=Language)
    conversation_id = models.BigIntegerField(null=True)  # the imported chat that it starts from
    imported = models.BooleanField(default=False)  # from private mode: history, never mastery

    cycle_step = models.PositiveSmallIntegerField(choices=Step, default=Step.INPUT)
    cycle_count = models.PositiveSmallIntegerField(default=1)
    subtopic = models.CharField(max_length=TITLE_LENGTH, blank=True)
    difficulty = models.CharField(max_length=6, default="same")
    summaries = models.JSONField(default=list)  # {subtopic, summary} of each completed cycle
    proposal = models.JSONField(null=True)  # the transition's answer, while at step 7

    updated_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "-updated_at"])]

    def __str__(self) -> str:
        return f"Session {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("sessions:chat", args=[self.pk])

    @property
    def status(self) -> str:
        return "ended" if self.ended_at else "active"

    @property
    def offer_end(self) -> bool:
        """The present cycle is complete, and no new one has started by itself."""
        return len(self.summaries) >= self.cycle_count

    @property
    def max_cycles(self) -> int:
        return settings.MAX_CYCLES


class Message(models.Model):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"

    class Finish(models.TextChoices):
        COMPLETE = "complete"
        STOPPED = "stopped"  # by the learner
        LENGTH = "length"  # by the token limit

    session = models.ForeignKey(Session, models.CASCADE, related_name="messages", db_index=False)
    role = models.CharField(max_length=9, choices=Role)
    content = models.TextField()
    finish = models.CharField(max_length=8, choices=Finish, default=Finish.COMPLETE)
    cycle = models.PositiveSmallIntegerField(default=1)
    step = models.PositiveSmallIntegerField(choices=Step, default=Step.INPUT)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["session", "id"])]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class Turn(models.Model):
    """One try at a reply. With no `user_message`, it is the tutor opening a cycle."""

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        STOPPED = "stopped"
        FAILED = "failed"

    session = models.ForeignKey(Session, models.CASCADE, related_name="turns", db_index=False)
    user_message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="turns")
    assistant_message = models.OneToOneField(
        Message, models.CASCADE, null=True, related_name="reply_of"
    )
    status = models.CharField(max_length=9, choices=Status, default=Status.RUNNING)
    created_at = models.DateTimeField(default=timezone.now)

    # Where the learner stood.
    method = models.CharField(max_length=12, choices=Method)
    subtopic = models.CharField(max_length=TITLE_LENGTH, blank=True)
    cycle = models.PositiveSmallIntegerField()
    step = models.PositiveSmallIntegerField(choices=Step)

    # What came of it.
    evaluation = models.JSONField(null=True)
    transition = models.JSONField(null=True)
    # The learner's own words, only if they showed the subtopic: see `verdict.earned_evidence`.
    evidence = models.TextField(blank=True)
    timings = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=40, blank=True)

    # While it runs. Other processes stop it and follow it through these.
    reservation = models.ForeignKey(Reservation, models.SET_NULL, null=True, related_name="+")
    holder = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)
    stop_requested = models.BooleanField(default=False)
    watched = models.BooleanField(default=False)
    partial = models.TextField(blank=True)
    request_digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001

    class Meta:
        indexes = [models.Index(fields=["session", "id"])]
        constraints = [
            models.UniqueConstraint(
                fields=["session"], condition=models.Q(status="running"), name="one_turn_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def can_be_retried(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.STOPPED)


class Rating(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="ratings")
    method = models.CharField(max_length=12, choices=Method)
    understanding = models.PositiveSmallIntegerField()
    stress = models.PositiveSmallIntegerField()
    method_fit = models.PositiveSmallIntegerField()
    notes = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Rating {self.pk}"
