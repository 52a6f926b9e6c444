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
    FocusForm,
    row_formsets,
    rows_of,
    stored_rows,
)
from apps.invitations.models import Event, Photo
from apps.invitations.sections import guest_count, sections_for
from apps.invitations.studio import generation
from apps.invitations.studio.advice import warnings_for
from apps.invitations.studio.publishing import after_saving
from apps.vision.intake import ACCEPT, MAX_BYTES


def index(request: UserRequest) -> HttpResponse:
    own = Event.objects.of(request.user).order_by("-pk")
    rows = own.annotate(invited=Sum("households__passes"), coming=Sum("households__attending"))
    return render(request, "invitations/index.html", {"events": page_of(request, rows, 12)})


def details(request: UserRequest, event_id: int) -> HttpResponse:
    event = own_event(request, event_id)
    form = DetailsForm(request.POST or None, event)
    rows = stored_rows(event)
    lists = row_formsets(request.POST or None, rows)
    seen = refuse_if_outdated(form, (form.initial, rows))
    if form.is_valid() and all(formset.is_valid() for formset in lists.values()):
        with errors_on(form):
            facts = form.facts(event) | {name: rows_of(each) for name, each in lists.items()}
            saved = editing.update_event(event, facts | {"times_to_check": False})
            _report(request, event, saved)
            if "describe" in request.POST and saved.description:
                return redirect(generation.describe(request.user, saved.description, saved).url)
            return after_saving(request, saved)
    automatic = sections_for(event.type, event.tone, guest_count(event), enabled=())
    switches = {"enabled": form["sections"].value(), "automatic": automatic}
    switches["has_model"] = generation.has_model(request.user)
    return tab(request, event, "details", form=form, lists=lists, seen=seen, **switches)


def _report(request: UserRequest, before: Event, after: Event) -> None:
    messages.success(request, _("Saved. The invitation shows these details from now on."))
    for warning in warnings_for(after) if after.is_published else ():
        messages.warning(request, warning)
    if after.sequence != before.sequence and after.households.exclude(sent_at=None).exists():
        detail = _(
            "Messages, cards and calendar entries that guests already have do not change. "
            "Send them their link again under Share."
        )
        messages.warning(request, detail)
    if after.published_language and after.language != before.language:
        messages.warning(request, _("Guests read the earlier language until you publish again."))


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
    if "focus_x" not in request.POST:
        found.delete()
    elif (form := FocusForm(request.POST)).is_valid():
        photos.move_focus(found, **form.cleaned_data)
        messages.success(request, _("Saved. The invitation shows that part of the photo."))
    return redirect("invitations:photos", event_id)
