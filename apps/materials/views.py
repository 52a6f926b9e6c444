from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.deletion import delete_with_retry
from apps.core.downloads import file_name
from apps.core.forms import errors_on
from apps.core.limits import accepts_upload
from apps.materials import forms, intake, scans, search, syllabus
from apps.materials.detection import MAX_BYTES, MAX_TEXT_BYTES
from apps.materials.extraction import pictures_of
from apps.materials.models import SLIDE_KINDS, VISUAL_KINDS, Kind, Material, Passage
from apps.materials.uploads import after_upload, uploaded_file
from apps.projects.views import own_project
from apps.vision.intake import as_jpeg
from apps.vision.pdf import open_pdf

_PICTURE_SIDE = 1400


def _material(request: UserRequest, material_id: int) -> Material:
    materials = Material.objects.of(request.user).select_related("project", "document", "job")
    return get_object_or_404(materials, pk=material_id)


@accepts_upload(MAX_TEXT_BYTES)
def index(request: UserRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    notes = forms.NotesForm(request.POST or None)
    if notes.is_valid():
        with errors_on(notes):
            intake.add_material(
                project, intake.notes_file(notes.cleaned_data["text"]), notes.cleaned_data["title"]
            )
            return redirect("materials:index", project.pk)
    materials = list(project.materials.select_related("job", "document").order_by("-pk"))
    query = request.GET.get("q", "").strip()[:500]
    context: dict[str, Any] = {"project": project, "upload": forms.MaterialForm(), "notes": notes}
    context |= {"query": query, "found": search.search(project, query) if query else None}
    offers = scans.offers(request.user, [len(m.document.pages_for_model) for m in materials])
    context["materials"] = list(zip(materials, offers, strict=True))
    context["slide_kinds"] = SLIDE_KINDS
    return render(request, "materials/index.html", context)


@accepts_upload(MAX_BYTES)
@require_POST
def upload(request: UserRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    intake.add_material(project, uploaded_file(request))
    return after_upload(request, reverse("materials:index", args=[project.pk]))


def page(request: UserRequest, material_id: int, number: int) -> HttpResponse:
    material = _page_of(request, material_id, number)
    document = material.document
    if (wanted := _number(request, "to")) is not None:
        return redirect("materials:page", material.pk, max(1, min(wanted, document.page_count)))
    cited = _cited(request, material, number)
    embedded = document.pictures.get(str(number), [])
    context = {
        "project": material.project,
        "material": material,
        "document": document,
        "number": number,
        "is_slide": document.kind in SLIDE_KINDS,
        "passages": material.passages.filter(page=number),
        "cited": cited,
        "pictures": range(1 if document.kind in VISUAL_KINDS else len(embedded)),
        "offer": scans.offers(request.user, [int(document.can_show(number))])[0],
    }
    return render(request, "materials/page.html", context)


@cache_control(private=True, max_age=3600)
def picture(request: UserRequest, material_id: int, number: int) -> HttpResponse:
    material = _page_of(request, material_id, number)
    document, which = material.document, _number(request, "n") or 0
    with document.open() as file:
        if document.kind == Kind.PDF:
            cited = _cited(request, material, number) or Passage()
            with open_pdf(file) as pdf:
                image = pdf.picture(number, _PICTURE_SIDE, range(cited.start, cited.end))
            return HttpResponse(as_jpeg(image)[0], "image/jpeg")
        names = document.pictures.get(str(number), [])[which : which + 1]
        if document.can_show(number) and (found := pictures_of(file, document.kind, number, names)):
            return HttpResponse(found[0], "image/jpeg")
    raise Http404


def download(request: UserRequest, material_id: int) -> FileResponse:
    material = _material(request, material_id)
    name = file_name(material.title, material.document.kind)
    return FileResponse(material.document.open(), as_attachment=True, filename=name)


@require_POST
def read_again(request: UserRequest, material_id: int) -> HttpResponse:
    material, number = _material(request, material_id), _number(request, "page")
    return redirect(intake.read_again(material, [] if number is None else [number]).url)


@require_POST
def delete(request: UserRequest, material_id: int) -> HttpResponse:
    material = _material(request, material_id)
    delete_with_retry(material)
    messages.success(request, _("The material is deleted."))
    return redirect("materials:index", material.project_id)


@require_POST
def draft_syllabus(request: UserRequest, project_id: int) -> HttpResponse:
    """The page has already asked whether to replace the present one."""
    project = own_project(request, project_id)
    source = "materials" if request.POST.get("source") == "materials" else "goal"
    return redirect(syllabus.start_draft(project, source, replace=True))


def _page_of(request: UserRequest, material_id: int, number: int) -> Material:
    material = _material(request, material_id)
    if not 1 <= number <= material.document.page_count:
        raise Http404
    return material


def _cited(request: UserRequest, material: Material, number: int) -> Passage | None:
    """Also one that a later reading has replaced."""
    return material.document.cited(number, _number(request, "passage"))


def _number(request: UserRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else None
