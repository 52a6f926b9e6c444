from collections.abc import Iterator

from apps.accounts.models import User
from apps.sessions.models import Session, WorksheetPage
from apps.sessions.serializers import SessionSerializer

_OF_A_TURN = (
    "user_message_id",
    "assistant_message_id",
    "status",
    "method",
    "subtopic_id",
    "move",
    "mistakes",
    "evaluation",
    "transition",
    "evidence",
    "created_at",
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    for session in Session.objects.of(user).select_related("project", "subtopic").order_by("pk"):
        yield (
            f"sessions/{session.pk}.json",
            {
                **SessionSerializer(session).data,
                "messages": list(session.messages.order_by("pk").values()),
                "turns": list(session.turns.order_by("pk").values(*_OF_A_TURN)),
                "ratings": list(session.ratings.values()),
            },
        )
        for message in session.messages.exclude(picture=""):
            yield f"sessions/{session.pk}/message-{message.pk}.jpg", message.picture
    for page in WorksheetPage.objects.filter(project__owner=user):
        yield f"sessions/worksheet-{page.pk}.jpg", page.picture
