import hashlib
import secrets

from django.db.models import QuerySet

from apps.accounts.models import Token, User
from apps.core.statements import prepared


def issue_token(user: User, name: str = "") -> tuple[Token, str]:
    """A new token and its secret, which cannot be read again."""
    secret = f"pld_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(owner=user, name=name, digest=_digest(secret), hint=secret[:8])
    return token, secret


def find_token(secret: str) -> Token | None:
    return next(iter(_with_digest(_digest(secret))), None)


@prepared
def _with_digest(digest: str) -> QuerySet[Token]:
    return Token.objects.select_related("owner").filter(digest=digest, owner__is_active=True)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
