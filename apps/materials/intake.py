"""Adding a file to a project, and having it read again. Each is checked at once, then a job."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.models import Organization, User
from apps.core.errors import AppError, Conflict, TooLarge
from apps.core.limits import too_large
from apps.core.quoting import storable
from apps.generations.actions import submit_action
from apps.jobs import lifecycle
from apps.jobs.models import Job
from apps.materials.detection import MAX_BYTES, checked
from apps.materials.models import Document, Kind, Material
from apps.materials.reading import KIND
from apps.materials.scans import readers_for
from apps.projects.models import TITLE_LENGTH, Project

MAX_PER_PROJECT = 100


def add_material(project: Project, file: "File[bytes]", title: str = "") -> Material:
    """A file that the organization already has is not stored again. The answer is the same."""
    if file.size > MAX_BYTES:
        raise too_large(MAX_BYTES)
    digest = hashlib.sha256()
    for block in file.chunks():
        digest.update(block)
    # A class uploads its book all at once, and checking one takes a process.
    known = _documents_near(project.owner).filter(digest=digest.hexdigest(), kind=Kind.PDF)
    kind, content = (Kind.PDF, file) if known.exists() else checked(file)
    title = " ".join(storable(title or PurePath(file.name or "").stem).split())[:TITLE_LENGTH]
    material = Material(owner=project.owner, project=project, title=title or _("Notes"))
    new = Document(digest=digest.hexdigest(), kind=kind)
    if not _save(material, new):
        new.file.save(f"file.{kind}", content, save=False)  # slow, so outside the transaction
        is_used = False
        try:
            is_used = _save(material, new) and material.document is new
        finally:
            if not is_used:
                new.file.delete(save=False)
    return material


def notes_file(text: str) -> "File[bytes]":
    return ContentFile(text.encode(), f"{_('Notes')}.md")


@transaction.atomic
def read_again(material: Material, pages: Sequence[int] = ()) -> Job:
    """Have a model read these pages. With none, read whatever is unread or outdated."""
    material = Material.objects.select_for_update().get(pk=material.pk)
    document, earlier, owner = material.document, material.job, material.owner
    if earlier and earlier.is_open:
        raise Conflict("nothing_to_read", _("This material is being read. Wait until that ends."))
    if wrong := [page for page in pages if not document.can_show(page)]:
        detail = _("Page %(page)d does not exist, or has no picture for a model to read.")
        raise AppError("invalid", detail % {"page": wrong[0]})
    if not (pages or document.pages_for_model or document.is_outdated):
        raise Conflict("nothing_to_read", _("No page of this material is waiting to be read."))
    agreed = len(pages or document.pages_for_model)
    payload = {"material_id": material.pk, "pages": sorted(set(pages)), "agreed": agreed}
    title = material.title
    url = reverse("materials:page", args=[material.pk, pages[0]]) if pages else _tab(material)
    if document.is_outdated and not pages:  # its own text needs no model
        material.job = lifecycle.submit(owner, KIND, payload, url=url, subject=title)
    else:
        routes = readers_for(owner)
        material.job = submit_action(owner, KIND, payload, routes=routes, url=url, subject=title)
    material.save(update_fields=["job"])
    lifecycle.discard(earlier.pk if earlier else None)
    return material.job


@transaction.atomic
def _save(material: Material, new: Document) -> bool:
    """With the organization's copy of the file, or else with `new`, once that has been stored."""
    owner = material.owner
    _require_room(Project.objects.select_for_update().get(pk=material.project_id), new.digest)
    # Two uploads at the same moment must not both find that there is no copy.
    Organization.objects.select_for_update(no_key=True).filter(
        pk=owner.organization_id or 0
    ).first()
    copies = _documents_near(owner).filter(digest=new.digest, kind=new.kind)
    document = (
        copies.select_for_update(no_key=True).order_by("-is_private", "-reader_version").first()
    )
    if document is None:
        if not new.file:
            return False
        (document := new).save()
    material.document = document
    material.save()
    payload = {"material_id": material.pk}
    material.job = lifecycle.submit(
        owner, KIND, payload, url=_tab(material), subject=material.title
    )
    material.save(update_fields=["job"])
    return True


def _documents_near(user: User) -> QuerySet[Document]:
    materials = Material.objects.filter(document=OuterRef("pk"))
    near = Q(Exists(materials.filter(owner=user)))
    if user.organization_id:
        members = materials.filter(owner__organization=user.organization_id)
        near |= Q(Exists(members), is_private=False)
    return Document.objects.filter(near)


def _tab(material: Material) -> str:
    return reverse("materials:index", args=[material.project_id])


def _require_room(project: Project, digest: str) -> None:
    if same := project.materials.filter(document__digest=digest).first():
        detail = _("This file is already in the project, as “%(title)s”.")
        raise Conflict("duplicate", detail % {"title": same.title})
    if project.materials.count() >= MAX_PER_PROJECT:
        detail = _("A project holds at most %(count)d materials. Delete one first.")
        raise TooLarge("too_many_materials", detail % {"count": MAX_PER_PROJECT})
