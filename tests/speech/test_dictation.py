import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.generations.models import Generation
from apps.quotas.models import Reservation
from tests.speech.sounds import noise


@pytest.fixture
def dictate(api):
    def post(sound, **fields):
        body = {"file": SimpleUploadedFile("voice", sound), **fields}
        return api.post("/api/dictation", body, format="multipart")

    return post


def test_a_recording_is_transcribed_metered_and_not_kept(dictate, provider, settings):
    provider.hears("Guten Tag")
    assert dictate(noise(seconds=45), language="de-AT").json() == {"text": "Guten Tag"}
    assert provider.requests[0].body["languages[]"] == "de"
    assert Generation.objects.get().cost_usd > 0
    assert Reservation.objects.values_list("meter", "state").get() == ("turns", "kept")
    assert not list(settings.DATA_DIR.rglob("voice*"))


def test_without_a_language_the_recogniser_detects_it(dictate, provider):
    provider.hears("Hola")
    assert dictate(noise()).json() == {"text": "Hola"}
    assert "languages[]" not in provider.requests[0].body


def test_silence_is_free(dictate, provider):
    assert dictate(noise(loudness=0)).json() == {"text": ""}
    assert not provider.requests


def test_a_refusal_names_its_cause(dictate, no_whisper):
    assert dictate(noise()).json()["code"] == "no_provider"
    assert dictate(noise(seconds=62)).json()["code"] == "too_long"
    assert dictate(b"only text").json()["code"] == "not_audio"
    assert dictate(noise(), language="German").json()["fields"].keys() == {"language"}
