"""The chat page. Its script takes turns through the API, and asks here for what it has missed."""

from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.errors import AppError
from apps.projects.syllabus import listed
from apps.providers.routes import routes_for
from apps.sessions import forms, labels, lifecycle, live
from apps.sessions.decision import Mode
from apps.sessions.export import markdown_download
from apps.sessions.homework.exercises import sheet_of
from apps.sessions.models import Message, Session, Turn
from apps.sessions.page_state import state_of
from apps.sessions.recap import recap_of
from apps.sessions.switching import recommendation

MESSAGES_PER_PAGE = 20


def _session(request: UserRequest, session_id: int) -> Session:
    sessions = Session.objects.of(request.user).select_related("project", "subtopic")
    return get_object_or_404(sessions, pk=session_id)


def chat(request: UserRequest, session_id: int) -> HttpResponse:
    context = _state(request, session_id)
    session = context["session"]
    context["methods"] = labels.METHODS.items()
    # In a lesson on a language, the learner may speak either, and the recogniser finds out which.
    is_bilingual = session.project.is_language and session.mode != Mode.TALK
    context["dictation_lang"] = "" if is_bilingual else session.reply_lang
    if session.ended_at:
        context |= {"advice": recommendation(session), "recap": recap_of(session)}
    return render(request, "sessions/chat.html", context)


def changes(request: UserRequest, session_id: int) -> HttpResponse:
    return render(request, "sessions/changes.html", _state(request, session_id))


def choices(request: UserRequest, session_id: int) -> HttpResponse:
    """The subtopics, or exercises, to which the learner can switch."""
    session = _session(request, session_id)
    sheet = sheet_of(session.exercise) if session.exercise else []
    context = {"session": session, "subtopics": listed(session.project_id), "sheet": sheet}
    return render(request, "sessions/choices.html", context)


def end(request: UserRequest, session_id: int) -> HttpResponse:
    """The recap, and below it the optional ratings."""
    session = _session(request, session_id)
    is_rated = any(request.POST.get(name) for name in forms.RatingForm.base_fields)
    form = forms.RatingForm(request.POST if is_rated else None)
    if request.method == "POST" and (not is_rated or form.is_valid()):
        live.stop(session)
        if is_rated:
            lifecycle.rate(session, **form.cleaned_data)
        return redirect(lifecycle.end_session(session))
    context = {"session": session, "form": form, "recap": recap_of(session)}
    return render(request, "sessions/end.html", context)


@require_POST
def switch(request: UserRequest, session_id: int) -> HttpResponse:
    session, form = _session(request, session_id), forms.MethodForm(request.POST)
    if form.is_valid():
        lifecycle.switch_method(session, form.cleaned_data["method"])
    return redirect(session)


@require_POST
def next_cycle(request: UserRequest, session_id: int) -> HttpResponse:
    return redirect(lifecycle.go_on(_session(request, session_id)))


def export(request: UserRequest, session_id: int) -> HttpResponse:
    return markdown_download(_session(request, session_id))


@require_POST
def delete(request: UserRequest, session_id: int) -> HttpResponse:
    session = _session(request, session_id)
    lifecycle.delete_session(session)
    messages.success(request, _("The session is deleted."))
    return redirect(session.project)


def transcript_of(session: Session, **window: int) -> tuple[list[Message], bool]:
    """The latest messages, and whether there are earlier ones. A learner's has its `tries`."""
    turns = Turn.objects.only("user_message", "evaluation", "move").order_by("pk")
    rows = session.messages.filter(**window).select_related("reply_of").order_by("-pk")
    rows = rows.prefetch_related(Prefetch("turns", turns, to_attr="tries"))
    latest: list[Message] = list(rows[: MESSAGES_PER_PAGE + 1])
    return latest[:MESSAGES_PER_PAGE][::-1], len(latest) > MESSAGES_PER_PAGE


def _state(request: UserRequest, session_id: int) -> dict[str, Any]:
    # The turn first: if it ends before the rest is read, the page follows it and so catches up.
    last = Turn.objects.filter(session__id=session_id).last()
    session, window = _session(request, session_id), forms.WindowForm(request.GET)
    transcript, has_earlier = transcript_of(session, **window.filters())
    try:
        routes = routes_for(request.user)
    except AppError:
        routes = []
    return state_of(request.user, session, last, routes) | {
        "transcript": transcript,
        "has_earlier": has_earlier,
        "is_earlier": "pk__lt" in window.filters(),
        "drawn": window.value("drawn"),
    }
