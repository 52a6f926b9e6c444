"""Which rows came from which part of an export, so that importing it again adds nothing twice."""

from django.db import models

from apps.projects.models import Project
from apps.sessions.models import Session


class ProjectOrigin(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    uid = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.uid


class SessionOrigin(models.Model):
    """A session that was continued in two browsers arrives as two, with the same `uid`."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="+")
    uid = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.uid
