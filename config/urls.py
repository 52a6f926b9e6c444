from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

# Routes are tried in order, and a turn should not wait for two hundred others.
OWN_APPS = sorted(
    (app for app in settings.INSTALLED_APPS if app.startswith("apps.")),
    key=lambda app: app != "apps.sessions",
)

urlpatterns = [
    *(path("", include(f"{app}.urls")) for app in OWN_APPS if app != "apps.core"),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("admin/", admin.site.urls),
]

handler400 = "apps.core.pages.bad_request"
handler403 = "apps.core.pages.forbidden"
handler404 = "apps.core.pages.not_found"
handler500 = "apps.core.pages.server_error"
