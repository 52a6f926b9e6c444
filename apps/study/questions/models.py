from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Owned
from apps.grading.models import Graded
from apps.jobs.models import Job
from apps.projects.models import Project, Subtopic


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
    subtopic = models.ForeignKey(Subtopic, models.RESTRICT, null=True, related_name="+")
    edited = models.BooleanField(default=False)  # written or changed by the learner

    def __str__(self) -> str:
        return f"Question {self.pk}"


class PracticeTest(Owned):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tests")
    placement = models.BooleanField(default=False)  # one question for each of some subtopics
    submitted_at = models.DateTimeField(null=True)
    graded_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Practice test {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("study:test", args=[self.pk])

    @property
    def status(self) -> str:
        if self.submitted_at:
            return "graded" if self.graded_at else "grading"
        return "writing" if self.job_id else "open"

    @property
    def label(self) -> str:
        return gettext("Check what I know") if self.placement else gettext("Practice test")

    def blank_for(self, question: Question) -> "PracticeAnswer":
        """The question is copied, so that a later edit or regeneration cannot change the test."""
        return PracticeAnswer(
            test=self,
            project_id=self.project_id,
            subtopic_id=question.subtopic_id,
            question=question.text,
            expected=question.answer,
            kind=question.kind,
            difficulty=question.difficulty,
        )


class PracticeAnswer(Graded):
    test = models.ForeignKey(PracticeTest, models.CASCADE, related_name="answers")
    kind = models.CharField(max_length=10, choices=Question.Kind)
    difficulty = models.CharField(max_length=6, choices=Question.Difficulty)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Answer {self.pk}"

    @property
    def is_missed(self) -> bool:
        return self.verdict != self.Verdict.CORRECT
