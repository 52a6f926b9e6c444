from django.urls import path

from apps.projects import api, pages

app_name = "projects"
urlpatterns = [
    path("projects/new", pages.edit, name="new"),
    path("projects/<int:project_id>/edit", pages.edit, name="edit"),
    path("projects/<int:project_id>/delete", pages.delete, name="delete"),
    path("projects/<int:project_id>/syllabus", pages.syllabus, name="syllabus"),
    path("questionnaire", pages.questionnaire, name="questionnaire"),
    path("api/projects", api.Projects.as_view()),
    path("api/projects/<int:project_id>", api.ProjectDetail.as_view()),
    path("api/projects/<int:project_id>/syllabus", api.Syllabus.as_view()),
    path("api/projects/<int:project_id>/notes", api.Notes.as_view()),
    path("api/profile", api.OwnProfile.as_view()),
]
