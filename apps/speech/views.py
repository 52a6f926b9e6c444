from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.core.limits import accepts_upload
from apps.projects.views import own_project
from apps.speech.forms import SpokenForm
from apps.speech.phrases import MAX_RECENT, new_phrase
from apps.speech.pronunciation import MAX_PHRASE_LENGTH, check_pronunciation
from apps.speech.recogniser import recogniser_for
from apps.speech.recording import MAX_BYTES, MAX_SECONDS


@require_GET
def pronunciation(request: UserRequest, project_id: int) -> HttpResponse:
    context = {
        "project": own_project(request, project_id),
        "max_length": MAX_PHRASE_LENGTH,
        "max_seconds": MAX_SECONDS,
        "recogniser": recogniser_for(request.user),
    }
    return render(request, "speech/pronunciation.html", context)


@accepts_upload(MAX_BYTES)
@require_POST
def attempt(request: UserRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = SpokenForm(request.POST, request.FILES)
    if not form.is_valid():
        raise AppError("invalid", _("Type a phrase, then record yourself saying it."))
    result = check_pronunciation(project, form.cleaned_data["phrase"], form.cleaned_data["file"])
    context = {"project": project, "result": result}
    return render(request, "speech/pronunciation_result.html", context)


@require_POST
def phrase(request: UserRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    said = [*request.POST.getlist("recent"), request.POST.get("phrase", "")]
    recent = [text[:MAX_PHRASE_LENGTH] for text in said if text][-MAX_RECENT:]
    context = {"project": project, "max_length": MAX_PHRASE_LENGTH, "recent": recent}
    context["made"] = new_phrase(project, recent)
    return render(request, "speech/pronunciation_phrase.html", context)
