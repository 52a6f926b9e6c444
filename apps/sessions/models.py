import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Owned
from apps.core.choices import Language, Method, Step
from apps.projects.models import Exercise, Project, Subtopic
from apps.quotas.models import Reservation
from apps.sessions.decision import Mode, Move, Task

MAX_MESSAGE_LENGTH = 20_000
# Lessons that only their owner reads, even in assigned work.
PERSONAL_SESSION = (
    models.Q(conversation_id__isnull=False) | models.Q(imported=True) | models.Q(from_personal=True)
)


class Session(Owned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="sessions")
    method = models.CharField(max_length=12, choices=Method)
    lang = models.CharField(max_length=2, choices=Language)
    conversation_id = models.BigIntegerField(null=True)  # the imported chat that it starts from
    imported = models.BooleanField(default=False)  # from private mode: history, never mastery
    # It teaches a card that only its owner may see.
    from_personal = models.BooleanField(default=False, db_default=False)
    # It began soon after a concern in any of its owner's lessons. Nobody else may learn of that.
    follows_concern = models.BooleanField(default=False, db_default=False)

    mode = models.CharField(max_length=8, choices=Mode, default=Mode.LESSON)
    focus = models.JSONField(null=True)  # {question, answer, expected}: the mistake to be taught

    subtopic = models.ForeignKey(Subtopic, models.RESTRICT, null=True, related_name="+")
    exercise = models.ForeignKey(Exercise, models.SET_NULL, null=True, related_name="+")
    cycle_step = models.PositiveSmallIntegerField(choices=Step, default=Step.INPUT)
    unchecked_steps = models.JSONField(default=list)  # passed only because no verdict was readable
    cycle_count = models.PositiveSmallIntegerField(default=1)
    free_cycles = models.PositiveSmallIntegerField(default=0)  # asked for, so not under the limit
    offer_end = models.BooleanField(default=False)  # the cycle is complete, and none has followed
    task = models.JSONField(default=dict)  # the open `decision.Task`
    task_mistakes = models.JSONField(default=list)  # those noted on it so far
    difficulty = models.CharField(max_length=6, default="same")
    summaries = models.JSONField(default=list)  # {subtopic, summary} of each completed cycle
    proposal = models.JSONField(null=True)  # the transition's answer, while at step 7
    history_from = models.BigIntegerField(default=0)  # the oldest message that the tutor is sent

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
    def title(self) -> str:
        return (self.subtopic and self.subtopic.title) or self.project.topic

    @property
    def reply_lang(self) -> str:
        return (self.mode == Mode.TALK and self.project.learning_language) or self.lang

    @property
    def offers_talk(self) -> bool:
        return self.mode == Mode.LESSON and self.project.is_language

    @property
    def open_task(self) -> Task:
        return Task(**self.task)

    @property
    def max_cycles(self) -> int:
        return settings.MAX_CYCLES

    @property
    def has_cycles_left(self) -> bool:
        return self.cycle_count - self.free_cycles < self.max_cycles


def picture_path(row: models.Model | None, name: str) -> str:
    return f"pictures/{uuid.uuid4().hex}.jpg"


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
    picture = models.FileField(upload_to=picture_path, blank=True, db_default="")
    finish = models.CharField(max_length=8, choices=Finish, default=Finish.COMPLETE)
    cycle = models.PositiveSmallIntegerField(default=1)
    step = models.PositiveSmallIntegerField(choices=Step, default=Step.INPUT)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["session", "id"])]

    def __str__(self) -> str:
        return f"Message {self.pk}"

    @property
    def images(self) -> list[str]:
        return [f"/api/sessions/{self.session_id}/pictures/{self.pk}"] if self.picture else []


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
    subtopic = models.ForeignKey(Subtopic, models.RESTRICT, null=True, related_name="+")
    cycle = models.PositiveSmallIntegerField()
    step = models.PositiveSmallIntegerField(choices=Step)

    button = models.JSONField(null=True)  # {wish, subtopic_id, exercise_id}, if one was pressed

    # What came of it.
    check_result = models.JSONField(null=True)  # see `check.Check`; a retry does not pay again
    move = models.CharField(max_length=9, choices=Move, blank=True)
    evaluation = models.JSONField(null=True)
    transition = models.JSONField(null=True)
    mistakes = models.JSONField(default=list)  # those new on their task, each with its `card_id`
    # The learner's own words, only if they were right and unaided.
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


class WorksheetPage(models.Model):
    """A picture of homework, kept until a model has read the exercises from it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    picture = models.FileField(upload_to=picture_path)

    def __str__(self) -> str:
        return f"Worksheet page {self.pk}"
