"""Changing a project, so that what depends on it follows."""

from typing import Any

from django.db import transaction

from apps.projects.models import Project
from apps.projects.signals import project_changed


@transaction.atomic
def update_project(project_id: int, **values: Any) -> Project:
    project = Project.objects.select_for_update().get(pk=project_id)
    changed = {name for name, value in values.items() if getattr(project, name) != value}
    for name in changed:
        setattr(project, name, values[name])
    if changed:
        project.save(update_fields=changed)
        project_changed.send(Project, project=project, fields=changed)
    return project
