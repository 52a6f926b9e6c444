from django.urls import include, path

from apps.sessions import api, chat, turn_api, views

app_name = "sessions"
_api = [
    path("message/stream", turn_api.SendMessageStreaming.as_view()),
    path("message", turn_api.SendMessage.as_view()),
    path("open", turn_api.Open.as_view()),
    path("retry", turn_api.Retry.as_view()),
    path("retry/stream", turn_api.RetryStreaming.as_view()),
    path("stream", turn_api.Resume.as_view()),
    path("stop", api.Stop.as_view()),
    path("messages", api.Messages.as_view()),
    path("pictures/<int:message_id>", api.Picture.as_view()),
    path("recap", api.Recap.as_view()),
    path("export", api.Export.as_view()),
    path("rate", api.Rate.as_view()),
    path("end", api.End.as_view()),
    path("next-cycle", api.NextCycle.as_view()),
    path("switch", api.Switch.as_view()),
    path("switch-recommendation", api.SwitchRecommendation.as_view()),
]
urlpatterns = [
    path("api/sessions/<int:session_id>/", include(_api)),
    path("", views.home, name="home"),
    path("projects/<int:project_id>", views.project, name="project"),
    path("projects/<int:project_id>/sessions", views.sessions, name="start"),
    path("subtopics/<int:subtopic_id>/study", views.study, name="study"),
    path("sessions/<int:session_id>", chat.chat, name="chat"),
    path("sessions/<int:session_id>/changes", chat.changes, name="changes"),
    path("sessions/<int:session_id>/end", chat.end, name="end"),
    path("sessions/<int:session_id>/switch", chat.switch, name="switch"),
    path("sessions/<int:session_id>/next-cycle", chat.next_cycle, name="next-cycle"),
    path("sessions/<int:session_id>/export", chat.export, name="export"),
    path("sessions/<int:session_id>/delete", chat.delete, name="delete"),
    path("sessions/<int:session_id>/choices", chat.choices, name="choices"),
    path("", include("apps.sessions.homework.urls")),
    path("api/sessions", api.Sessions.as_view()),
    path("api/sessions/<int:session_id>", api.SessionDetail.as_view()),
]
