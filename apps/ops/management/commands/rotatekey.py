from typing import Any

from django.conf import settings

from apps.core import commands
from apps.core.errors import AppError
from apps.ops import checks
from apps.ops.key_rotation import rotate_key
from apps.providers import keys

ONLY_ONE = (
    "PELDANO_FERNET_KEY sets the key, so the new one goes there too. Restart every process with "
    "OLD,NEW and then with NEW,OLD; run this again; then leave only NEW."
)


class Command(commands.Command):
    help = "Encrypt the stored API keys under a new Fernet key. Safe while serving."
    requires_system_checks = [checks.TAG]

    def handle(self, **_: Any) -> None:
        if len(settings.FERNET_KEYS) == 1:
            raise AppError("key_in_environment", ONLY_ONE)
        if settings.FERNET_KEYS:
            done, where = keys.reencrypt_keys(), "the first key of PELDANO_FERNET_KEY"
        else:
            done, where = rotate_key(), f"a new key in {settings.FERNET_KEY_FILE}"
        self.stdout.write(f"Stored API keys now encrypted under {where}: {done}.")
        if lost := keys.unreadable_keys():
            self.stdout.write(f"Left as they were, since no known key opens them: {lost}.")
