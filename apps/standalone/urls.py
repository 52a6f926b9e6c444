from django.urls import path

from apps.standalone import api, pages

app_name = "standalone"
urlpatterns = [
    path("private/", pages.index, name="index"),
    path("private/session-prompts.json", pages.prompts, name="prompts"),
    path("private/import", pages.import_file, name="import"),
    path("api/private/import", api.Import.as_view()),
]
