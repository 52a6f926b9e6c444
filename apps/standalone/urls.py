from django.urls import path

from apps.standalone import api, views

app_name = "standalone"
urlpatterns = [
    path("private/", views.index, name="index"),
    path("private/session-prompts.json", views.prompts, name="prompts"),
    path("private/import", views.import_file, name="import"),
    path("api/private/import", api.Import.as_view()),
]
