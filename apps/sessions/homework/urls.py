from django.urls import path

from apps.sessions.homework import api, views

urlpatterns = [
    path("homework", views.upload, name="homework-new"),
    path("projects/<int:project_id>/homework", views.homework, name="homework"),
    path("projects/<int:project_id>/homework/upload", views.upload, name="homework-upload"),
    path("exercises/<int:exercise_id>", views.change, name="exercise"),
    path("api/homework", api.Homework.as_view()),
    path("api/projects/<int:project_id>/exercises", api.Exercises.as_view()),
    path("api/exercises/<int:exercise_id>", api.ExerciseDetail.as_view()),
]
