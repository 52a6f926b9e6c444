from django.urls import path

from apps.study.questions import api, views

_P = "projects/<int:project_id>"

urlpatterns = [
    path(f"{_P}/practice", views.index, name="practice"),
    path(f"{_P}/practice/new", views.new, name="new-question"),
    path(f"{_P}/practice/generate", views.generate, name="generate-questions"),
    path(f"{_P}/placement", views.start_placement, name="placement"),
    path("questions/<int:pk>", views.edit, name="question"),
    path("questions/<int:pk>/delete", views.delete, name="delete-question"),
    path("tests/<int:pk>", views.test, name="test"),
    path("tests/<int:pk>/delete", views.delete_test, name="delete-test"),
    path("tests/<int:pk>/retry", views.retry, name="retry-test"),
    path("tests/<int:pk>/cards", views.review_missed, name="review-missed"),
    path("test-answers/<int:pk>", views.regrade, name="regrade"),
    path("test-answers/<int:pk>/teach", views.teach_answer, name="teach-answer"),
    path(f"api/{_P}/placement", api.Placement.as_view()),
    path(f"api/{_P}/questions", api.Questions.as_view()),
    path(f"api/{_P}/questions/generate", api.Generate.as_view()),
    path(f"api/{_P}/tests", api.Tests.as_view()),
    path("api/questions/<int:pk>", api.QuestionDetail.as_view()),
    path("api/tests/<int:pk>", api.TestDetail.as_view()),
    path("api/tests/<int:pk>/submit", api.Submit.as_view()),
    path("api/tests/<int:pk>/retry", api.RetryGrading.as_view()),
    path("api/tests/<int:pk>/cards", api.ReviewMissed.as_view()),
    path("api/test-answers/<int:pk>/appeal", api.AppealAnswer.as_view()),
    path("api/test-answers/<int:pk>/mark", api.MarkAnswer.as_view()),
    path("api/test-answers/<int:pk>/teach", api.TeachAnswer.as_view()),
]
