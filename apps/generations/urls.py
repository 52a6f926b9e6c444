from django.urls import path

from apps.generations import api

app_name = "generations"
urlpatterns = [
    path("api/ai-generation/quota", api.Quota.as_view()),
    path("api/ai-generation/history", api.History.as_view()),
    path("api/ai-generation/history/<int:pk>", api.HistoryDetail.as_view()),
    path("api/ai-generation/stats", api.Stats.as_view()),
]
