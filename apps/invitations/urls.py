from django.urls import include, path

app_name = "invitations"
urlpatterns = [
    path("", include("apps.invitations.events.urls")),
    path("", include("apps.invitations.studio.urls")),
    path("", include("apps.invitations.guests.urls")),
    path("", include("apps.invitations.public.urls")),
]
