from collections.abc import Iterator

from apps.accounts.models import Identity, Token, User
from apps.accounts.password_links import used_links

_ACCOUNT = (
    "username",
    "display_name",
    "email",
    "email_confirmed",
    "is_owner",
    "is_staff",
    "language",
    "timezone",
    "date_joined",
    "last_login",
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    account = {name: getattr(user, name) for name in _ACCOUNT}
    tokens = list(Token.objects.of(user).values("name", "created_at"))
    organization = user.organization and user.organization.name
    identities = Identity.objects.filter(user=user).values("issuer", "subject", "label")
    account["school_accounts"] = list(identities)
    links = used_links(user).values("source", "issued_by__username", "used_at")
    account["password_links"] = list(links)
    yield "account.json", {**account, "organization": organization, "tokens": tokens}
