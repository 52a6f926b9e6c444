"""Who may read a session's messages. Only its owner may change anything."""

from collections.abc import Callable

from django.db.models import Q, QuerySet

from apps.accounts.models import User
from apps.sessions.models import Session

# A higher app adds a function here that gives a filter for the further sessions a user may read.
READERS: list[Callable[[User], Q]] = []


def readable_by(user: User) -> QuerySet[Session]:
    allowed = Q(owner=user)
    for reader in READERS:
        allowed |= reader(user)
    return Session.objects.filter(allowed)
