"""Who may read a session's messages. Only its owner may change anything."""

from collections.abc import Callable

from django.db.models import Min, Q, QuerySet

from apps.accounts.models import User
from apps.sessions.decision import Move
from apps.sessions.models import PERSONAL_SESSION, Message, Session, Turn

# A higher app adds a function here that gives a filter for the further sessions a user may read.
READERS: list[Callable[[User], Q]] = []
# And here, one that tells whether somebody else may read a project's lessons.
SHARING_CHECKS: list[Callable[[int], bool]] = []


def is_shared(session: Session) -> bool:
    return any(check(session.project_id) for check in SHARING_CHECKS)


def readable_by(user: User) -> QuerySet[Session]:
    allowed = Q(owner=user)
    for reader in READERS:
        allowed |= reader(user)
    return Session.objects.filter(allowed)


def is_personal(session: Session) -> bool:
    return Session.objects.filter(PERSONAL_SESSION, pk=session.pk).exists()


def is_confidential(session: Session) -> bool:
    """Whether whatever is made from this lesson from now on is for its owner alone."""
    return is_personal(session) or session.turns.filter(move=Move.CARE).exists()


def messages_for(user: User, session: Session) -> QuerySet[Message]:
    """Others read a lesson only up to its first concern, and no message before it is checked."""
    rows = session.messages.all()
    if session.owner_id == user.pk:
        return rows
    private = session.turns.filter(Q(move=Move.CARE) | Q(status=Turn.Status.RUNNING))
    first = private.aggregate(first=Min("user_message"))["first"]
    return rows.filter(pk__lt=first) if first else rows
