"""Giving one project's materials to many others with no copy, and setting one user's apart."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.materials.models import Document, Material, Passage
from apps.projects.models import Project

# A higher app adds a function here that gives the projects whose materials follow these projects'.
FOLLOWERS: list[Callable[[QuerySet[Project]], QuerySet[Project]]] = []
_BATCH = 500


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


@transaction.atomic
def make_private(document: Document, user: User) -> Document:
    """The document to which text from this user's own model may be written.

    If others hold this one, the user's materials and their followers move to an unindexed copy.
    """
    Document.objects.select_for_update(no_key=True).get(pk=document.pk)
    projects = Project.objects.of(user).filter(materials__document=document)
    theirs = Q(owner=user)
    for followers_of in FOLLOWERS:
        theirs |= Q(project__in=followers_of(projects))
    if document.materials.exclude(theirs).exists():
        moving = list(document.materials.filter(theirs).values_list("pk", flat=True))
        document = _copy(document)
        Material.objects.filter(pk__in=moving).update(document=document)
    document.is_private = True
    document.save(update_fields=["is_private"])
    return document


def _copy(original: Document) -> Document:
    """Both name the same stored file."""
    copy = Document.objects.get(pk=original.pk)
    copy.pk, copy._state.adding, copy.is_indexed = None, True, False
    copy.save()
    passages = list(Passage.objects.filter(document=original))
    for passage in passages:
        passage.former_ids.append(passage.pk)
        passage.pk, passage.document = None, copy
    Passage.objects.bulk_create(passages, _BATCH)
    return copy
