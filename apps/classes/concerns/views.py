from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.classes import forms
from apps.classes.concerns import alerts, contacts
from apps.core.errors import Forbidden
from apps.core.views import page_of


@never_cache
def index(request: UserRequest) -> HttpResponse:
    rows = alerts.alerts_for(request.user).order_by("-pk")
    if request.method == "POST":
        alerts.mark_seen(rows, **forms.cleaned(forms.SeenForm(request.POST)))
        return redirect("classes:concerns")
    context = {"page": page_of(request, rows), "has_new": rows.filter(seen=False).exists()}
    return render(request, "classes/concerns.html", context)


@require_POST
def set_contacts(request: UserRequest) -> HttpResponse:
    organization = request.user.organization
    if not (organization and request.user.is_owner):
        raise Forbidden("owners_only", _("Only an owner names safeguarding contacts."))
    typed = forms.cleaned(forms.ContactsForm(request.POST))["usernames"]
    contacts.set_contacts(organization, typed.replace(",", " ").replace(";", " ").split())
    messages.success(request, _("Saved."))
    return redirect("console:organization")
