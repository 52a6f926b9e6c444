from django.urls import path

from apps.study.progress import api, views

_P = "projects/<int:project_id>/mastery"

urlpatterns = [
    path("progress", views.progress, name="progress"),
    path(_P, views.mastery_map, name="mastery"),
    path(f"{_P}/evidence", views.evidence, name="evidence"),
    path("api/progress", api.Progress.as_view()),
    path(f"api/{_P}", api.Mastery.as_view()),
    path(f"api/{_P}/evidence", api.LatestEvidence.as_view()),
    path(f"api/{_P}/attempts", api.Attempts.as_view()),
]
