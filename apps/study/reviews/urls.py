from django.urls import path

from apps.study.reviews import api, views

urlpatterns = [
    path("review", views.review, name="review"),
    path("review/<int:project_id>", views.review, name="review"),
    path("reviews/<int:pk>/teach", views.teach_review, name="teach-review"),
    path("api/reviews", api.Reviews.as_view()),
    path("api/reviews/queue", api.Today.as_view()),
    path("api/cards/<int:pk>/answer", api.AnswerCard.as_view()),
    path("api/reviews/<int:pk>/rate", api.Rate.as_view()),
    path("api/reviews/<int:pk>/appeal", api.Appeal.as_view()),
    path("api/reviews/<int:pk>/retry", api.Retry.as_view()),
    path("api/reviews/<int:pk>/teach", api.Teach.as_view()),
    path("api/reviews/<int:pk>/undo", api.Undo.as_view()),
    path("api/projects/<int:project_id>/plan", api.Plan.as_view()),
]
