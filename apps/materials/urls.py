from django.urls import path

from apps.materials import api, pages

app_name = "materials"
urlpatterns = [
    path("projects/<int:project_id>/materials", pages.index, name="index"),
    path("projects/<int:project_id>/materials/upload", pages.upload, name="upload"),
    path("projects/<int:project_id>/syllabus/draft", pages.draft_syllabus, name="syllabus"),
    path("materials/<int:material_id>/pages/<int:number>", pages.page, name="page"),
    path("materials/<int:material_id>/pages/<int:number>/picture", pages.picture, name="picture"),
    path("materials/<int:material_id>/download", pages.download, name="download"),
    path("materials/<int:material_id>/read", pages.read_scans, name="read"),
    path("materials/<int:material_id>/delete", pages.delete, name="delete"),
    path("api/projects/<int:project_id>/materials", api.Materials.as_view()),
    path("api/projects/<int:project_id>/passages", api.Search.as_view()),
    path("api/projects/<int:project_id>/syllabus/draft", api.DraftSyllabus.as_view()),
    path("api/materials/<int:material_id>", api.MaterialDetail.as_view()),
    path("api/materials/<int:material_id>/passages", api.Passages.as_view()),
    path("api/materials/<int:material_id>/read", api.ReadScans.as_view()),
]
