from django.urls import path

from apps.invitations.guests import api, views
from apps.invitations.public import files

PAGE, API = "events/<int:event_id>", "api/events/<int:event_id>"
HOUSEHOLD = "guests/<int:household_id>"
urlpatterns = [
    path(f"{PAGE}/share", views.share, name="share"),
    path(f"{PAGE}/guests", views.guests, name="guests"),
    path(f"{PAGE}/guests/import", views.import_list, name="import"),
    path(f"{PAGE}/guests/export", views.export, name="export"),
    path(f"{PAGE}/{HOUSEHOLD}", views.household, name="household"),
    path(f"{PAGE}/{HOUSEHOLD}/sent", views.sent, name="sent"),
    *files.paths(PAGE, views.file),
    *files.paths(f"{PAGE}/{HOUSEHOLD}", views.file),
    path(f"{API}/guests", api.Guests.as_view()),
    path(f"{API}/guests/import", api.Import.as_view()),
    path(f"{API}/guests/export", api.Export.as_view()),
    path(f"{API}/guests/totals", api.Totals.as_view()),
    path(f"{API}/{HOUSEHOLD}", api.GuestDetail.as_view()),
    path(f"{API}/{HOUSEHOLD}/renew-link", api.RenewLink.as_view()),
]
