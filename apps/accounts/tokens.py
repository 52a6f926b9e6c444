import hashlib
import secrets

from apps.accounts.models import Token, User
from apps.core.database import load


def issue_token(user: User, name: str = "") -> tuple[Token, str]:
    """A new token and its secret, which cannot be read again."""
    secret = f"pld_{secrets.token_urlsafe(32)}"
    token = Token.objects.create(owner=user, name=name, digest=_digest(secret), hint=secret[:8])
    return token, secret


def find_token(secret: str) -> Token | None:
    """Its owner may be deactivated."""
    for token in load(Token, "WHERE digest = %s", _digest(secret)):
        for owner in load(User, "WHERE id = %s", token.owner_id):
            token.owner = owner
            return token
    return None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
