from django.urls import path

from apps.grading.api import GradeView

urlpatterns = [path("api/grade", GradeView.as_view())]
