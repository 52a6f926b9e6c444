from django.urls import path

from apps.prompts import api

app_name = "prompts"
urlpatterns = [path("api/prompts", api.MatrixView.as_view(), name="api-matrix")]
