from django.urls import path

from apps.jobs import api, views

app_name = "jobs"
urlpatterns = [
    path("jobs", views.index, name="index"),
    path("jobs/<int:pk>", views.detail, name="detail"),
    path("jobs/<int:pk>/progress", views.progress, name="progress"),
    path("jobs/<int:pk>/cancel", views.cancel, name="cancel"),
    path("jobs/<int:pk>/retry", views.retry, name="retry"),
    path("api/jobs", api.Jobs.as_view()),
    path("api/jobs/<int:pk>", api.JobDetail.as_view()),
    path("api/jobs/<int:pk>/cancel", api.Cancel.as_view()),
    path("api/jobs/<int:pk>/retry", api.Retry.as_view()),
]
