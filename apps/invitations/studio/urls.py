from django.urls import path

from apps.invitations.studio import api, publishing, views

PAGE, API = "events/<int:event_id>", "api/events/<int:event_id>"
urlpatterns = [
    path(PAGE, views.studio, name="studio"),
    path(f"{PAGE}/words", views.words, name="words"),
    path(f"{PAGE}/design", views.design, name="design"),
    path(f"{PAGE}/colours", views.colours, name="colours"),
    path(f"{PAGE}/preview", views.preview, name="preview"),
    path(f"{PAGE}/versions", views.history, name="versions"),
    path(f"{PAGE}/versions/<int:number>", views.version, name="version"),
    path(f"{PAGE}/publish", publishing.publish, name="publish"),
    path(f"{PAGE}/review", publishing.review, name="review"),
    path(f"{API}/invitation", api.Draft.as_view()),
    path(f"{API}/versions", api.Versions.as_view()),
    path(f"{API}/versions/<int:number>", api.VersionDetail.as_view()),
    path(f"{API}/versions/<int:number>/compare/<int:other>", api.Compare.as_view()),
    path(f"{API}/versions/<int:number>/restore", api.Restore.as_view()),
    path(f"{API}/publish", api.Publish.as_view()),
    path("api/ai-generation/describe", api.Describe.as_view()),
    path("api/ai-generation/generate", api.Generate.as_view()),
    path("api/ai-generation/generate-from-design", api.GenerateFromDesign.as_view()),
    path("api/ai-generation/modify", api.Modify.as_view()),
]
