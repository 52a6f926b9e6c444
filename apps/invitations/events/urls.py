from django.urls import path

from apps.invitations.events import api, starting, views
from apps.invitations.public import files

PAGE, API = "events/<int:event_id>", "api/events/<int:event_id>"
urlpatterns = [
    path("events", views.index, name="index"),
    path("events/new", starting.new, name="new"),
    path("events/new/<int:job_id>", starting.understood, name="understood"),
    path(f"{PAGE}/details", views.details, name="details"),
    path(f"{PAGE}/delete", views.delete, name="delete"),
    path(f"{PAGE}/photos", views.album, name="photos"),
    path(f"{PAGE}/photos/<int:photo_id>", views.photo, name="photo"),
    path("api/events", api.Events.as_view()),
    path(API, api.EventDetail.as_view()),
    path(f"{API}/photos", api.Photos.as_view()),
    path(f"{API}/photos/<int:photo_id>", api.PhotoDetail.as_view()),
    *files.paths(API, api.File.as_view()),
    *files.paths(f"{API}/guests/<int:household_id>", api.File.as_view()),
]
