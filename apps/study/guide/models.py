from django.db import models

from apps.projects.models import Project


class Guide(models.Model):
    """The part of a study guide that a model wrote."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    sections = models.JSONField(default=list)  # of {"title", "body"}, in Markdown
    written_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Guide {self.pk}"
