import uuid
from typing import Any, ClassVar

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Owned, OwnedQuerySet
from apps.core.choices import Method
from apps.jobs.models import Job
from apps.projects.models import TITLE_LENGTH, Project
from apps.transcripts.readers.chat import Skip, Source


def _stored_name(batch: "ChatImport", name: str) -> str:
    return f"imports/{uuid.uuid4().hex}"


class ChatImport(Owned):
    """One upload or paste, and the count of what became of its chats."""

    class State(models.TextChoices):
        READING = "reading"
        PICKING = "picking"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=TITLE_LENGTH, blank=True)
    file = models.FileField(upload_to=_stored_name, blank=True)  # deleted once it has been read
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.READING)
    found = models.PositiveIntegerField(default=0)  # chats that were new, to pick from
    imported = models.PositiveIntegerField(default=0)
    skip_reasons = models.JSONField(default=dict)  # Skip → count

    def __str__(self) -> str:
        return self.name or gettext("Pasted text")

    def get_absolute_url(self) -> str:
        return reverse("transcripts:import", args=[self.pk])

    @property
    def skipped(self) -> int:
        return sum(self.skip_reasons.values())

    @property
    def not_picked(self) -> int:
        return self.found - self.imported if self.state == self.State.DONE else 0

    @property
    def reasons(self) -> list[tuple[int, str]]:
        return [(count, str(Skip(reason).label)) for reason, count in self.skip_reasons.items()]


class _Kept(models.Manager.from_queryset(OwnedQuerySet)):  # type: ignore[misc]
    def get_queryset(self) -> OwnedQuerySet["Conversation"]:
        return super().get_queryset().filter(batch=None)


class Conversation(Owned):
    """An imported chat. `objects` has only those that the learner chose to keep."""

    title = models.CharField(max_length=TITLE_LENGTH, blank=True)
    opening = models.CharField(max_length=TITLE_LENGTH)  # the start of its first message
    source = models.CharField(max_length=10, choices=Source)
    source_id = models.CharField(max_length=100, blank=True)
    started_at = models.DateTimeField()
    message_count = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    words = models.TextField()  # each of its words once, folded, for the search

    # While it waits to be picked.
    batch = models.ForeignKey(ChatImport, models.CASCADE, null=True, related_name="candidates")
    picked = models.BooleanField(default=False)
    continues = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # its analysis
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")

    with_candidates = OwnedQuerySet.as_manager()
    objects: ClassVar[Any] = _Kept()

    class Meta:
        default_manager_name = "with_candidates"
        indexes = [
            models.Index(fields=["owner", "digest"]),
            models.Index(fields=["owner", "source_id"]),
            models.Index(fields=["owner", "batch", "-started_at"]),
        ]

    def __str__(self) -> str:
        return self.title or self.opening

    def get_absolute_url(self) -> str:
        return reverse("transcripts:chat", args=[self.pk])

    def said(self) -> list[tuple[str, str]]:
        """Each message's role and text, in order."""
        return list(self.messages.values_list("role", "text"))

    def text(self) -> str:
        """All of it, each message led by its role."""
        return "\n\n".join(f"{role}: {text}" for role, text in self.said())


class Message(models.Model):
    A_PAGE = 20

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="messages", db_index=False
    )
    position = models.PositiveIntegerField()
    role = models.CharField(max_length=9)  # "user" or "assistant"
    text = models.TextField()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["conversation", "position"], name="one_per_position")
        ]

    def __str__(self) -> str:
        return f"Message {self.position}"

    def get_absolute_url(self) -> str:
        transcript = reverse("transcripts:transcript", args=[self.conversation_id])
        return f"{transcript}?page={self.position // self.A_PAGE + 1}#m{self.position}"


class Level(models.TextChoices):
    BEGINNER = "beginner", pgettext_lazy("level", "Beginner")
    INTERMEDIATE = "intermediate", pgettext_lazy("level", "Intermediate")
    ADVANCED = "advanced", pgettext_lazy("level", "Advanced")


class Analysis(models.Model):
    """What a chat shows of its learner. Lists are ranked by how many chunks named each item."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="analysis")
    topic = models.CharField(_("topic"), max_length=TITLE_LENGTH, blank=True)
    subtopics = models.JSONField(default=list)
    user_level = models.CharField(max_length=40, blank=True)
    strengths = models.JSONField(default=list)
    weaknesses = models.JSONField(default=list)
    error_patterns = models.JSONField(default=list)
    recommended_method = models.CharField(max_length=12, choices=Method, blank=True)
    recommended_focus = models.CharField(max_length=TITLE_LENGTH, blank=True)
    suggested_curriculum = models.JSONField(default=list)
    summary = models.TextField(blank=True)
    vocabulary = models.JSONField(default=list)  # {word, translation, example, phonetic, tags}
    learning_language = models.CharField(max_length=2, blank=True)

    message_count = models.PositiveIntegerField(default=0)  # how long the chat was at the time
    chunk_count = models.PositiveIntegerField(default=1)
    missing_chunks = models.JSONField(default=list)  # {chunk, first_message, last_message, error}
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return self.topic

    @property
    def level_label(self) -> str:
        return str(dict(Level.choices).get(self.user_level, self.user_level))
