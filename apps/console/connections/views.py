from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.console.connections import connect, downloads
from apps.console.connections.forms import (
    AddressForm,
    ChoiceForm,
    OwnServer,
    PastedKey,
    ProviderForm,
)
from apps.console.connections.overview import Standing, overview
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.providers import editing
from apps.providers.credentials import Source
from apps.providers.local.files import DEFAULT, TINY
from apps.providers.registry import provider_named


@sensitive_post_parameters("key")
def welcome(request: UserRequest) -> HttpResponse:
    way, scope = request.POST.get("way"), connect.widest_scope(request.user)
    if way == "server":
        editing.check_allowed(request.user, Source.SITE)
    pasted = PastedKey(request.POST if way == "key" else None, auto_id="pasted-%s")
    server = OwnServer(request.POST if way == "server" else None, auto_id="server-%s")
    form = pasted if pasted.is_bound else server
    if form.is_valid():
        with errors_on(form):
            about = provider_named(form.cleaned_data.pop("provider", "compatible"))
            connect.connect(request.user, about, scope, **form.cleaned_data)
            messages.success(request, _("The model answered. You are ready to learn."))
            return redirect("/")
    context = _local(request) | {
        "pasted": pasted,
        "server": server,
        "seen": overview(request.user, Source.USER),
        "shares": scope == Source.ORGANIZATION,
    }
    return render(request, "console/connections/welcome.html", context)


def models(request: UserRequest, name: str = "", refused: forms.Form | None = None) -> HttpResponse:
    """`refused` is a form of the provider `name`, to show again with what was typed."""
    scope, local = _scope(request), _local(request)
    seen = overview(request.user, scope)
    if refused:  # on a phone, it is far down the page
        next(iter(refused.fields.values())).widget.attrs["autofocus"] = True

    def form(kind: Any, standing: Standing) -> forms.Form:
        is_refused = isinstance(refused, kind) and standing.about.name == name
        return refused if refused and is_refused else kind(standing)

    context = {
        "seen": seen,
        "scope": scope,
        "shares": connect.widest_scope(request.user) == Source.ORGANIZATION,
        "choice": ChoiceForm(seen),
        "opened": name or request.GET.get("open"),
        "cards": [
            (s, form(ProviderForm, s), form(AddressForm, s)) for s in seen.providers.values()
        ],
    }
    return render(request, "console/connections/models.html", context | local)


@require_POST
def choose(request: UserRequest) -> HttpResponse:
    editing.choose(request.user, request.POST.get("provider", ""), _scope(request))
    messages.success(request, _("Your choice is saved."))
    return _back(request)


@require_POST
@sensitive_post_parameters("key")
def save(request: UserRequest, name: str) -> HttpResponse:
    standing = _standing(request, name)
    form = ProviderForm(standing, request.POST)
    if form.is_valid():
        with errors_on(form):
            key, model = form.cleaned_data["key"], form.cleaned_data["model"]
            changed = model if "model" in form.changed_data else None
            connect.save(request.user, standing.about, _scope(request), key, changed)
            if "test" in request.POST:
                return check(request, name)
            messages.success(request, _("The settings are saved."))
            return _back(request, name)
    return models(request, name, form)


@require_POST
def check(request: UserRequest, name: str) -> HttpResponse:
    about = provider_named(name)
    try:
        route = connect.check(request.user, about, _scope(request))
        done = _("It works: %(model)s answered.") % {"model": about.short_name(route.model)}
        messages.success(request, done)
    except AppError as error:
        messages.error(request, error.detail)
    return _back(request, about.name)


@require_POST
def remove_key(request: UserRequest, name: str) -> HttpResponse:
    about = provider_named(name)
    editing.remove_key(request.user, about, _scope(request))
    messages.success(request, _("The key is removed."))
    return _back(request, about.name)


@require_POST
def address(request: UserRequest, name: str) -> HttpResponse:
    editing.check_allowed(request.user, Source.SITE)
    standing = _standing(request, name)
    form = AddressForm(standing, request.POST)
    if form.is_valid():
        with errors_on(form):
            typed = form.cleaned_data
            editing.set_address(
                request.user, standing.about, typed.get("address", ""), typed["model"]
            )
            messages.success(request, _("The settings are saved."))
            return _back(request, name)
    return models(request, name, form)


@require_POST
def download(request: UserRequest) -> HttpResponse:
    which = "tiny" if request.POST.get("model") == "tiny" else "default"
    if request.POST.get("from") != "welcome":
        downloads.start(request.user, which)
        return _back(request, "local")
    # With another model connected, the new one waits to be chosen in the settings.
    is_first = not overview(request.user, Source.USER).in_use
    downloads.start(request.user, which, then="/" if is_first else "")
    return redirect(reverse("console:welcome", fragment="local"))


def _scope(request: UserRequest) -> Source:
    asked = request.GET.get("scope")
    if asked in (Source.USER, Source.ORGANIZATION):
        return Source(asked)
    return connect.widest_scope(request.user)


def _standing(request: UserRequest, name: str) -> Standing:
    return overview(request.user, _scope(request)).providers[provider_named(name).name]


def _back(request: UserRequest, name: str = "") -> HttpResponse:
    query = {"scope": _scope(request).value} | ({"open": name} if name else {})
    return redirect(reverse("console:models", query=query))


def _local(request: UserRequest) -> dict[str, Any]:
    job = downloads.unfinished(request.user) if request.user.is_superuser else None
    return {"job": job, "default": DEFAULT, "tiny": TINY}
