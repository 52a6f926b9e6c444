from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

urlpatterns = [
    # Routes are tried in order, and a turn should not wait for two hundred others.
    path("", include("apps.sessions.urls")),
    path("", include("apps.console.urls")),
    path("", include("apps.study.urls")),
    path("", include("apps.standalone.urls")),
    path("", include("apps.transcripts.urls")),
    path("", include("apps.materials.urls")),
    path("", include("apps.speech.urls")),
    path("", include("apps.grading.urls")),
    path("", include("apps.projects.urls")),
    path("", include("apps.invitations.urls")),
    path("", include("apps.vision.urls")),
    path("", include("apps.generations.urls")),
    path("", include("apps.jobs.urls")),
    path("", include("apps.prompts.urls")),
    path("", include("apps.accounts.urls")),
    path("", include("apps.classes.urls")),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("admin/", admin.site.urls),
]

handler400 = "apps.core.views.bad_request"
handler403 = "apps.core.views.forbidden"
handler404 = "apps.core.views.not_found"
handler500 = "apps.core.views.server_error"
