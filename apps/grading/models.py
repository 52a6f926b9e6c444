from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.projects.models import Project, Subtopic


def as_typed(answer: str) -> str:
    """Exactly what was typed, since indentation may matter. Only spaces is no answer."""
    return answer.replace("\r\n", "\n") if answer.strip() else ""


class Graded(models.Model):
    """A typed answer, with the question as it stood then."""

    class Verdict(models.TextChoices):
        CORRECT = "correct", pgettext_lazy("verdict", "Correct")
        ALMOST = "almost", pgettext_lazy("verdict", "Almost")
        WRONG = "wrong", pgettext_lazy("verdict", "Not this time")
        UNSURE = "unsure", pgettext_lazy("verdict", "You decide")

    class Decider(models.TextChoices):
        RULES = "rules", _("checked by rules")
        MODEL = "model", _("checked by the model")
        NONE = "none", _("graded by you")
        TEACHER = "teacher", _("decided by your teacher")

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    subtopic = models.ForeignKey(Subtopic, models.RESTRICT, null=True, related_name="+")
    question = models.TextField()
    expected = models.TextField()
    answer = models.TextField(blank=True)
    verdict = models.CharField(max_length=8, choices=Verdict, blank=True)
    decided_by = models.CharField(max_length=7, choices=Decider, default=Decider.NONE)
    feedback = models.TextField(blank=True)
    appealed = models.BooleanField(default=False)
    can_retry = models.BooleanField(default=False, db_default=False)  # the model gave no verdict

    class Meta:
        abstract = True

    @property
    def is_undecided(self) -> bool:
        return self.verdict == self.Verdict.UNSURE

    @property
    def can_appeal(self) -> bool:
        lost = self.verdict in (self.Verdict.WRONG, self.Verdict.ALMOST)
        is_final = self.appealed or self.decided_by == self.Decider.TEACHER
        return lost and bool(self.answer) and not is_final
