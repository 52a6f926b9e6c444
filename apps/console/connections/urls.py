from django.urls import path

from apps.console.connections import api, views

urlpatterns = [
    path("welcome", views.welcome, name="welcome"),
    path("settings/models", views.models, name="models"),
    path("settings/models/choice", views.choose, name="models_choose"),
    path("settings/models/local/download", views.download, name="models_download"),
    path("settings/models/<slug:name>/save", views.save, name="models_save"),
    path("settings/models/<slug:name>/test", views.check, name="models_test"),
    path("settings/models/<slug:name>/remove-key", views.remove_key, name="models_remove_key"),
    path("settings/models/<slug:name>/address", views.address, name="models_address"),
    path("settings/models/<slug:name>/price", views.price, name="models_price"),
    path("api/providers", api.Providers.as_view()),
    path("api/providers/local/download", api.Download.as_view()),
    path("api/providers/compatible/models", api.InstalledModels.as_view()),
    path("api/providers/<slug:name>/price", api.ModelPrice.as_view()),
    path("api/providers/<slug:name>", api.ProviderDetail.as_view()),
    path("api/providers/<slug:name>/key", api.Key.as_view()),
    path("api/providers/<slug:name>/address", api.Address.as_view()),
    path("api/providers/<slug:name>/test", api.Check.as_view()),
    path("api/providers/<slug:name>/connect", api.Connect.as_view()),
]
