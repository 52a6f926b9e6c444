from django.urls import path

from apps.projects import api, views

app_name = "projects"
urlpatterns = [
    path("projects/new", views.edit, name="new"),
    path("projects/<int:project_id>/edit", views.edit, name="edit"),
    path("projects/<int:project_id>/delete", views.delete, name="delete"),
    path("projects/<int:project_id>/syllabus", views.syllabus, name="syllabus"),
    path("subtopics/<int:subtopic_id>", views.subtopic, name="subtopic"),
    path("questionnaire", views.questionnaire, name="questionnaire"),
    path("api/projects", api.Projects.as_view()),
    path("api/projects/<int:project_id>", api.ProjectDetail.as_view()),
    path("api/projects/<int:project_id>/syllabus", api.Syllabus.as_view()),
    path("api/projects/<int:project_id>/notes", api.Notes.as_view()),
    path("api/subtopics/<int:subtopic_id>", api.SubtopicDetail.as_view()),
    path("api/profile", api.OwnProfile.as_view()),
]
