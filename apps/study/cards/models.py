import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Owned
from apps.core.choices import Method
from apps.jobs.models import Job
from apps.projects.models import Project, Subtopic
from apps.study.cards.draft import Draft, gives_away
from apps.study.reviews.schedule import Memory
from apps.study.subtopics import title_of

# A teacher's cards that the pupil has not reviewed yet: their answers are shown nowhere else.
SEALED = Q(origin="shared", reviewed_at=None)
# Cards whose reviews only their owner reads, even in assigned work.
PERSONAL_CARD = Q(origin__in=["conversation", "vocabulary"]) | Q(from_personal=True)


class Card(Owned):
    """One fact. Delete cards with `collection.delete_cards`, so that their attempts go too."""

    class Status(models.TextChoices):
        ACTIVE = "active", pgettext_lazy("cards", "In review")
        CANDIDATE = "candidate", pgettext_lazy("cards", "Suggested")
        SUSPENDED = "suspended", pgettext_lazy("cards", "Paused")
        REJECTED = "rejected", pgettext_lazy("cards", "Rejected")  # kept, so not offered again

    class Origin(models.TextChoices):
        TYPED = "typed", _("Written by you")
        FILE = "file", _("From a file")
        SESSION = "session", _("From a session")
        CONVERSATION = "conversation", _("From a past chat")
        MATERIAL = "material", _("From a material")
        VOCABULARY = "vocabulary", _("Vocabulary from a past chat")
        MISTAKE = "mistake", _("From a mistake")
        SHARED = "shared", _("From your teacher")
        KEPT = "kept", _("From your teacher")  # its assignment has ended, so it is the pupil's

    project = models.ForeignKey(Project, models.CASCADE, related_name="cards")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    front = models.TextField()
    back = models.TextField(blank=True)
    extra = models.TextField(blank=True)
    tags = models.JSONField(default=list)
    subtopic = models.ForeignKey(
        Subtopic, models.RESTRICT, null=True, related_name="cards", db_index=False
    )
    question_key = models.CharField(max_length=24)
    answer_key = models.CharField(max_length=24)

    origin = models.CharField(max_length=12, choices=Origin, default=Origin.TYPED)
    source_url = models.CharField(max_length=200, blank=True)
    # Made from a lesson or project that only its owner reads. Stored, since that may be deleted.
    from_personal = models.BooleanField(default=False, db_default=False)
    method = models.CharField(max_length=12, choices=Method, blank=True)  # how it was taught
    guid = models.UUIDField(default=uuid.uuid4)
    # Whether its package or teacher last had it paused, so that only a change there is followed.
    paused_at_source = models.BooleanField(default=False, db_default=False)
    edited_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # when its answer was last put on show

    stability = models.FloatField(null=True)
    difficulty = models.FloatField(null=True)
    reviewed_at = models.DateTimeField(null=True)
    due_on = models.DateField(null=True)  # in the learner's calendar; none while it is new
    again_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "question_key", "answer_key"], name="no_card_twice"
            )
        ]
        indexes = [
            models.Index(fields=["owner", "status", "due_on", "id"]),
            models.Index(fields=["project", "status", "due_on", "id", "stability"]),
            models.Index(fields=["project", "status", "id"]),
            models.Index(fields=["subtopic", "status"]),
            models.Index(fields=["project", "answer_key"]),
            models.Index(fields=["project", "guid"]),
            models.Index(
                fields=["owner", "status", "again_at"],
                condition=Q(again_at__isnull=False),
                name="cards_due_in_minutes",
            ),
        ]

    def __str__(self) -> str:
        return f"Card {self.pk}"

    @property
    def draft(self) -> Draft:
        return Draft(self.front, self.back, self.extra, tuple(self.tags))

    @draft.setter
    def draft(self, draft: Draft) -> None:
        self.front, self.back, self.extra = draft.front, draft.back, draft.extra
        self.tags = list(draft.tags)
        self.question_key, self.answer_key = draft.keys

    @property
    def is_shared(self) -> bool:
        return self.origin == self.Origin.SHARED

    @property
    def is_sealed(self) -> bool:
        return self.is_shared and self.reviewed_at is None

    @property
    def visible(self) -> Draft:
        """What its owner may read outside a review."""
        return Draft(self.draft.question, tags=tuple(self.tags)) if self.is_sealed else self.draft

    @property
    def visible_media_urls(self) -> dict[str, str]:
        return {name: url for name, url in self.media_urls.items() if name in self.visible.media}

    @property
    def kind(self) -> str:
        return "cloze" if self.draft.is_cloze else "basic"

    @property
    def setting(self) -> str:
        """The subtopic, to show above the question, unless it names the answer."""
        title = title_of(self.subtopic)
        return "" if gives_away(title, self.draft.answer) else title

    @property
    def memory(self) -> Memory:
        return Memory(self.stability, self.difficulty, self.reviewed_at, self.due_on, self.again_at)

    @cached_property
    def media_urls(self) -> dict[str, str]:
        """The address of each picture and sound that its text names."""
        names = self.draft.media
        files = CardMedia.objects.filter(project=self.project_id, name__in=names) if names else []
        return {file.name: file.get_absolute_url() for file in files}


def _stored_name(row: models.Model, name: str) -> str:
    key = uuid.uuid4().hex
    return f"cards/{key[:2]}/{key}"


class CardMedia(Owned):
    """A picture or sound that a project's cards name. Rows of several projects may share a file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="card_media", db_index=False)
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    file = models.FileField(upload_to=_stored_name, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_file_a_name")]

    def __str__(self) -> str:
        return f"Card media {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("study:card-media", args=[self.pk])


class CardImport(Owned):
    """An upload that waits for its columns to be confirmed, or for its job."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_stored_name, blank=True)  # deleted once it is imported
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Card import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("study:card-import", args=[self.project_id, self.pk])
