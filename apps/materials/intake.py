"""Adding a file to a project: told by its content, checked at once, and read in a job."""

import hashlib
from pathlib import PurePath

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.core.errors import AppError, Conflict, TooLarge
from apps.core.limits import KB, MB, too_large
from apps.core.quoting import storable
from apps.generations.actions import submit_action
from apps.jobs import lifecycle
from apps.jobs.models import Job
from apps.materials.models import Material
from apps.materials.reading import KIND
from apps.materials.scans import readers_for
from apps.projects.models import TITLE_LENGTH, Project
from apps.vision.intake import as_jpeg, read_image
from apps.vision.pdf import open_pdf

MAX_BYTES = 100 * MB
MAX_TEXT_BYTES = 10 * MB
MAX_PAGES = 2000
MAX_PER_PROJECT = 100
Kind = Material.Kind


def add_material(project: Project, file: "File[bytes]", title: str = "") -> Material:
    if file.size > MAX_BYTES:
        raise too_large(MAX_BYTES)
    name = PurePath(file.name or "")
    digest = hashlib.sha256()
    for block in file.chunks():
        digest.update(block)
    material = Material(owner=project.owner, project=project, digest=digest.hexdigest())
    material.title = " ".join(storable(title or name.stem).split())[:TITLE_LENGTH] or _("Notes")
    material.kind, content = _checked(file, name.suffix.lower())
    material.file.save(f"file.{material.kind}", content, save=False)
    try:
        with transaction.atomic():
            _require_room(Project.objects.select_for_update().get(pk=project.pk), material)
            material.save()
            material.job = lifecycle.submit(
                project.owner, KIND, _payload(material), url=_tab(material)
            )
            material.save(update_fields=["job"])
    except BaseException:
        material.file.delete(save=False)
        raise
    return material


def notes_file(text: str) -> "File[bytes]":
    return ContentFile(text.encode(), f"{_('Notes')}.md")


@transaction.atomic
def read_missing_pages(material: Material) -> Job:
    """Have a model read every page that still has no text, however many they are."""
    material = Material.objects.select_for_update().get(pk=material.pk)
    earlier = material.job
    if not material.pages_without_text or (earlier and earlier.is_open):
        raise Conflict("nothing_to_read", _("No page of this material is waiting to be read."))
    payload = _payload(material) | {"every_page": True}
    routes = readers_for(material.owner)
    material.job = submit_action(material.owner, KIND, payload, routes=routes, url=_tab(material))
    material.save(update_fields=["job"])
    lifecycle.discard(earlier.pk if earlier else None)
    return material.job


def _payload(material: Material) -> dict[str, int]:
    return {"material_id": material.pk}


def _tab(material: Material) -> str:
    return reverse("materials:index", args=[material.project_id])


def _require_room(project: Project, material: Material) -> None:
    if same := project.materials.filter(digest=material.digest).first():
        detail = _("This file is already in the project, as “%(title)s”.")
        raise Conflict("duplicate", detail % {"title": same.title})
    if project.materials.count() >= MAX_PER_PROJECT:
        detail = _("A project holds at most %(count)d materials. Delete one first.")
        raise TooLarge("too_many_materials", detail % {"count": MAX_PER_PROJECT})


def _checked(file: "File[bytes]", suffix: str) -> tuple[Kind, "File[bytes]"]:
    """The file's kind, and what to store: of a photo, a copy without its location or camera."""
    file.seek(0)
    head = file.read(1 * KB)
    file.seek(0)
    if head.startswith(b"%PDF-") or suffix == ".pdf":
        _require_pdf(file)
        return Kind.PDF, file
    if head.startswith(b"{\\rtf"):  # text to a computer, but its words are buried in commands
        raise _unsupported()
    is_text = b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    if is_text or suffix in (".txt", ".md"):
        _require_text(file)
        return Kind.MARKDOWN if suffix in (".md", ".markdown") else Kind.TEXT, file
    try:
        return Kind.PHOTO, ContentFile(as_jpeg(read_image(file))[0])
    except AppError as error:
        if error.code != "not_an_image":
            raise
    raise _unsupported()


def _unsupported() -> AppError:
    detail = _(
        "Add a PDF, a Markdown or text file, or a photo. Other documents can be saved as PDF."
    )
    return AppError("unsupported_file", detail)


def _require_pdf(file: "File[bytes]") -> None:
    with open_pdf(file) as pdf:
        if pdf.page_count > MAX_PAGES:
            detail = _("This PDF has %(count)d pages, and the limit is 2,000. Add it in parts.")
            raise TooLarge("too_many_pages", detail % {"count": pdf.page_count})


def _require_text(file: "File[bytes]") -> None:
    if file.size > MAX_TEXT_BYTES:
        raise too_large(MAX_TEXT_BYTES)
    try:
        text = file.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        detail = _("This file is not UTF-8 text. Save it again as UTF-8, and add that copy.")
        raise AppError("not_utf8", detail)
    if not text.strip():
        raise AppError("empty_file", _("This file has no text in it."))
