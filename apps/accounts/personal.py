from collections.abc import Iterator

from apps.accounts.models import Token, User

_ACCOUNT = ("username", "is_owner", "is_staff", "language", "timezone", "date_joined", "last_login")


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    account = {name: getattr(user, name) for name in _ACCOUNT}
    tokens = list(Token.objects.of(user).values("name", "created_at"))
    organization = user.organization and user.organization.name
    yield "account.json", {**account, "organization": organization, "tokens": tokens}
