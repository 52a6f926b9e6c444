import uuid
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Owned
from apps.core.choices import Method
from apps.grading.models import Graded
from apps.jobs.models import Job
from apps.projects.models import TITLE_LENGTH, Project
from apps.study.cards.draft import Draft, gives_away
from apps.study.reviews.schedule import PROPOSED, Memory, Rating

A_DAY = timedelta(hours=24)


class Card(Owned):
    """One fact. A subtopic is named by its title, as in a session."""

    class Status(models.TextChoices):
        ACTIVE = "active", pgettext_lazy("cards", "In review")
        CANDIDATE = "candidate", pgettext_lazy("cards", "Suggested")
        SUSPENDED = "suspended", pgettext_lazy("cards", "Paused")
        REJECTED = (
            "rejected",
            pgettext_lazy("cards", "Rejected"),
        )  # kept, so it is not offered again

    class Origin(models.TextChoices):
        TYPED = "typed", _("Written by you")
        FILE = "file", _("From a file")
        SESSION = "session", _("From a session")
        CONVERSATION = "conversation", _("From a past chat")
        MATERIAL = "material", _("From a material")
        VOCABULARY = "vocabulary", _("Vocabulary from a past chat")
        MISTAKE = "mistake", _("From a mistake")

    project = models.ForeignKey(Project, models.CASCADE, related_name="cards")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    front = models.TextField()
    back = models.TextField(blank=True)
    extra = models.TextField(blank=True)
    tags = models.JSONField(default=list)
    subtopic = models.CharField(max_length=TITLE_LENGTH, blank=True)
    question_key = models.CharField(max_length=24)
    answer_key = models.CharField(max_length=24)

    origin = models.CharField(max_length=12, choices=Origin, default=Origin.TYPED)
    source_url = models.CharField(max_length=200, blank=True)
    method = models.CharField(max_length=12, choices=Method, blank=True)  # how it was taught
    guid = models.UUIDField(default=uuid.uuid4)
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
            models.Index(fields=["project", "status", "subtopic", "id"]),
            models.Index(fields=["project", "answer_key"]),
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
    def kind(self) -> str:
        return "cloze" if self.draft.is_cloze else "basic"

    @property
    def setting(self) -> str:
        """The subtopic, to show above the question, unless it names the answer."""
        return "" if gives_away(self.subtopic, self.draft.answer) else self.subtopic

    @property
    def memory(self) -> Memory:
        return Memory(self.stability, self.difficulty, self.reviewed_at, self.due_on, self.again_at)


# "correct" comes only from rules or a real model, so a self-graded answer never passes.
PASSED = Q(delayed=True, verdict="correct", rating__gt=Rating.AGAIN.value)
FORGOTTEN = Q(delayed=True, rating__isnull=False) & (
    Q(rating=Rating.AGAIN.value) | Q(verdict="wrong")
)


class Review(Owned, Graded):
    """An answer to a card. It is open until it has a rating."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="reviews")
    rating = models.PositiveSmallIntegerField(choices=Rating, null=True)
    day = models.DateField()  # in the learner's calendar
    seconds = models.PositiveSmallIntegerField(default=0)
    first = models.BooleanField(default=False)  # it started a new card
    # A day or more since the learner saw the card's answer or had a lesson on its subtopic.
    delayed = models.BooleanField(default=False)
    # Set on a card's first delayed review after a lesson: the test of that lesson's method.
    method = models.CharField(max_length=12, choices=Method, blank=True)
    before = models.JSONField(null=True)  # the card's memory, for undo

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["card"], condition=Q(rating=None), name="one_open_review"
            )
        ]
        indexes = [
            models.Index(fields=["owner", "day"]),
            *(
                models.Index(fields=["project", "subtopic", "id"], condition=rows, name=name)
                for name, rows in [
                    ("rated_reviews", Q(rating__isnull=False)),
                    ("passed_reviews", PASSED),
                    ("forgotten_reviews", FORGOTTEN),
                ]
            ),
            models.Index(fields=["owner"], condition=Q(rating=None), name="open_reviews"),
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    @property
    def proposed_rating(self) -> Rating | None:
        return PROPOSED.get(self.verdict)


class Question(Owned):
    class Kind(models.TextChoices):
        OPEN = "open", pgettext_lazy("question", "Open")
        FILL_BLANK = "fill_blank", pgettext_lazy("question", "Fill in the blank")
        EXPLAIN = "explain", pgettext_lazy("question", "Explain")
        COMPARE = "compare", pgettext_lazy("question", "Compare")

    class Difficulty(models.TextChoices):
        EASY = "easy", pgettext_lazy("difficulty", "Easy")
        MEDIUM = "medium", pgettext_lazy("difficulty", "Medium")
        HARD = "hard", pgettext_lazy("difficulty", "Hard")

    project = models.ForeignKey(Project, models.CASCADE, related_name="questions")
    text = models.TextField(_("question"), max_length=2000)
    answer = models.TextField(_("answer"), max_length=2000)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.OPEN)
    difficulty = models.CharField(
        _("difficulty"), max_length=6, choices=Difficulty, default=Difficulty.MEDIUM
    )
    subtopic = models.CharField(_("subtopic"), max_length=TITLE_LENGTH, blank=True)
    edited = models.BooleanField(default=False)  # written or changed by the learner

    def __str__(self) -> str:
        return f"Question {self.pk}"


class PracticeTest(Owned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tests")
    submitted_at = models.DateTimeField(null=True)
    graded_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Practice test {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("study:test", args=[self.pk])

    @property
    def status(self) -> str:
        return "graded" if self.graded_at else "grading" if self.submitted_at else "open"


class PracticeAnswer(Graded):
    test = models.ForeignKey(PracticeTest, models.CASCADE, related_name="answers")
    kind = models.CharField(max_length=10, choices=Question.Kind)
    difficulty = models.CharField(max_length=6, choices=Question.Difficulty)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Answer {self.pk}"


class Guide(models.Model):
    """The part of a study guide that a model wrote."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    sections = models.JSONField(default=list)  # of {"title", "body"}, in Markdown
    written_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Guide {self.pk}"
