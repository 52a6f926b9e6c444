from django.urls import include, path

from apps.ops.usage import usage

app_name = "ops"
urlpatterns = [
    path("", include("apps.ops.connections.urls")),
    path("", include("apps.ops.staff.urls")),
    path("", include("apps.ops.organization.urls")),
    path("", include("apps.ops.account.urls")),
    path("settings/usage", usage, name="usage"),
]
