from django.urls import path, register_converter
from django.urls.converters import StringConverter

from apps.study.guide import api, views

_P = "projects/<int:project_id>"


class _Format(StringConverter):
    regex = "md|pdf|txt"


register_converter(_Format, "guide_format")

urlpatterns = [
    path(f"{_P}/practice/guide", views.guide, name="guide"),
    path(f"{_P}/guide.<guide_format:extension>", views.export, name="guide-file"),
    path(f"api/{_P}/guide", api.StudyGuide.as_view()),
    path(f"api/{_P}/guide.<guide_format:extension>", api.GuideFile.as_view()),
]
