from django.urls import path

from apps.study.cards import api, import_views, views

_P = "projects/<int:project_id>/cards"

urlpatterns = [
    path(_P, views.index, name="cards"),
    path(f"{_P}/new", views.new, name="new-card"),
    path(f"{_P}/import", import_views.upload_file, name="import-cards"),
    path(f"{_P}/import/<int:pk>", import_views.detail, name="card-import"),
    path(f"{_P}/suggest", views.choose_source, name="card-sources"),
    path(f"{_P}/accept", views.accept_all, name="accept-cards"),
    path(f"{_P}.apkg", views.export, {"extension": "apkg"}, name="anki-package"),
    path(f"{_P}.txt", views.export, {"extension": "txt"}, name="anki-text"),
    path("cards/from/<slug:kind>/<int:pk>", views.make, name="make-cards"),
    path("cards/media/<int:pk>", views.media_file, name="card-media"),
    path("cards/<int:pk>", views.edit, name="card"),
    path("cards/<int:pk>/accept", views.decide, {"status": "active"}, name="accept-card"),
    path("cards/<int:pk>/reject", views.decide, {"status": "rejected"}, name="reject-card"),
    path("cards/<int:pk>/pause", views.decide, {"status": "suspended"}, name="pause-card"),
    path("cards/<int:pk>/delete", views.delete, name="delete-card"),
    path(f"api/{_P}", api.Cards.as_view()),
    path(f"api/{_P}/generate", api.Generate.as_view()),
    path(f"api/{_P}/vocabulary", api.Vocabulary.as_view()),
    path(f"api/{_P}/import", api.Import.as_view()),
    path(f"api/{_P}/decide", api.Decide.as_view()),
    path(f"api/{_P}.apkg", api.Export.as_view()),
    path(f"api/{_P}.txt", api.ExportText.as_view()),
    path("api/cards/media/<int:pk>", api.MediaFile.as_view()),
    path("api/cards/<int:pk>", api.CardDetail.as_view()),
]
