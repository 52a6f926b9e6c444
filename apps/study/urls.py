from django.urls import include, path

app_name = "study"
urlpatterns = [
    path("", include("apps.study.cards.urls")),
    path("", include("apps.study.reviews.urls")),
    path("", include("apps.study.questions.urls")),
    path("", include("apps.study.guide.urls")),
    path("", include("apps.study.progress.urls")),
]
