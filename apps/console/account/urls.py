from django.urls import path

from apps.console.account import api, views

urlpatterns = [
    path("settings/data", views.data, name="data"),
    path("settings/data/export", views.export, name="data_export"),
    path("settings/data/download", views.download, name="data_download"),
    path("settings/data/delete", views.delete, name="data_delete"),
    path("api/me/export", api.Export.as_view(), name="api_export"),
    path("api/me/delete", api.Delete.as_view()),
]
