from django.urls import path

from apps.invitations.guests import api, door_views, import_views, views
from apps.invitations.public import files

PAGE, API = "events/<int:event_id>", "api/events/<int:event_id>"
HOUSEHOLD = "guests/<int:household_id>"
urlpatterns = [
    path(f"{PAGE}/share", views.share, name="share"),
    path(f"{PAGE}/guests", views.guests, name="guests"),
    path(f"{PAGE}/guests/import", import_views.import_list, name="import"),
    path(f"{PAGE}/guests/export", views.export, name="export"),
    path(f"{PAGE}/guests/questions", views.own_questions, name="questions"),
    path(f"{PAGE}/guests/tables", door_views.tables, name="tables"),
    path(f"{PAGE}/guests/door", door_views.arrivals, name="door"),
    path("events/check-in/<slug:code>", door_views.check_in, name="check_in"),
    path(f"{PAGE}/{HOUSEHOLD}", views.household, name="household"),
    path(f"{PAGE}/{HOUSEHOLD}/sent", views.sent, name="sent"),
    *files.paths(PAGE, views.file),
    *files.paths(f"{PAGE}/{HOUSEHOLD}", views.file),
    path(f"{API}/guests", api.Guests.as_view()),
    path(f"{API}/guests/import", api.Import.as_view()),
    path(f"{API}/guests/export", api.Export.as_view()),
    path(f"{API}/guests/totals", api.Totals.as_view()),
    path(f"{API}/guests/answers", api.Answers.as_view()),
    path(f"{API}/{HOUSEHOLD}/sent", api.Sent.as_view()),
    path(f"{API}/{HOUSEHOLD}/check-in", api.CheckIn.as_view()),
    path(f"{API}/{HOUSEHOLD}", api.GuestDetail.as_view()),
    path(f"{API}/{HOUSEHOLD}/renew-link", api.RenewLink.as_view()),
]
