import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command

from apps.core.secrets import new_secret, write_secret
from apps.ops.key_rotation import rotate_key
from apps.providers import keys
from apps.providers.models import Connection


@pytest.fixture
def stored(user, settings, tmp_path):
    settings.FERNET_KEY_FILE = tmp_path / "fernet.key"
    write_secret(settings.FERNET_KEY_FILE, new_secret())
    Connection.objects.create(user=user, provider="openai", encrypted_key=keys.encrypt("sk-mine"))
    return lambda: Connection.objects.get().encrypted_key


def test_a_rotation_encrypts_anew_and_the_next_forgets_the_first_key(stored):
    [first], in_flight = keys.fernet_keys(), stored()

    assert rotate_key() == 1
    assert Fernet(keys.fernet_keys()[0]).decrypt(stored()) == b"sk-mine"
    assert keys.decrypt(in_flight) == "sk-mine"

    Connection.objects.update(encrypted_key=in_flight)  # a slow request stores it only now
    rotate_key()
    assert first not in keys.fernet_keys()
    assert keys.decrypt(stored()) == "sk-mine"


def test_interrupted_rotations_lose_nothing(stored, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr(keys, "reencrypt_keys", interrupted)
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            rotate_key()
    assert keys.decrypt(stored()) == "sk-mine"


def test_a_key_in_the_environment_is_rotated_there(stored, settings):
    settings.FERNET_KEYS = old = keys.fernet_keys()
    with pytest.raises(CommandError, match="NEW,OLD"):
        call_command("rotatekey")

    settings.FERNET_KEYS = [new := new_secret(), *old]
    call_command("rotatekey")
    assert Fernet(new).decrypt(stored()) == b"sk-mine"
