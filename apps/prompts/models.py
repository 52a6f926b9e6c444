from typing import Literal

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Prompt(models.Model):
    """One text for a model. A release writes `shipped`, staff write `override`, neither both."""

    key = models.CharField(primary_key=True, max_length=150)
    shipped = models.TextField()
    override = models.TextField(blank=True)
    # The shipped text that the override's author had in front of them.
    based_on = models.TextField(blank=True)
    # No longer shipped. The row stays, so that going back a release finds its override.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["key"]
        verbose_name = _("prompt")
        verbose_name_plural = _("prompts")

    def __str__(self) -> str:
        return self.key

    @property
    def text(self) -> str:
        return self.override or self.shipped

    @property
    def outdated(self) -> bool:
        """An upgrade changed the shipped text under the override."""
        return self.state == "outdated"

    @property
    def state(self) -> Literal["retired", "shipped", "edited", "outdated"]:
        if self.retired:
            return "retired"
        if not self.override:
            return "shipped"
        return "edited" if self.based_on == self.shipped else "outdated"


class Edit(models.Model):
    """A text that staff put in force."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="edits")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    is_reset = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.prompt_id} #{self.pk}"
