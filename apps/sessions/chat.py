"""The chat page. Its script takes turns through the API, and then asks here for what changed."""

from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.choices import Step
from apps.core.errors import AppError
from apps.providers.routes import routes_for
from apps.quotas.models import Meter
from apps.quotas.usage import usage_of
from apps.sessions import forms, labels, lifecycle, live
from apps.sessions.export import markdown_download
from apps.sessions.models import Session
from apps.sessions.switching import recommendation

MESSAGES_A_PAGE = 100
FEW_TURNS = 15


class Window(django_forms.Form):
    """Which messages to show: by default the latest."""

    after = django_forms.IntegerField(required=False)
    before = django_forms.IntegerField(required=False)

    def filters(self) -> dict[str, int]:
        lookups = {"after": "pk__gt", "before": "pk__lt"}
        given = self.cleaned_data if self.is_valid() else {}
        return {lookups[name]: given[name] for name in lookups if given.get(name) is not None}


def _session(request: UserRequest, session_id: int) -> Session:
    sessions = Session.objects.of(request.user).select_related("project")
    return get_object_or_404(sessions, pk=session_id)


def chat(request: UserRequest, session_id: int) -> HttpResponse:
    session = _session(request, session_id)
    context = _state(request, session)
    context["methods"] = labels.METHODS.items()
    if session.ended_at:
        context["advice"] = recommendation(session)
    return render(request, "sessions/chat.html", context)


def changes(request: UserRequest, session_id: int) -> HttpResponse:
    return render(request, "sessions/changes.html", _state(request, _session(request, session_id)))


def end(request: UserRequest, session_id: int) -> HttpResponse:
    session = _session(request, session_id)
    form = forms.RatingForm(request.POST or None)
    if "skip" in request.POST or form.is_valid():
        live.stop(session)
        if not session.ended_at and "skip" not in request.POST:
            lifecycle.rate(session, **form.cleaned_data)
        return redirect(lifecycle.end_session(session))
    return render(request, "sessions/end.html", {"session": session, "form": form})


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


def _state(request: UserRequest, session: Session) -> dict[str, Any]:
    # The turn first: if it ends before the rest is read, the page follows it and so catches up.
    last, window = lifecycle.last_turn(session), Window(request.GET).filters()
    session.refresh_from_db(from_queryset=Session.objects.select_related("project"))
    rows = session.messages.filter(**window).select_related("reply_of").order_by("-pk")
    latest = list(rows[: MESSAGES_A_PAGE + 1])
    judged = session.turns.filter(cycle=session.cycle_count, evaluation__isnull=False)
    return {
        "session": session,
        "project": session.project,
        "transcript": latest[:MESSAGES_A_PAGE][::-1],
        "has_earlier": len(latest) > MESSAGES_A_PAGE,
        "is_earlier": "pk__lt" in window,
        "last": last,
        "needs_opening": not session.ended_at and (not last or last.cycle < session.cycle_count),
        "steps": Step,
        "step_hint": labels.STEPS[Step(session.cycle_step)],
        "evaluation": judged.order_by("-pk").values_list("evaluation", flat=True).first(),
        **_model_notices(request),
    }


def _model_notices(request: UserRequest) -> dict[str, Any]:
    try:
        route = routes_for(request.user)[0]
        standing = usage_of(request.user, Meter.TURNS) if route.metered else None
    except AppError:
        return {}
    left = standing.remaining if standing else None
    budget = standing.limits.budget if standing else None
    return {
        "has_model": True,
        "is_tiny": route.is_tiny,
        "turns_left": left if left is not None and left <= FEW_TURNS else None,
        "budget_is_low": standing and budget and standing.month_cost * 10 >= budget * 9,
    }
