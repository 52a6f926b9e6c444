from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.generations.models import Generation
from apps.projects.models import Project
from apps.providers.models import Connection
from apps.quotas.limits import quota_of
from apps.quotas.models import Reservation
from tests.fixtures.browser import assert_accessible
from tests.fixtures.people import api_as, site_as
from tests.speech.sounds import noise, spoken

PHRASE = "Buenos días, ¿cómo estás?"
SUGGESTION = {"phrase": "El perro corre", "translation": "The dog runs", "tip": "Roll the rr."}


@pytest.fixture
def say(api, spanish):
    def post(sound, phrase=PHRASE, client=api):
        body = {"phrase": phrase, "file": SimpleUploadedFile("voice", sound)}
        return client.post(f"/api/projects/{spanish.pk}/pronunciation", body, format="multipart")

    return post


@pytest.mark.parametrize(
    ("lang", "phrase"),
    [("es", PHRASE), ("en", "Where is the train station?"), ("de", "Guten Morgen, wie geht es?")],
)
def test_whisper_understands_real_speech(say, spanish, whisper, lang, phrase):
    Project.objects.update(learning_language=lang)
    result = say(spoken(phrase, lang), phrase).json()
    assert result["matches"] and result["score"] >= 0.7
    row = Generation.objects.get()
    assert (row.model, row.cost_usd, row.metered) == ("local/whisper-tiny", 0, False)


def test_another_sentence_does_not_pass(say, whisper):
    result = say(spoken("Me gusta el café con leche", "es")).json()
    assert not result["matches"] and result["transcript"] and result["missed_sounds"]


def test_noise_is_not_heard_as_words(say, whisper):
    result = say(noise(), "Gracias").json()
    assert (result["matches"], result["transcript"]) == (False, "")


@pytest.mark.parametrize("sound", [noise(loudness=0), noise(loudness=5), noise(0.001)], ids=len)
def test_silence_fails_without_a_call(say, provider, sound):
    provider.hears(PHRASE)
    result = say(sound).json()
    assert (result["matches"], result["score"]) == (False, 0)
    assert not provider.requests and not Reservation.objects.exists()


def test_openai_is_paid_by_the_second_and_gets_no_hint(say, provider, settings):
    provider.hears("Buenos días, ¿cómo está?")
    result = say(noise(seconds=4)).json()
    assert result["matches"] and result["missed_sounds"] == ["s"]
    [asked] = provider.requests
    assert asked.body == {"model": "gpt-transcribe", "languages[]": "es", "filename": "speech.wav"}
    assert Generation.objects.get().cost_usd == Decimal("0.27") * 4 / 3600
    assert Reservation.objects.values_list("meter", "state").get() == ("turns", "kept")
    assert not list(settings.DATA_DIR.rglob("voice*"))


def test_who_chose_local_is_never_sent_to_a_cloud(say, provider, user, no_whisper):
    Connection.objects.create(user=user, provider="local", chosen=True)
    assert say(noise()).json()["code"] == "no_provider"
    assert not provider.requests


def test_an_outage_falls_back_to_whisper(say, provider, whisper):
    provider.fails()
    assert say(spoken(PHRASE, "es")).json()["matches"]
    assert Reservation.objects.get().state == "refunded"


def test_failures_are_refunded_and_open_the_breaker(say, provider, no_whisper):
    provider.fails()
    codes = [say(noise()).json()["code"] for _ in range(4)]
    assert codes == ["server_error"] * 3 + ["breaker_open"]
    assert set(Reservation.objects.values_list("state", flat=True)) == {"refunded"}


@pytest.mark.parametrize(
    ("limit", "code"),
    [("daily_turns", "daily_quota_exceeded"), ("monthly_budget", "budget_exceeded")],
)
def test_a_limit_refuses_before_the_call(say, provider, user, no_whisper, limit, code):
    quota = quota_of(user.organization_id)
    setattr(quota, limit, 0)
    quota.save()
    response = say(noise())
    assert (response.status_code, response.json()["code"]) == (403, code)
    assert not provider.requests


@pytest.mark.parametrize(
    ("sound", "code"),
    [
        pytest.param(b"only some text", "not_audio", id="text"),
        pytest.param(b"ffconcat version 1.0\nfile other.wav\n", "not_audio", id="playlist"),
        pytest.param(noise(seconds=40), "too_long", id="long"),
    ],
)
def test_a_file_that_is_no_short_recording_is_refused(say, provider, sound, code):
    assert say(sound).json()["code"] == code


def test_it_is_only_for_one_s_own_language_projects(say, spanish, stranger, site):
    page = f"/projects/{spanish.pk}/pronunciation"
    assert say(noise(), client=api_as(stranger)).status_code == 404
    assert site_as(stranger).get(page).status_code == 404
    Project.objects.update(learning_language="")
    assert say(noise()).json()["code"] == "not_a_language"
    assert 'id="record"' not in site.get(page).text


def test_a_phrase_is_written_for_the_project(api, spanish, provider):
    provider.answers(SUGGESTION, about="phrase")
    url = f"/api/projects/{spanish.pk}/pronunciation/phrase"
    assert api.post(url, {"recent": ["Hola, amigo"]}).json() == SUGGESTION
    asked = provider.requests[0]
    assert "Spanish for travel" in asked.text and "Hola, amigo" in asked.text


def test_a_learner_gets_a_phrase_and_records_it(open_browser, user, spanish, provider):
    provider.answers(SUGGESTION, about="phrase").hears("El pero corre")
    page = open_browser(user, width=390, permissions=["microphone"])
    page.goto(f"/projects/{spanish.pk}/pronunciation")
    page.get_by_role("button", name="Suggest a phrase").click()
    page.get_by_text("Roll the rr.").wait_for()
    page.get_by_role("button", name="Record").first.click()
    done = page.get_by_role("button", name="Done speaking")
    done.wait_for()
    page.wait_for_timeout(2500)  # Chromium's fake microphone beeps now and then
    done.click()
    page.get_by_text("Still unclear: perro").wait_for()
    assert provider.requests[-1].audio.startswith(b"RIFF")
    assert_accessible(page)
