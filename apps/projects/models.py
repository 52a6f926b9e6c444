from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Owned
from apps.core.choices import Language, Method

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

    def __str__(self) -> str:
        return self.topic

    def get_absolute_url(self) -> str:
        return reverse("sessions:project", args=[self.pk])

    @property
    def is_language(self) -> bool:
        return bool(self.learning_language)


class Subtopic(models.Model):
    """One line of a project's syllabus."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="subtopics")
    title = models.CharField(max_length=TITLE_LENGTH)
    position = models.PositiveSmallIntegerField()
    covered_at = models.DateTimeField(null=True)  # when a cycle on it was completed

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.title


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
