from django.urls import path

from apps.ops.account import api, pages

urlpatterns = [
    path("settings/data", pages.data, name="data"),
    path("settings/data/export", pages.export, name="data_export"),
    path("settings/data/download", pages.download, name="data_download"),
    path("settings/data/delete", pages.delete, name="data_delete"),
    path("api/me/export", api.Export.as_view(), name="api_export"),
    path("api/me/delete", api.Delete.as_view()),
]
