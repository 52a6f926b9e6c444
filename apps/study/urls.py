from django.urls import include, path

app_name = "study"
_PARTS = ("cards", "reviews", "grading", "questions", "guide", "speech", "progress")
urlpatterns = [path("", include(f"apps.study.{part}.urls")) for part in _PARTS]
