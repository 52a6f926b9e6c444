from django.urls import path

from apps.transcripts import api, import_views, views

_CHAT, _IMPORT = "chats/<int:conversation_id>", "chats/imports/<int:import_id>"
_API_CHAT, _API_IMPORT = "api/conversations/<int:conversation_id>", "api/imports/<int:import_id>"

app_name = "transcripts"
urlpatterns = [
    path("chats", views.index, name="index"),
    path("chats/imports/new", import_views.new, name="new"),
    path("chats/imports/upload", import_views.upload, name="upload"),
    path(_IMPORT, import_views.detail, name="import"),
    path(f"{_IMPORT}/pick", import_views.pick, name="pick"),
    path(f"{_IMPORT}/discard", import_views.discard, name="discard"),
    path(f"{_IMPORT}/preview/<int:conversation_id>", import_views.preview, name="preview"),
    path(_CHAT, views.chat, name="chat"),
    path(f"{_CHAT}/messages", views.transcript, name="transcript"),
    path(f"{_CHAT}/analyse", views.analyse, name="analyse"),
    path(f"{_CHAT}/chunks/<int:number>/retry", views.retry_chunk, name="retry_chunk"),
    path(f"{_CHAT}/start", views.start, name="start"),
    path(f"{_CHAT}/delete", views.delete, name="delete"),
    path("api/imports", api.Imports.as_view()),
    path(_API_IMPORT, api.ImportDetail.as_view()),
    path(f"{_API_IMPORT}/conversations", api.Candidates.as_view()),
    path(f"{_API_IMPORT}/keep", api.Keep.as_view()),
    path("api/conversations", api.Conversations.as_view()),
    path(_API_CHAT, api.ConversationDetail.as_view()),
    path(f"{_API_CHAT}/messages", api.Messages.as_view()),
    path(f"{_API_CHAT}/estimate", api.Estimate.as_view()),
    path(f"{_API_CHAT}/analysis", api.ConversationAnalysis.as_view()),
    path(f"{_API_CHAT}/chunks/<int:number>/retry", api.RetryChunk.as_view()),
    path(f"{_API_CHAT}/start", api.Start.as_view()),
]
