"""Replacing the Fernet key while servers and workers keep using it."""

from django.conf import settings
from filelock import FileLock

from apps.core.secrets import new_secret, write_secret
from apps.providers import keys


def rotate_key() -> int:
    """Returns how many stored keys were encrypted anew. It can be interrupted at any point.

    The previous key stays until the next rotation, only to decrypt: a request in flight may have
    read a row before this began, or may store one just after it ends.
    """
    with FileLock(settings.RUN_DIR / "rotation.lock"):
        new, earlier = new_secret(), keys.fernet_keys()
        write_secret(settings.FERNET_KEY_FILE, ",".join([new, *earlier]))
        done = keys.reencrypt_keys()
        write_secret(settings.FERNET_KEY_FILE, f"{new},{earlier[0]}")
    return done
