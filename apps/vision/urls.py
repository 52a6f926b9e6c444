from django.urls import path

from apps.vision import api

app_name = "vision"
urlpatterns = [path("api/vision/analyze", api.Analyze.as_view())]
