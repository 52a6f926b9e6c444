from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Owned
from apps.core.choices import Language, Method, Step

TITLE_LENGTH = 200


class LearnedLanguage(models.TextChoices):
    EN = "en", _("English")
    ES = "es", _("Spanish")
    DE = "de", _("German")
    FR = "fr", _("French")
    IT = "it", _("Italian")
    PT = "pt", _("Portuguese")
    NL = "nl", _("Dutch")
    CA = "ca", _("Catalan")
    SV = "sv", _("Swedish")
    PL = "pl", _("Polish")
    RU = "ru", _("Russian")
    UK = "uk", _("Ukrainian")
    EL = "el", _("Greek")
    TR = "tr", _("Turkish")
    AR = "ar", _("Arabic")
    HE = "he", _("Hebrew")
    HI = "hi", _("Hindi")
    VI = "vi", _("Vietnamese")
    ZH = "zh", _("Chinese")
    JA = "ja", _("Japanese")
    KO = "ko", _("Korean")
    LA = "la", _("Latin")


class Project(Owned):
    topic = models.CharField(_("topic"), max_length=TITLE_LENGTH)
    goal = models.TextField(_("goal"), max_length=2000, blank=True)
    lang = models.CharField(
        _("the tutor's language"), max_length=2, choices=Language, default=Language.EN
    )
    target_date = models.DateField(_("target date"), null=True, blank=True)
    daily_minutes = models.PositiveSmallIntegerField(
        _("minutes a day"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(960)],
    )
    current_problem = models.TextField(_("what is hard right now"), max_length=2000, blank=True)
    learning_language = models.CharField(
        _("language being learned"), max_length=2, choices=LearnedLanguage, blank=True
    )
    tutor_note = models.TextField(_("note to the tutor"), max_length=2000, blank=True)

    def __str__(self) -> str:
        return self.topic

    def get_absolute_url(self) -> str:
        return reverse("sessions:project", args=[self.pk])

    @property
    def is_language(self) -> bool:
        return bool(self.learning_language)


class Level(models.TextChoices):
    NEW = "new", pgettext_lazy("mastery", "Not started")
    PRACTISED = "practised", pgettext_lazy("mastery", "Practised")
    SHOWN = "shown", pgettext_lazy("mastery", "Shown")
    RETAINED = "retained", pgettext_lazy("mastery", "Retained")


class Subtopic(models.Model):
    """What lessons, cards, questions and attempts are about. Point to it with RESTRICT.

    The listed rows are the syllabus. The others keep the work on a subtopic that was removed from
    it or never in it, and the one with an empty title holds the attempts that belong to none.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="subtopics")
    title = models.CharField(max_length=TITLE_LENGTH)
    key = models.TextField(default="")  # the title in case-folded form
    listed = models.BooleanField(default=True)
    position = models.PositiveSmallIntegerField()
    provisional = models.BooleanField(default=False)  # titled like the topic, until it has a name

    covered_at = models.DateTimeField(null=True)  # when a cycle on it was completed
    step = models.PositiveSmallIntegerField(choices=Step, default=Step.INPUT)  # where it resumes
    unchecked_steps = models.JSONField(default=list)  # passed only because no verdict was readable

    # Derived from its attempts by `levels.refresh`, so that a page of many reads no attempt.
    level = models.CharField(max_length=9, choices=Level, default=Level.NEW)
    needs_work = models.BooleanField(default=False)

    class Meta:
        ordering = ["-listed", "position", "id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="one_subtopic_per_title")
        ]

    def __str__(self) -> str:
        return self.title


class Attempt(models.Model):
    """One answer by the learner. Levels, the plan, the recap and the board follow from these."""

    class Origin(models.TextChoices):
        LESSON = "lesson", pgettext_lazy("attempt", "Lesson")
        REVIEW = "review", pgettext_lazy("attempt", "Review")
        TEST = "test", pgettext_lazy("attempt", "Practice test")
        PLACEMENT = "placement", pgettext_lazy("attempt", "Placement check")

    class Outcome(models.TextChoices):
        RIGHT = "right", pgettext_lazy("attempt", "Right")
        PARTLY = "partly", pgettext_lazy("attempt", "Partly right")
        WRONG = "wrong", pgettext_lazy("attempt", "Wrong")
        # Self-graded as right, judged by the tiny model, or judged without confidence.
        UNCHECKED = "unchecked", pgettext_lazy("attempt", "Not checked")

    subtopic = models.ForeignKey(Subtopic, models.CASCADE, related_name="attempts", db_index=False)
    origin = models.CharField(max_length=9, choices=Origin)
    origin_id = models.BigIntegerField()  # the session, card or test
    answer_id = models.BigIntegerField()  # the message, review or test answer
    task = models.CharField(max_length=40)  # the same for every answer to one task
    url = models.CharField(max_length=200, blank=True)

    question = models.TextField(blank=True)
    words = models.TextField(blank=True)
    mistakes = models.JSONField(default=list)  # of texts
    outcome = models.CharField(max_length=9, choices=Outcome)
    aided = models.BooleanField(default=False)
    delayed = models.BooleanField(default=False)  # a day or more after the answer was last seen
    latest_review = models.BooleanField(default=False)  # its card's newest delayed, checked one
    overruled = models.BooleanField(default=False)  # a teacher set the outcome
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["origin", "answer_id"], name="one_attempt_per_answer")
        ]
        indexes = [
            models.Index(fields=["subtopic", "created_at", "id"]),
            models.Index(fields=["subtopic", "outcome", "delayed", "latest_review"]),
            models.Index(fields=["origin", "origin_id"]),
        ]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"


class Exercise(models.Model):
    """One task of the learner's homework."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exercises")
    sheet = models.PositiveIntegerField(default=1)  # those added together share a number
    text = models.TextField(_("exercise"), max_length=2000)
    done = models.BooleanField(default=False)
    helped = models.BooleanField(default=False)  # the tutor has given a hint or a twin on it

    class Meta:
        ordering = ["sheet", "id"]

    def __str__(self) -> str:
        return f"Exercise {self.pk}"


class Note(models.Model):
    """Something known about the learner, which the tutor reads on every turn."""

    class Kind(models.TextChoices):
        MISTAKE = "mistake"
        WEAKNESS = "weakness"

    project = models.ForeignKey(Project, models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(max_length=300)
    source = models.CharField(max_length=40, db_index=True)  # "session:7", "conversation:3"
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text


class Profile(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    answers = models.JSONField(default=list)
    answered_at = models.DateTimeField(null=True)
    weights = models.JSONField(default=dict)  # method → share, from the questionnaire
    recall = models.JSONField(default=dict)  # method → [passed, reviews] at least a day later

    def __str__(self) -> str:
        return f"Profile {self.pk}"


class ChatBriefing(Owned):
    """What the analysis of an imported chat found, for a session that starts from it."""

    conversation_id = models.BigIntegerField(unique=True)
    focus = models.CharField(max_length=TITLE_LENGTH, blank=True)  # the first subtopic
    level = models.CharField(max_length=40, blank=True)
    summary = models.TextField(blank=True)
    weaknesses = models.JSONField(default=list)
    error_patterns = models.JSONField(default=list)
    recommended_method = models.CharField(max_length=12, choices=Method, blank=True)

    def __str__(self) -> str:
        return f"Briefing {self.conversation_id}"
