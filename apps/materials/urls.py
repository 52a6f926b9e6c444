from django.urls import path

from apps.materials import api, views

app_name = "materials"
urlpatterns = [
    path("projects/<int:project_id>/materials", views.index, name="index"),
    path("projects/<int:project_id>/materials/upload", views.upload, name="upload"),
    path("projects/<int:project_id>/syllabus/draft", views.draft_syllabus, name="syllabus"),
    path("materials/<int:material_id>/pages/<int:number>", views.page, name="page"),
    path("materials/<int:material_id>/pages/<int:number>/picture", views.picture, name="picture"),
    path("materials/<int:material_id>/download", views.download, name="download"),
    path("materials/<int:material_id>/read", views.read_again, name="read"),
    path("materials/<int:material_id>/delete", views.delete, name="delete"),
    path("api/projects/<int:project_id>/materials", api.Materials.as_view()),
    path("api/projects/<int:project_id>/passages", api.Search.as_view()),
    path("api/projects/<int:project_id>/syllabus/draft", api.DraftSyllabus.as_view()),
    path("api/materials/<int:material_id>", api.MaterialDetail.as_view()),
    path("api/materials/<int:material_id>/passages", api.Passages.as_view()),
    path("api/materials/<int:material_id>/read", api.ReadAgain.as_view()),
]
