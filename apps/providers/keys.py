"""Keys at rest."""

import base64
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from apps.core.secrets import kept_secret
from apps.providers.models import Connection

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet


@lru_cache(maxsize=1)
def _cipher(*secrets: str) -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    return MultiFernet([Fernet(secret.strip()) for secret in secrets])


def fernet_keys() -> list[str]:
    """The file is read each time, so that every process follows a rotation at once."""
    return settings.FERNET_KEYS or kept_secret(settings.FERNET_KEY_FILE).split(",")


def is_fernet_key(text: str) -> bool:
    try:
        return len(base64.urlsafe_b64decode(text)) == 32
    except ValueError:
        return False


def encrypt(key: str) -> str:
    return _cipher(*fernet_keys()).encrypt(key.encode()).decode()


def decrypt(encrypted: str) -> str:
    """The key, or nothing if the Fernet key that encrypted it is gone."""
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(*fernet_keys()).decrypt(encrypted).decode()
    except InvalidToken:
        return ""


def reencrypt_keys() -> int:
    """Encrypt every readable key under the first Fernet key. Returns how many there were."""
    done = 0
    for pk, old in _stored():
        if key := decrypt(old):
            # Conditional, so that a key that its owner replaced meanwhile is not brought back.
            row = Connection.objects.filter(pk=pk, encrypted_key=old)
            done += row.update(encrypted_key=encrypt(key))
    return done


def unreadable_keys() -> int:
    return sum(not decrypt(encrypted) for _pk, encrypted in _stored())


def _stored() -> list[tuple[int, str]]:
    return list(Connection.objects.exclude(encrypted_key="").values_list("pk", "encrypted_key"))
