"""Giving one project's materials to many others, with no copy and no new indexing."""

from collections.abc import Sequence

from django.db import transaction

from apps.materials.models import Document, Material
from apps.projects.models import Project


@transaction.atomic
def share_materials(source: Project, projects: Sequence[Project]) -> int:
    """Add to each project the source's materials that it lacks. Returns how many were added.

    They are the project's own from then on, so they stay when the source's are deleted.
    """
    # Locked, so that none of them is deleted with the source's material meanwhile.
    documents = Document.objects.filter(pk__in=source.materials.values("document"))
    digests = dict(
        documents.select_for_update(no_key=True).order_by("pk").values_list("pk", "digest")
    )
    shared = source.materials.filter(document__in=digests).order_by("pk")
    had = set(
        Material.objects.filter(project__in=projects).values_list("project", "document__digest")
    )
    added = [
        Material(owner_id=project.owner_id, project=project, document_id=document, title=title)
        for document, title in shared.values_list("document", "title")
        for project in projects
        if (project.pk, digests[document]) not in had
    ]
    return len(Material.objects.bulk_create(added, ignore_conflicts=True))
