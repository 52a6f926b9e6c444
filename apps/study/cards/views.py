from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.requests import UserRequest
from apps.core.forms import errors_on
from apps.core.quoting import storable
from apps.core.views import page_of
from apps.generations.actions import estimate
from apps.generations.prices import tariff_for
from apps.jobs.models import OPEN
from apps.projects.models import TITLE_LENGTH, Project
from apps.providers.errors import NoProvider
from apps.study import prompt_context
from apps.study.access import own
from apps.study.anki.export import export_cards
from apps.study.cards import collection, media, suggest
from apps.study.cards.forms import AcceptAllForm, CardForm, DestinationForm
from apps.study.cards.incoming import Imported
from apps.study.cards.sources import KINDS, Source, source_of
from apps.study.cards.vocabulary import add_vocabulary, vocabulary_of
from apps.study.models import Card, CardImport, CardMedia
from apps.study.subtopics import title_of
from apps.transcripts.start_lesson import new_project

_RECENT_SOURCES = 10


def index(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    job = prompt_context.latest_job(project, suggest.JOB)
    counts = collection.count_by_status(project)
    status = request.GET.get("status", "")
    if status not in counts:
        status = "candidate" if counts["candidate"] and not counts["active"] else "active"
    text = storable(request.GET.get("q", "")).strip()[:TITLE_LENGTH]
    cards = project.cards.filter(status=status).order_by("pk" if status == "candidate" else "-pk")
    page = page_of(request, collection.search(cards, text).prefetch_related("subtopic"))
    media.prefetch_urls(list(page))
    imports = CardImport.objects.filter(project=project, job__status__in=OPEN)
    context = {
        "project": project,
        "cards": page,
        "imports": imports.select_related("job"),
        "status": status,
        "q": text,
        "counts": counts,
        "shelves": [(each, counts[each]) for each in Card.Status if counts[each] or each == status],
        "job": job,
        "newest": cards.last() if status == "candidate" else None,
    }
    return render(request, "study/cards.html", context)


def new(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    form = CardForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            added = collection.write_card(project, form.draft, form.cleaned_data["subtopic"])
            messages.success(request, _added(len(added)))
            form = CardForm(
                initial={name: form.cleaned_data[name] for name in ("subtopic", "tags")}
            )
    return _card_form(request, project, form)


def edit(request: UserRequest, pk: int) -> HttpResponse:
    card = own(request, Card, pk)
    collection.require_own(card)
    shown = {name: getattr(card, name) for name in ("front", "back", "extra")}
    shown["subtopic"] = title_of(card.subtopic)
    form = CardForm(request.POST or None, initial={**shown, "tags": ", ".join(card.tags)})
    if form.is_valid():
        with errors_on(form):
            collection.edit_card(card, form.draft, form.cleaned_data["subtopic"])
            return redirect(_back(request, card.project))
    return _card_form(request, card.project, form, card)


def _card_form(
    request: UserRequest, project: Project, form: CardForm, card: Card | None = None
) -> HttpResponse:
    context = {"project": project, "form": form, "card": card, "back": _back(request, project)}
    context["subtopics"] = prompt_context.subtopics(project)
    return render(request, "study/card_form.html", context)


def _back(request: UserRequest, project: Project) -> str:
    wanted = request.GET.get("next", "")
    is_safe = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_safe and wanted.isprintable() else prompt_context.page("cards", project)


@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    card = own(request, Card, pk)
    collection.delete_card(card)
    return redirect(_back(request, card.project))


@require_POST
def decide(request: UserRequest, pk: int, status: str) -> HttpResponse:
    card = own(request, Card, pk)
    collection.set_status(card.project.cards.filter(pk=pk), status)
    return redirect(_back(request, card.project))


@require_POST
def accept_all(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    form = AcceptAllForm(request.POST)
    if form.is_valid():
        seen = project.cards.filter(status="candidate", pk__lte=form.cleaned_data["newest"])
        messages.success(request, _added(collection.set_status(seen, Card.Status.ACTIVE)))
    return redirect("study:cards", project.pk)


@require_safe
def media_file(request: UserRequest, pk: int) -> HttpResponse:
    return media.response_for(own(request, CardMedia, pk), request.headers.get("Range", ""))


def export(request: UserRequest, project_id: int, extension: str) -> HttpResponseBase:
    return export_cards(own(request, Project, project_id), extension)


def choose_source(request: UserRequest, project_id: int) -> HttpResponse:
    project = own(request, Project, project_id)
    recent = {
        kind: model.objects.of(request.user).filter(project=project).select_related("project")
        for kind, model in KINDS.items()
    }
    sources = [
        Source(kind, item)
        for kind, items in recent.items()
        for item in items.order_by("-pk")[:_RECENT_SOURCES]
    ]
    return render(request, "study/card_sources.html", {"project": project, "sources": sources})


def make(request: UserRequest, kind: str, pk: int) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    source = source_of(request.user, kind, pk)
    sent = request.POST if request.method == "POST" else None
    projects = Project.objects.of(request.user).order_by("-pk")
    form = DestinationForm(projects, sent, initial={"project": source.item.project_id})
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            chosen = form.cleaned_data["project"] if kind == "conversation" else source.item.project
            return _make(request, source, chosen)
    parts = source.parts()
    context: dict[str, Any] = {"source": source, "form": form, "parts": len(parts)}
    context["words"] = len(vocabulary_of(source.item)) if kind == "conversation" else 0
    try:
        context["route"], context["cost"] = estimate(request.user, suggest.likely_usage(parts))
        context["price_estimated"] = tariff_for(context["route"]).is_estimate
    except NoProvider as missing:
        context["no_model"] = missing.detail
    return render(request, "study/card_make.html", context)


def _make(request: UserRequest, source: Source, project: Project | None) -> HttpResponse:
    project = project or new_project(source.item)
    if source.kind == "conversation" and "vocabulary" in request.POST:
        _report(request, add_vocabulary(project, source.item, "both_ways" in request.POST))
    else:
        suggest.request_cards(project, source)
    return redirect("study:cards", project.pk)


def _report(request: UserRequest, imported: Imported) -> None:
    known = ngettext(
        "%(count)s was already there.", "%(count)s were already there.", imported.duplicates
    ) % {"count": imported.duplicates}
    messages.success(request, f"{_added(imported.added)} {known if imported.duplicates else ''}")


def _added(count: int) -> str:
    return ngettext("Added %(count)s card.", "Added %(count)s cards.", count) % {"count": count}
