from django.urls import path

from apps.jobs import api, pages

app_name = "jobs"
urlpatterns = [
    path("jobs", pages.index, name="index"),
    path("jobs/<int:pk>", pages.detail, name="detail"),
    path("jobs/<int:pk>/progress", pages.progress, name="progress"),
    path("jobs/<int:pk>/cancel", pages.cancel, name="cancel"),
    path("jobs/<int:pk>/retry", pages.retry, name="retry"),
    path("api/jobs", api.Jobs.as_view()),
    path("api/jobs/<int:pk>", api.JobDetail.as_view()),
    path("api/jobs/<int:pk>/cancel", api.Cancel.as_view()),
    path("api/jobs/<int:pk>/retry", api.Retry.as_view()),
]
