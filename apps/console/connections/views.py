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
from apps.console.connections import connect, downloads, pricing
from apps.console.connections.forms import (
    AddressForm,
    ChoiceForm,
    OwnServer,
    PastedKey,
    PriceForm,
    ProviderForm,
)
from apps.console.connections.overview import ProviderStatus, overview
from apps.core.errors import AppError
from apps.core.forms import errors_on
from apps.generations.prices import ESTIMATE
from apps.providers import editing, ollama
from apps.providers.credentials import Source
from apps.providers.local.files import DEFAULT, TINY
from apps.providers.registry import provider_named
from apps.providers.types import Route


@sensitive_post_parameters("key")
def welcome(request: UserRequest) -> HttpResponse:
    way, scope = request.POST.get("way"), connect.widest_scope(request.user)
    if way == "server":
        editing.check_allowed(request.user, Source.SITE)
    pasted = PastedKey(request.POST if way == "key" else None, auto_id="pasted-%s")
    server = OwnServer(request.POST if way == "server" else None, auto_id="server-%s")
    form = pasted if pasted.is_bound else server
    installed = None
    if form.is_valid():
        with errors_on(form):
            typed = form.cleaned_data
            about = provider_named(typed.pop("provider", "compatible"))
            if form is pasted or typed["model"]:
                route = connect.connect(request.user, about, scope, **typed)
                return _connected(request, route)
            installed = connect.installed_models(
                request.user, about, typed["address"], typed["key"]
            )
            if installed is None:
                form.add_error("model", _("No Ollama answers there. Name the model to use."))
    elif request.user.is_superuser and not way and (found := ollama.local_address()):
        installed = connect.installed_models(request.user, provider_named("compatible"), found)
        if installed is not None:
            server.initial["address"] = found
    if installed:
        server.offer(installed)
    context = _local(request)
    context |= {
        "pasted": pasted,
        "server": server,
        "installed": installed,
        "opens_server": server.is_bound or (installed and not context["job"]),
        "seen": overview(request.user, Source.USER),
        "shares": scope == Source.ORGANIZATION,
    }
    return render(request, "console/connections/welcome.html", context)


def _connected(request: UserRequest, route: Route) -> HttpResponse:
    if pricing.needs_price(route):
        messages.success(request, _("The model answered."))
        return redirect(_models_url(request, route.provider) + f"#{route.provider}-price")
    messages.success(request, _("The model answered. You are ready to learn."))
    return redirect("/")


def models(
    request: UserRequest, name: str = "", refused: forms.BaseForm | None = None
) -> HttpResponse:
    """`refused` is a form of the provider `name`, to show again with what was typed."""
    scope, local = _scope(request), _local(request)
    seen = overview(request.user, scope)
    may_price = request.user.is_superuser
    if refused:  # on a phone, it is far down the page
        next(iter(refused.fields.values())).widget.attrs["autofocus"] = True

    def form(kind: Any, status: ProviderStatus) -> forms.BaseForm:
        is_refused = isinstance(refused, kind) and status.about.name == name
        return refused if refused and is_refused else kind(status)

    context = {
        "seen": seen,
        "scope": scope,
        "shares": connect.widest_scope(request.user) == Source.ORGANIZATION,
        "choice": ChoiceForm(seen),
        "opened": name or request.GET.get("open"),
        "estimate": ESTIMATE,
        "cards": [
            (s, form(ProviderForm, s), form(AddressForm, s), may_price and form(PriceForm, s))
            for s in seen.providers.values()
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
    status = _status(request, name)
    form = ProviderForm(status, request.POST)
    if form.is_valid():
        with errors_on(form):
            key, model = form.cleaned_data["key"], form.cleaned_data["model"]
            changed = model if "model" in form.changed_data else None
            settings = request.user, status.about, _scope(request), key, changed
            if "test" in request.POST:
                _say_it_works(request, connect.save_tested(*settings))
            else:
                connect.save(*settings)
                messages.success(request, _("The settings are saved."))
            return _back(request, name)
        form.add_error(None, _("Nothing was changed."))
    return models(request, name, form)


@require_POST
def check(request: UserRequest, name: str) -> HttpResponse:
    about = provider_named(name)
    try:
        _say_it_works(request, connect.check(request.user, about, _scope(request)))
    except AppError as error:
        messages.error(request, error.detail)
    return _back(request, about.name)


def _say_it_works(request: UserRequest, route: Route) -> None:
    model = provider_named(route.provider).short_name(route.model)
    messages.success(request, _("It works: %(model)s answered.") % {"model": model})


@require_POST
def price(request: UserRequest, name: str) -> HttpResponse:
    editing.check_allowed(request.user, Source.SITE)
    status = _status(request, name)
    form = PriceForm(status, request.POST)
    if not form.is_valid():
        return models(request, name, form)
    route = connect.route_in(request.user, status.about, _scope(request))
    pricing.set_price(request.user, route, **form.cleaned_data)
    messages.success(request, _("The price is saved."))
    return _back(request, name)


@require_POST
def remove_key(request: UserRequest, name: str) -> HttpResponse:
    about = provider_named(name)
    editing.remove_key(request.user, about, _scope(request))
    messages.success(request, _("The key is removed."))
    return _back(request, about.name)


@require_POST
def address(request: UserRequest, name: str) -> HttpResponse:
    editing.check_allowed(request.user, Source.SITE)
    status = _status(request, name)
    form = AddressForm(status, request.POST)
    if form.is_valid():
        with errors_on(form):
            typed = form.cleaned_data
            editing.set_address(
                request.user, status.about, typed.get("address", ""), typed["model"]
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


def _status(request: UserRequest, name: str) -> ProviderStatus:
    return overview(request.user, _scope(request)).providers[provider_named(name).name]


def _back(request: UserRequest, name: str = "") -> HttpResponse:
    return redirect(_models_url(request, name))


def _models_url(request: UserRequest, name: str) -> str:
    query = {"scope": _scope(request).value} | ({"open": name} if name else {})
    return reverse("console:models", query=query)


def _local(request: UserRequest) -> dict[str, Any]:
    job = downloads.unfinished(request.user) if request.user.is_superuser else None
    return {"job": job, "default": DEFAULT, "tiny": TINY}
