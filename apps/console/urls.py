from django.urls import include, path

from apps.console.usage.views import usage

app_name = "console"
urlpatterns = [
    path("", include("apps.console.connections.urls")),
    path("", include("apps.console.staff.urls")),
    path("", include("apps.console.organization.urls")),
    path("", include("apps.console.account.urls")),
    path("settings/usage", usage, name="usage"),
]
