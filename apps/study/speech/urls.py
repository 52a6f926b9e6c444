from django.urls import path

from apps.study.speech import api, pages

PAGE = "projects/<int:project_id>/pronunciation"
urlpatterns = [
    path(PAGE, pages.pronunciation, name="pronunciation"),
    path(f"{PAGE}/phrase", pages.phrase, name="pronunciation-phrase"),
    path(f"{PAGE}/attempt", pages.attempt, name="pronunciation-attempt"),
    path(f"api/{PAGE}", api.PronunciationView.as_view()),
    path(f"api/{PAGE}/phrase", api.PhraseView.as_view()),
]
