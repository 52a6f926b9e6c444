from collections.abc import Iterator

from apps.accounts.models import User
from apps.sessions.models import Session
from apps.sessions.serializers import SessionSerializer

_OF_A_TURN = (
    "user_message_id",
    "assistant_message_id",
    "status",
    "method",
    "subtopic",
    "evaluation",
    "transition",
    "evidence",
    "created_at",
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    for session in Session.objects.of(user).order_by("pk"):
        yield (
            f"sessions/{session.pk}.json",
            {
                **SessionSerializer(session).data,
                "messages": list(session.messages.order_by("pk").values()),
                "turns": list(session.turns.order_by("pk").values(*_OF_A_TURN)),
                "ratings": list(session.ratings.values()),
            },
        )
