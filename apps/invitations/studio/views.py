"""Writing, designing and publishing an invitation."""

from typing import IO, Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.forms import errors_on, refuse_if_outdated
from apps.core.limits import accepts_upload
from apps.core.views import page_of
from apps.invitations.access import own_event, tab, version_named
from apps.invitations.choices import Source
from apps.invitations.models import Event, Household
from apps.invitations.public.rendering import Sheet
from apps.invitations.schema import invitation_of
from apps.invitations.sections import draft_sections
from apps.invitations.studio import generation, versions
from apps.invitations.studio.advice import advice_for, warnings_for
from apps.invitations.studio.diff import compare
from apps.invitations.studio.forms import (
    ChangeForm,
    DesignForm,
    PictureForm,
    WordsForm,
    WriteForm,
)
from apps.invitations.studio.publishing import after_saving
from apps.invitations.theme import PALETTES, theme_from
from apps.invitations.voice import voice_of
from apps.jobs.models import UNFINISHED, Job
from apps.vision.analysis import analyse_file
from apps.vision.intake import MAX_BYTES

_EXCHANGES_SHOWN = 4


@accepts_upload(MAX_BYTES)
def studio(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    jobs = Job.objects.of(request.user).filter(url=event.get_absolute_url())
    job = jobs.filter(kind__in=generation.KINDS).order_by("pk").last()
    asked = list(event.versions.exclude(model="").order_by("-number")[:_EXCHANGES_SHOWN])[::-1]
    exchanges = [(version, versions.section_labels(version.changed)) for version in asked]
    write, change = _request_forms(request, event, job)
    if change.is_valid():
        with errors_on(change):
            generation.modify(event, **change.cleaned_data)
            return redirect(event)
    if write.is_valid():
        with errors_on(write):
            # On the page, asking a second time means asking for something else.
            _write(event, fresh=bool(asked), **write.cleaned_data)
            return redirect(event)
    forms = {"write": write, "change": change, "picture": PictureForm(auto_id="picture_%s")}
    state = {"asked": exchanges, "job": job, "has_model": generation.has_model(request.user)}
    return tab(
        request,
        event,
        "studio",
        advice=advice_for(event),
        warnings=warnings_for(event),
        **forms,
        **state,
    )


def _request_forms(
    request: UserRequest, event: Event, job: Job | None
) -> tuple[WriteForm, ChangeForm]:
    """The one that was sent is bound. A request whose job failed is offered again, to reword."""
    written = event.versions.filter(source__in=[Source.GENERATED, Source.DESIGN])
    last = written.order_by("number").values_list("request", flat=True).last()
    initial = {"prompt": last or event.description}
    if job and job.status in UNFINISHED:
        initial["instruction" if job.kind == generation.MODIFY else "prompt"] = job.payload[
            "request"
        ]
    if "instruction" in request.POST:
        return WriteForm(initial=initial), ChangeForm(request.POST)
    return WriteForm(request.POST or None, request.FILES or None, initial=initial), ChangeForm(
        initial=initial
    )


def _write(event: Event, prompt: str, file: IO[bytes] | None, fresh: bool) -> Job:
    if file is None:
        return generation.generate(event, prompt, fresh=fresh)
    return generation.generate_from_design(event, file, prompt, fresh=fresh)


def words(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    base = version_named(event, request.POST.get("base"))
    form = WordsForm(request.POST or None, event, base)
    seen = refuse_if_outdated(form, form.initial)  # the locks and the built-in wording
    if form.is_valid():
        with errors_on(form):
            versions.edit(event, form.changes(), {})
            unseen = set(event.locked) - set(draft_sections(event))  # these have no checkbox
            versions.set_locks(event, [*form.cleaned_data["locked"], *unseen])
            return _saved(request, event)
    return tab(
        request, event, "words", form=form, base=base, seen=seen, moments=event.moments.all()
    )


@accepts_upload(MAX_BYTES)
def design(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    base = version_named(event, request.POST.get("base"))
    form = DesignForm(request.POST or None, event, base)
    if form.is_valid():
        versions.edit(event, {}, form.changes())
        return _saved(request, event)
    picture = PictureForm(auto_id="picture_%s", use_required_attribute=False)
    return tab(request, event, "design", form=form, base=base, picture=picture, palettes=PALETTES)


@accepts_upload(MAX_BYTES)
@require_POST
def colours(request: UserRequest, event_id: int) -> HttpResponse:
    """Measured in this process: no model, no quota, and the photo is not kept."""
    event = own_event(request, event_id)
    form = PictureForm(request.POST, request.FILES)
    design = DesignForm(request.POST, event, version_named(event, request.POST.get("base")))
    chosen = design.changes() if design.is_valid() else {}
    versions.edit(event, {}, chosen)  # first, so that a refused photo loses nothing
    if form.is_valid():
        lettering = {name: value for name, value in chosen.items() if name == "font_pair"}
        versions.edit(event, {}, theme_from(analyse_file(form.cleaned_data["file"])) | lettering)
        messages.success(request, _("The invitation now has your photo's colours."))
    else:
        messages.error(request, _("Choose a photo first."))
    return redirect("invitations:design", event.pk)


def preview(request: UserRequest, event_id: int) -> HttpResponse:
    """The guests' page in the studio's frame. A POST shows a form's changes without saving them."""
    event = own_event(request, event_id)
    version = version_named(event, request.POST.get("base") or request.GET.get("version"))
    if request.method == "POST":
        is_design = "template" in request.POST
        form = (DesignForm if is_design else WordsForm)(request.POST, event, version)
        if form.is_valid():
            (version.theme if is_design else version.texts).update(form.changes())
    sample = Household(name=voice_of(event).words["sample_guest"], passes=2)
    sheet = Sheet(event, invitation_of(event, version), event.get_absolute_url(), sample, True)
    if request.method != "POST":
        return sheet.response()
    return JsonResponse(
        {"body": sheet.body(), "css": sheet.theme_css, "stylesheet": sheet.stylesheet}
    )


def history(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    rows = event.versions.defer("texts", "theme").order_by("-number")
    return tab(request, event, "versions", versions=page_of(request, rows))


def version(request: UserRequest, event_id: int, number: int) -> HttpResponse:
    event = own_event(request, event_id)
    shown = get_object_or_404(event.versions, number=number)
    if request.method == "POST":
        restored = versions.restore(shown)
        messages.success(request, _("That version is your draft again."))
        if kept := [
            p for p in restored.texts | shown.texts if restored.texts.get(p) != shown.texts.get(p)
        ]:
            detail = _("Left as it was, since it is locked: %(sections)s.")
            messages.warning(request, detail % {"sections": versions.section_labels(kept)})
        return redirect(event)
    other = version_named(event, request.GET.get("with") or str(max(number - 1, 0)))
    old, new = sorted((other, shown), key=lambda version: version.number)
    context: dict[str, Any] = {"old": old, "new": new, "differences": compare(event, old, new)}
    return tab(request, event, "version", shown=shown, other=other, **context)


def _saved(request: UserRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Saved to your draft."))
    return after_saving(request, event)
