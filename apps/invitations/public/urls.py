from django.urls import path

from apps.invitations.public import files, views

urlpatterns = [
    path("i/<slug:code>", views.page, name="guest"),
    path("i/<slug:code>/photos/<int:photo_id>", views.photo),
    *files.paths("i/<slug:code>", views.file),
]
