from collections.abc import Iterator

from apps.accounts.models import User
from apps.providers.models import Connection


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    """The user's choices, and never a key."""
    rows = Connection.objects.filter(user=user)
    yield "models.json", list(rows.values("provider", "model", "chosen"))
