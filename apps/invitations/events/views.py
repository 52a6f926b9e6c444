from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.requests import UserRequest
from apps.core.deletion import delete_with_retry
from apps.core.errors import AppError
from apps.core.forms import errors_on, refuse_if_outdated
from apps.core.limits import accepts_upload
from apps.core.views import page_of
from apps.invitations.access import own_event, tab
from apps.invitations.events import editing, photos
from apps.invitations.events.forms import (
    DetailsForm,
    NewEventForm,
    row_formsets,
    rows_of,
    stored_rows,
)
from apps.invitations.models import Event, Photo
from apps.invitations.sections import guest_count, sections_for
from apps.vision.intake import ACCEPT, MAX_BYTES


def index(request: UserRequest) -> HttpResponse:
    own = Event.objects.of(request.user).order_by("-pk")
    rows = own.annotate(invited=Sum("households__passes"), coming=Sum("households__attending"))
    return render(request, "invitations/index.html", {"events": page_of(request, rows, 12)})


def new(request: UserRequest) -> HttpResponse:
    form = NewEventForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(editing.create_event(request.user, form.facts()))
    return render(request, "invitations/new.html", {"form": form})


def details(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    form = DetailsForm(request.POST or None, event)
    rows = stored_rows(event)
    lists = row_formsets(request.POST or None, rows)
    seen = refuse_if_outdated(form, (form.initial, rows))
    if form.is_valid() and all(formset.is_valid() for formset in lists.values()):
        with errors_on(form):
            editing.update_event(event, form.facts() | {n: rows_of(f) for n, f in lists.items()})
            messages.success(request, _("Saved. The invitation shows these details from now on."))
            return redirect(event)
    automatic = sections_for(event.type, event.tone, guest_count(event), enabled=())
    switches = {"enabled": form["sections"].value(), "automatic": automatic}
    return tab(request, event, "details", form=form, lists=lists, seen=seen, **switches)


@require_POST
def delete(request: UserRequest, event_id: int) -> HttpResponse:
    delete_with_retry(own_event(request, event_id))
    return redirect("invitations:index")


@accepts_upload(MAX_BYTES)
def album(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    if request.method == "POST":
        use = Photo.Use.COVER if request.POST.get("use") == "cover" else Photo.Use.GALLERY
        for file in request.FILES.getlist("file"):
            try:
                photos.add_photo(event, file, use)
            except AppError as error:
                messages.error(request, f"{file.name}: {error.detail}")
        return redirect("invitations:photos", event.pk)
    shown = {use: event.photos.filter(use=use) for use in ("cover", "gallery")}
    return tab(request, event, "photos", accept=ACCEPT, most=photos.MAX_PHOTOS, **shown)


def photo(request: UserRequest, event_id: int, photo_id: int) -> HttpResponseBase:
    found = get_object_or_404(own_event(request, event_id).photos, pk=photo_id)
    if request.method != "POST":
        return photos.served(found)
    found.delete()
    return redirect("invitations:photos", event_id)
