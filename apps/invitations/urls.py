from typing import Any

from django.urls import URLPattern, include, path

from apps.invitations import files
from apps.invitations.api import events as events_api
from apps.invitations.api import guests as guests_api
from apps.invitations.api import invitation as invitation_api
from apps.invitations.pages import events, guest, guest_list, studio


def _files(prefix: str, view: Any) -> list[URLPattern]:
    return [path(prefix + name, view, {"name": name}) for name in files.NAMES]


_HOUSEHOLD = "guests/<int:household_id>"
_pages = [
    path("details", events.details, name="details"),
    path("delete", events.delete, name="delete"),
    path("photos", events.album, name="photos"),
    path("photos/<int:photo_id>", events.photo, name="photo"),
    path("words", studio.words, name="words"),
    path("design", studio.design, name="design"),
    path("colours", studio.colours, name="colours"),
    path("preview", studio.preview, name="preview"),
    path("versions", studio.history, name="versions"),
    path("versions/<int:number>", studio.version, name="version"),
    path("publish", studio.publish, name="publish"),
    path("share", guest_list.share, name="share"),
    path("guests", guest_list.guests, name="guests"),
    path("guests/import", guest_list.import_list, name="import"),
    path("guests/export", guest_list.export, name="export"),
    path(_HOUSEHOLD, guest_list.household, name="household"),
    path(f"{_HOUSEHOLD}/sent", guest_list.sent, name="sent"),
    *_files("", guest_list.file),
    *_files(f"{_HOUSEHOLD}/", guest_list.file),
]
_api = [
    path("invitation", invitation_api.Draft.as_view()),
    path("versions", invitation_api.Versions.as_view()),
    path("versions/<int:number>", invitation_api.VersionDetail.as_view()),
    path("versions/<int:number>/compare/<int:other>", invitation_api.Compare.as_view()),
    path("versions/<int:number>/restore", invitation_api.Restore.as_view()),
    path("publish", invitation_api.Publish.as_view()),
    path("photos", events_api.Photos.as_view()),
    path("photos/<int:photo_id>", events_api.PhotoDetail.as_view()),
    path("guests", guests_api.Guests.as_view()),
    path("guests/import", guests_api.Import.as_view()),
    path("guests/export", guests_api.Export.as_view()),
    path("guests/totals", guests_api.Totals.as_view()),
    path(_HOUSEHOLD, guests_api.GuestDetail.as_view()),
    path(f"{_HOUSEHOLD}/renew-link", guests_api.RenewLink.as_view()),
    *_files("", events_api.File.as_view()),
    *_files(f"{_HOUSEHOLD}/", events_api.File.as_view()),
]

app_name = "invitations"
urlpatterns = [
    path("events", events.index, name="index"),
    path("events/new", events.new, name="new"),
    path("events/<int:event_id>", studio.studio, name="studio"),
    path("events/<int:event_id>/", include(_pages)),
    path("i/<slug:code>", guest.page, name="guest"),
    path("i/<slug:code>/photos/<int:photo_id>", guest.photo),
    *_files("i/<slug:code>/", guest.file),
    path("api/events", events_api.Events.as_view()),
    path("api/events/<int:event_id>", events_api.EventDetail.as_view()),
    path("api/events/<int:event_id>/", include(_api)),
    path("api/ai-generation/generate", invitation_api.Generate.as_view()),
    path("api/ai-generation/generate-from-design", invitation_api.GenerateFromDesign.as_view()),
    path("api/ai-generation/modify", invitation_api.Modify.as_view()),
]
