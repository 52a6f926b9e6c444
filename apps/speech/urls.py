from django.urls import path

from apps.speech import api, views

PAGE = "projects/<int:project_id>/pronunciation"
app_name = "speech"
urlpatterns = [
    path(PAGE, views.pronunciation, name="pronunciation"),
    path(f"{PAGE}/phrase", views.phrase, name="pronunciation-phrase"),
    path(f"{PAGE}/attempt", views.attempt, name="pronunciation-attempt"),
    path("api/dictation", api.DictationView.as_view(), name="dictation"),
    path(f"api/{PAGE}", api.PronunciationView.as_view()),
    path(f"api/{PAGE}/phrase", api.PhraseView.as_view()),
]
