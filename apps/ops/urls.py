from django.urls import include, path

app_name = "ops"
urlpatterns = [
    path("", include("apps.ops.connections.urls")),
    path("", include("apps.ops.staff.urls")),
]
