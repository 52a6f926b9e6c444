"""The vocabulary that apps on every layer share."""

from django.db import models
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _


class Language(models.TextChoices):
    EN = "en", "English"
    ES = "es", "Español"
    DE = "de", "Deutsch"


def current_language() -> str:
    """The code of the language in force, for a page or a job."""
    return (get_language() or Language.EN)[:2]


class Method(models.TextChoices):
    DEDUCTIVE = "deductive", _("Rule first")
    INDUCTIVE = "inductive", _("Examples first")
    ERROR_BASED = "error_based", _("Learn from mistakes")
    DIALOGIC = "dialogic", _("Conversation")
    CONTEXTUAL = "contextual", _("Real situations")
    AI_ADAPTIVE = "ai_adaptive", _("Adaptive")


class Step(models.IntegerChoices):
    INPUT = 1, pgettext_lazy("step", "Input")
    ATTEMPT = 2, pgettext_lazy("step", "Attempt")
    ERROR = 3, pgettext_lazy("step", "Error")
    FEEDBACK = 4, pgettext_lazy("step", "Feedback")
    ADAPT = 5, pgettext_lazy("step", "Adapt")
    REPEAT = 6, pgettext_lazy("step", "Repeat")
    INTEGRATE = 7, pgettext_lazy("step", "Integrate")

    @property
    def following(self) -> "Step":
        return Step(min(self + 1, Step.INTEGRATE))
