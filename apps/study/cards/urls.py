from django.urls import path

from apps.study.cards import api, pages

_P = "projects/<int:project_id>/cards"

urlpatterns = [
    path(_P, pages.index, name="cards"),
    path(f"{_P}/new", pages.new, name="new-card"),
    path(f"{_P}/import", pages.import_file, name="import-cards"),
    path(f"{_P}/suggest", pages.choose_source, name="card-sources"),
    path(f"{_P}/accept", pages.accept_all, name="accept-cards"),
    path(f"{_P}.apkg", pages.export, {"extension": "apkg"}, name="anki-package"),
    path(f"{_P}.txt", pages.export, {"extension": "txt"}, name="anki-text"),
    path("cards/from/<slug:kind>/<int:pk>", pages.make, name="make-cards"),
    path("cards/<int:pk>", pages.edit, name="card"),
    path("cards/<int:pk>/accept", pages.decide, {"status": "active"}, name="accept-card"),
    path("cards/<int:pk>/reject", pages.decide, {"status": "rejected"}, name="reject-card"),
    path("cards/<int:pk>/pause", pages.decide, {"status": "suspended"}, name="pause-card"),
    path("cards/<int:pk>/delete", pages.delete, name="delete-card"),
    path(f"api/{_P}", api.Cards.as_view()),
    path(f"api/{_P}/generate", api.Generate.as_view()),
    path(f"api/{_P}/vocabulary", api.Vocabulary.as_view()),
    path(f"api/{_P}/import", api.Import.as_view()),
    path(f"api/{_P}/decide", api.Decide.as_view()),
    path(f"api/{_P}.apkg", api.Export.as_view()),
    path(f"api/{_P}.txt", api.ExportText.as_view()),
    path("api/cards/<int:pk>", api.CardDetail.as_view()),
]
