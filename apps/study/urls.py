from django.urls import include, path

app_name = "study"
urlpatterns = [
    path("", include("apps.study.grading.urls")),
    path("", include("apps.study.speech.urls")),
]
